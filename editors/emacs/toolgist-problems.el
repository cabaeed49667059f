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
      (overlay-put overlay 'toolgist-problem (plist-get diagnostic :message)))))

(defun toolgist-problems-draw ()
  "Show the problems of this buffer's file."
  (when (and buffer-file-name (not (file-remote-p buffer-file-name)))
    (save-restriction
      (widen)
      (let* ((diagnostics (cdr (gethash (file-truename buffer-file-name)
                                        toolgist-problems--by-file)))
             (messages (mapcar (lambda (one) (plist-get one :message)) diagnostics))
             (row-start (toolgist-decorate-row-finder))
             kept)
        ;; The daemon sees only saved text, but an overlay has moved with the typing since.
        (dolist (overlay (toolgist-problems--overlays))
          (let ((text (overlay-get overlay 'toolgist-problem)))
            (if (and (buffer-modified-p) (member text messages))
                (push text kept)
              (delete-overlay overlay))))
        (seq-doseq (diagnostic diagnostics)
          (unless (member (plist-get diagnostic :message) kept)
            (toolgist-problems--add
             diagnostic
             (funcall row-start (thread-first diagnostic (plist-get :range)
                                              (plist-get :start) (plist-get :line))))))))))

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
