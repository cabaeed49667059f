;;; toolgist-large.el --- Moving through a large output  -*- lexical-binding: t -*-

;;; Commentary:

;; Of a large output the panel holds only a part.  It then shows the output's
;; own line numbers, and going to a line or searching reaches all of it.

;;; Code:

(require 'toolgist-daemon)
(require 'toolgist-panel)

(defconst toolgist-large--lines-before 2000)
(defconst toolgist-large--lines-after 8000)

(defvar toolgist-large--history nil)

(defvar toolgist-large-mode-map
  (let ((map (make-sparse-keymap)))
    (define-key map [remap goto-line] #'toolgist-large-goto-line)
    (define-key map [remap isearch-forward] #'toolgist-large-search-forward)
    (define-key map [remap isearch-backward] #'toolgist-large-search-backward)
    map))

(define-minor-mode toolgist-large-mode
  "Number, reach and search the lines of an output that the panel has a part of."
  :interactive nil
  (if toolgist-large-mode
      (progn (setq-local line-number-mode nil) ; It would count the panel's rows.
             (jit-lock-register #'toolgist-large--number))
    (kill-local-variable 'line-number-mode)
    (jit-lock-unregister #'toolgist-large--number)))

(defun toolgist-large--adapt ()
  "Turn the mode on if the panel's rows are not the output's lines."
  (toolgist-large-mode (if (eq (plist-get toolgist-panel-layout :whole) :json-false) 1 -1))
  (jit-lock-refontify))

(add-hook 'toolgist-panel-layout-hook #'toolgist-large--adapt)

(defun toolgist-large--convert (number from to)
  "Return the row or line TO that is NUMBER as a FROM, if the panel has it."
  (seq-some (lambda (stretch)
              (let ((within (- number (plist-get stretch from))))
                (and (<= 0 within (1- (plist-get stretch :count)))
                     (+ (plist-get stretch to) within))))
            (plist-get toolgist-panel-layout :stretches)))

(defun toolgist-large--line-here ()
  "Return the output's line at point; in a gap, the last one before it."
  (cl-loop for row downfrom (1- (line-number-at-pos nil t)) to 0
           thereis (toolgist-large--convert row :row :line)
           finally return 1))

(defun toolgist-large--number (start end)
  "Put the output's line numbers before the rows from START to END."
  (let* ((total (plist-get toolgist-panel-layout :totalLines))
         (style (format "%%%ds " (length (format "%s" total)))))
    (save-excursion
      (goto-char start)
      (forward-line 0)
      (cl-loop for row from (1- (line-number-at-pos nil t))
               while (< (point) end)
               do (let ((line (toolgist-large--convert row :row :line)))
                    (with-silent-modifications
                      (put-text-property
                       (point) (progn (forward-line) (point)) 'line-prefix
                       (propertize (format style (or line "")) 'face 'line-number))))))))

(defun toolgist-large--land (line column)
  "Go to LINE and COLUMN of the output.  Return nil if the panel lacks that line."
  (when-let* ((row (toolgist-large--convert line :line :row)))
    (goto-char (point-min))
    (forward-line row)
    (toolgist-panel-reveal (min (+ (point) column -1) (line-end-position)))
    t))

(defun toolgist-large--open (line column first)
  "Show the range from the line FIRST to some way past LINE, and go to COLUMN."
  (toolgist-panel-open-range
   first (+ line toolgist-large--lines-after)
   (lambda ()
     ;; The lines before it may have been too long for one document.
     (unless (or (toolgist-large--land line column) (= first line))
       (toolgist-large--open line column line)))))

(defun toolgist-large-goto-line (line &optional column)
  "Go to LINE of the whole output, and to COLUMN in it."
  (interactive "NGoto line of the output: ")
  (setq line (max 1 (min line (plist-get toolgist-panel-layout :totalLines))))
  (unless (toolgist-large--land line (or column 1))
    (toolgist-large--open line (or column 1) (max 1 (- line toolgist-large--lines-before)))))

(defun toolgist-large--read-text ()
  "Ask for the text to search for, which by default is the last one."
  (let ((last (car toolgist-large--history)))
    (list (read-string (format-prompt "Search the whole output" last)
                       nil 'toolgist-large--history last))))

(defun toolgist-large--search (text backward)
  "Go to the next line that has TEXT, or with BACKWARD the last one before."
  (let* ((here (toolgist-large--line-here))
         (pattern (concat (and (equal text (downcase text)) "(?i)")
                          "\\Q" (string-replace "\\E" "\\E\\\\E\\Q" text) "\\E"))
         (find (lambda (offset)
                 (thread-first
                     (toolgist-daemon-ask
                      default-directory :searchOutput
                      (list :id (toolgist-panel-id) :pattern pattern :offset offset :limit 1
                            :backward (or backward :json-false)))
                   (plist-get :matches) (append nil) (car))))
         (match (or (funcall find (if backward here (1+ here)))
                    (funcall find (if backward (1+ (plist-get toolgist-panel-layout :totalLines)) 1))
                    (user-error "The output does not have `%s'" text))))
    (toolgist-large-goto-line (plist-get match :line) (plist-get match :column))))

(defun toolgist-large-search-forward (text)
  "Go to the next line of the whole output that has TEXT, wrapping round its end.
Case counts only if TEXT has a capital."
  (interactive (toolgist-large--read-text))
  (toolgist-large--search text nil))

(defun toolgist-large-search-backward (text)
  "As `toolgist-large-search-forward' for TEXT, but towards the start."
  (interactive (toolgist-large--read-text))
  (toolgist-large--search text t))

(provide 'toolgist-large)
;;; toolgist-large.el ends here
