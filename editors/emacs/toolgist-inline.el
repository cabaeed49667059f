;;; toolgist-inline.el --- The summary as an overlay  -*- lexical-binding: t -*-

;;; Commentary:

;; A call's summary shows below the line of point.  It moves to the
;; first failing line once that is in sight.

;;; Code:

(require 'cl-lib)
(require 'seq)
(require 'toolgist-daemon)

(defface toolgist-call '((t :inherit shadow)) "The lines below a summary's heading." :group 'toolgist)
(defface toolgist-running '((t :inherit italic)) "A running call's last lines." :group 'toolgist)
(defface toolgist-ok '((t :inherit success :weight normal)) "A success." :group 'toolgist)
(defface toolgist-failed '((t :inherit error :weight normal)) "A failure." :group 'toolgist)

(defvar toolgist-inline--overlay nil)
(defvar toolgist-inline--failure nil "The file and line to move to, and the entry shown.")

(defun toolgist-inline-clear ()
  "Remove the overlay."
  (remove-hook 'post-command-hook #'toolgist-inline--move-if-in-sight)
  (when toolgist-inline--overlay
    (delete-overlay toolgist-inline--overlay))
  (setq toolgist-inline--overlay nil toolgist-inline--failure nil))

(defun toolgist-inline-start (&optional window)
  "Put the overlay on the line of point in WINDOW.
By default that is the current line, or from the panel the last window's."
  (toolgist-inline-clear)
  (when (and (not window) (derived-mode-p 'toolgist-panel-mode))
    (setq window (get-mru-window nil nil t)))
  (with-current-buffer (if window (window-buffer window) (current-buffer))
    (save-excursion
      (when window (goto-char (window-point window)))
      (setq toolgist-inline--overlay
            (make-overlay (line-beginning-position) (line-end-position) nil nil t))
      ;; So that it comes before the failure of the same line.
      (overlay-put toolgist-inline--overlay 'priority 1))))

(defun toolgist-inline-heading (entry &optional width)
  "Return ENTRY's command as it was typed, how it ended, and who else ran it.
The command is cut to WIDTH, so that it leaves room for the rest."
  (cl-destructuring-bind (&key title status (headline "") (source "") (own t) &allow-other-keys)
      entry
    (concat (pcase status ("ok" "✓ ") ("running" "… ") (_ "✗ "))
            (truncate-string-to-width title (or width 40) nil nil "…")
            (pcase status
              ("running" "")
              ((or "ok" "failed" "denied") (concat " — " headline))
              (_ (concat " — " (string-replace "_" " " status))))
            (unless (or (eq own t) (equal source "")) (format " [%s]" source)))))

(defun toolgist-inline--details (entry)
  "Return the lines of ENTRY's inline view that its heading does not say."
  (cl-destructuring-bind (&key status headline (inline "") (tail "") &allow-other-keys) entry
    (let ((rows (split-string (if (equal status "running")
                                  tail
                                (replace-regexp-in-string "\\`← [^:]*: " "" inline))
                              "\n" t)))
      (when (and (cdr rows) (string-prefix-p "[error] Command " (car rows)))
        (pop rows))
      (seq-difference rows (list headline (concat "[error] " headline))))))

(defun toolgist-inline-rows (rows)
  "Return an `after-string' that shows ROWS below a line."
  ;; Without `cursor', point at the line's end would show after the last of them.
  (concat (propertize " " 'cursor t)
          (mapconcat (lambda (row) (concat (propertize "\n│ " 'face 'toolgist-call) row)) rows "")))

(defun toolgist-inline-show (entry &optional heading-only)
  "Show ENTRY, a ResultEntry or the known part of one, or its HEADING-ONLY."
  (when toolgist-inline--overlay
    (overlay-put
     toolgist-inline--overlay 'after-string
     (toolgist-inline-rows
      (cons (propertize (toolgist-inline-heading entry)
                        'face (pcase (plist-get entry :status)
                                ("ok" 'toolgist-ok)
                                ("running" 'toolgist-running)
                                (_ 'toolgist-failed)))
            (mapcar (lambda (row) (propertize (concat "  " row) 'face 'toolgist-call))
                    (unless heading-only (toolgist-inline--details entry))))))))

(defun toolgist-inline-show-findings (entry result)
  "Move ENTRY's summary to the first failure of its RESULT, once that is in sight."
  (let ((finding (seq-find (lambda (finding)
                             (and (equal (plist-get finding :severity) "error")
                                  (plist-get finding :uri)
                                  (plist-get finding :line)))
                           (plist-get (plist-get result :metadata) :findings))))
    (when (and finding toolgist-inline--overlay)
      (setq toolgist-inline--failure
            (list (toolgist-daemon-file-name (plist-get finding :uri)) (plist-get finding :line)
                  entry))
      (add-hook 'post-command-hook #'toolgist-inline--move-if-in-sight)
      (toolgist-inline--move-if-in-sight))))

(defun toolgist-inline--move-if-in-sight ()
  "Move the overlay to the failing line, if a window has it near point or on show."
  (pcase-let ((`(,file ,line ,entry) toolgist-inline--failure))
    (dolist (window (window-list))
      (with-current-buffer (window-buffer window)
        (when (and buffer-file-name
                   (or (equal file buffer-file-name)
                       (equal file (expand-file-name buffer-file-truename))))
          (save-excursion
            (goto-char (point-min))
            (forward-line (1- line))
            (when (or (<= (point) (window-point window) (line-end-position))
                      (<= (window-start window) (point) (window-end window t)))
              (move-overlay toolgist-inline--overlay (point) (line-end-position) (current-buffer))
              ;; The line shows its own failure.
              (toolgist-inline-show entry t)
              (remove-hook 'post-command-hook #'toolgist-inline--move-if-in-sight))))))))

(provide 'toolgist-inline)
;;; toolgist-inline.el ends here
