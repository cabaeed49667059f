;;; toolgist-problems.el --- Failures on their lines  -*- lexical-binding: t -*-

;;; Commentary:

;; Each line that a command reported shows its own failure, for as long as
;; the daemon says that it stands.

;;; Code:

(require 'toolgist-daemon)
(require 'toolgist-decorate)
(require 'toolgist-inline)

(defface toolgist-problem '((t :underline (:style wave)))
  "The code that a failure or a warning is about."
  :group 'toolgist)

(defvar toolgist-problems--by-file (make-hash-table :test #'equal)
  "By true file name, the project that reported problems there, and those problems.")

(defun toolgist-problems--overlays ()
  "Return the problems' overlays in this buffer."
  (seq-filter (lambda (overlay) (overlay-get overlay 'toolgist-problem))
              (overlays-in (point-min) (point-max))))

(defun toolgist-problems--key (diagnostic)
  "Return DIAGNOSTIC's message, as it was before a later run added its remark."
  (replace-regexp-in-string "\\`(from an earlier run): \\| (from an earlier run)" ""
                            (plist-get diagnostic :message)))

(defun toolgist-problems--add (diagnostic line-start)
  "Draw DIAGNOSTIC on the line at LINE-START."
  (let* ((end (save-excursion (goto-char line-start) (line-end-position)))
         (column (lambda (edge)
                   (min end (+ line-start (thread-first diagnostic (plist-get :range)
                                                        (plist-get edge) (plist-get :character))))))
         (text (replace-regexp-in-string "\\`[^ :]+::" "" (plist-get diagnostic :message)))
         (face (if (eq (plist-get diagnostic :severity) 1) 'toolgist-failed 'warning))
         (code (make-overlay (funcall column :start) (funcall column :end)))
         (line (make-overlay line-start end nil nil t)))
    (overlay-put code 'face 'toolgist-problem)
    (overlay-put line 'after-string (toolgist-inline-rows (list (propertize text 'face face))))
    (dolist (overlay (list code line))
      (overlay-put overlay 'evaporate (< line-start end))
      (overlay-put overlay 'toolgist-problem (toolgist-problems--key diagnostic)))))

(defun toolgist-problems--row (diagnostic)
  "Return the row of DIAGNOSTIC in the saved file."
  (thread-first diagnostic (plist-get :range) (plist-get :start) (plist-get :line)))

(defun toolgist-problems--typed-places ()
  "Return the key and the line's start of each problem that is drawn, in order.
The daemon sees only saved text, but an overlay has moved with the typing since."
  (when (buffer-modified-p)
    (seq-sort-by #'cdr #'<
                 (mapcar (lambda (overlay)
                           (save-excursion
                             (goto-char (overlay-start overlay))
                             (cons (overlay-get overlay 'toolgist-problem)
                                   (line-beginning-position))))
                         (seq-filter (lambda (overlay) (overlay-get overlay 'after-string))
                                     (toolgist-problems--overlays))))))

(defun toolgist-problems-draw ()
  "Show the problems of this buffer's file."
  (when (and buffer-file-name (not (file-remote-p buffer-file-name)))
    (save-restriction
      (widen)
      (let ((diagnostics (cdr (gethash (file-truename buffer-file-name)
                                       toolgist-problems--by-file)))
            (row-start (toolgist-decorate-row-finder))
            (places (toolgist-problems--typed-places)))
        (mapc #'delete-overlay (toolgist-problems--overlays))
        (seq-doseq (diagnostic (seq-sort-by #'toolgist-problems--row #'< diagnostics))
          (let ((place (assoc (toolgist-problems--key diagnostic) places)))
            (setq places (delq place places))
            (toolgist-problems--add
             diagnostic
             (or (cdr place) (funcall row-start (toolgist-problems--row diagnostic))))))))))

(defun toolgist-problems--set (file root diagnostics)
  "Let ROOT's DIAGNOSTICS be all the problems of FILE."
  (if (seq-empty-p diagnostics)
      (remhash file toolgist-problems--by-file)
    (puthash file (cons root diagnostics) toolgist-problems--by-file))
  (when-let* ((buffer (find-buffer-visiting file)))
    (with-current-buffer buffer (toolgist-problems-draw))))

(defun toolgist-problems--receive (method params)
  "Take the diagnostics in PARAMS, or drop those of a daemon if METHOD is `exit'."
  (let ((root default-directory))
    (pcase method
      ('textDocument/publishDiagnostics
       (toolgist-problems--set (file-truename (toolgist-daemon-file-name (plist-get params :uri)))
                               root (plist-get params :diagnostics)))
      ('exit
       (dolist (file (hash-table-keys toolgist-problems--by-file))
         (when (equal root (car (gethash file toolgist-problems--by-file)))
           (toolgist-problems--set file root nil)))))))

(add-hook 'toolgist-daemon-message-functions #'toolgist-problems--receive)
(add-hook 'find-file-hook #'toolgist-problems-draw)
(add-hook 'after-revert-hook #'toolgist-problems-draw)

(provide 'toolgist-problems)
;;; toolgist-problems.el ends here
