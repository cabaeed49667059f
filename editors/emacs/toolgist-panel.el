;;; toolgist-panel.el --- A result's full output  -*- lexical-binding: t -*-

;;; Commentary:

;; Works like a compilation buffer, `next-error' included, but the daemon
;; finds the places.  The buffer visits no file, so nothing in an output is
;; ever read as local variables.

;;; Code:

(require 'toolgist-daemon)
(require 'toolgist-decorate)

(declare-function toolgist-cancel "toolgist")
(declare-function toolgist-rerun "toolgist")
(declare-function toolgist-show-model-text "toolgist")

(defconst toolgist-panel-name "*toolgist*")
(defconst toolgist-panel--failure-kind 24 "The LSP symbol kind of a failure.")

(defvar-local toolgist-panel--uri nil)
(defvar-local toolgist-panel--earlier nil "The addresses from which ranges were opened.")
(defvar-local toolgist-panel--load nil "Stands for the latest request for the text.")
(defvar-local toolgist-panel--stops nil "Where the failures start, or else the links.")
(defvar-local toolgist-panel--visited nil "Whether `next-error' has visited any of them.")
(defvar-local toolgist-panel--on-load nil "Places point once the text and its folds are there.")
(defvar-local toolgist-panel-layout nil "The daemon's `getDocumentLines' for the text.")

(defvar toolgist-panel-layout-hook nil "Run in the panel when `toolgist-panel-layout' is set.")

(defvar toolgist-panel-mode-map
  (let ((map (make-sparse-keymap)))
    (pcase-dolist (`(,keys . ,command)
                   '(("RET" . toolgist-panel-visit)
                     ("<mouse-2>" . toolgist-panel-visit)
                     ("<follow-link>" . mouse-face)
                     ("TAB" . toolgist-panel-toggle-fold)
                     ("<backtab>" . toolgist-panel-toggle-all)
                     ("n" . next-error-no-select)
                     ("p" . previous-error-no-select)
                     ("l" . toolgist-panel-back)
                     ("g" . toolgist-rerun)
                     ("m" . toolgist-show-model-text)
                     ("C-c C-k" . toolgist-cancel)))
      (define-key map (kbd keys) command))
    map))

(define-derived-mode toolgist-panel-mode special-mode "Toolgist"
  "A result's full output, with what the model did not get folded away."
  (buffer-disable-undo)
  (setq-local next-error-function #'toolgist-panel--next-error)
  (setq-local imenu-create-index-function #'ignore))

(defun toolgist-panel--ask (method params on-result)
  "Send METHOD with PARAMS, and call ON-RESULT here unless it is out of date."
  (let ((buffer (current-buffer)) (load toolgist-panel--load))
    (toolgist-daemon-send
     default-directory method params
     (lambda (result)
       (when (and (buffer-live-p buffer) (eq load (buffer-local-value 'toolgist-panel--load buffer)))
         (with-current-buffer buffer (funcall on-result result)))))))

(defun toolgist-panel--ask-in-turn (requests)
  "Send each of REQUESTS, a method, params and a function, after the last reply."
  (when requests
    (pcase-let ((`(,method ,params ,on-result) (car requests)))
      (toolgist-panel--ask method params (lambda (result)
                                           (funcall on-result result)
                                           (toolgist-panel--ask-in-turn (cdr requests)))))))

(defun toolgist-panel--set-layout (layout)
  "Note LAYOUT, which says which lines of the output the rows are."
  (setq toolgist-panel-layout layout)
  (run-hooks 'toolgist-panel-layout-hook))

(defun toolgist-panel--set-links (links)
  "Underline LINKS, and let `next-error' visit them."
  (setq toolgist-panel--stops (toolgist-decorate-links links)))

(defun toolgist-panel--move (position)
  "Put point at POSITION, in the panel's windows too."
  (goto-char position)
  (dolist (window (get-buffer-window-list nil nil t))
    (set-window-point window position)))

(defun toolgist-panel--set-text (text follow)
  "Show TEXT.  With FOLLOW, point at either end goes to the new end."
  (let ((inhibit-read-only t)
        (position (if (and follow (or (bobp) (eobp))) most-positive-fixnum (point)))
        (starts (mapcar (lambda (window) (cons window (window-start window)))
                        (get-buffer-window-list nil nil t))))
    (remove-overlays)
    (erase-buffer)
    (insert text)
    (set-buffer-modified-p nil)
    (pcase-dolist (`(,window . ,start) starts)
      (set-window-start window start t))
    (toolgist-panel--move (min position (point-max)))))

(defun toolgist-panel--set-symbols (symbols)
  "Offer SYMBOLS to `imenu', and the failures among them to `next-error'."
  (let ((row-start (toolgist-decorate-row-finder)) index failures)
    (seq-doseq (symbol symbols)
      (let ((start (funcall row-start
                            (thread-first symbol (plist-get :location) (plist-get :range)
                                          (plist-get :start) (plist-get :line)))))
        (push (cons (plist-get symbol :name) start) index)
        (when (eq (plist-get symbol :kind) toolgist-panel--failure-kind)
          (push start failures))))
    (setq-local imenu-create-index-function (lambda () (reverse index)))
    (setq-local imenu--index-alist nil)
    (when failures
      (setq toolgist-panel--stops (delete-dups (nreverse failures))))
    (cond (toolgist-panel--on-load
           (funcall (prog1 toolgist-panel--on-load (setq toolgist-panel--on-load nil))))
          ((and failures (or (bobp) (eobp)))
           (toolgist-panel-reveal (car toolgist-panel--stops))))))

(defun toolgist-panel-reveal (position)
  "Go to POSITION, and open the fold that hides it."
  (toolgist-panel--move position)
  (dolist (fold (toolgist-panel--folds-here))
    (toolgist-decorate-set-fold fold nil)))

(defun toolgist-panel--fetch (&optional follow)
  "Fill the panel.  For FOLLOW, see `toolgist-panel--set-text'."
  (setq toolgist-panel--load (list toolgist-panel--uri))
  (let ((document (list :textDocument (list :uri toolgist-panel--uri))))
    (toolgist-panel--ask
     :workspace/textDocumentContent (list :uri toolgist-panel--uri)
     (lambda (content)
       (toolgist-panel--set-text (plist-get content :text) follow)
       (toolgist-panel--ask
        :textDocument/semanticTokens/full document
        (lambda (tokens)
          (toolgist-decorate-colours
           (toolgist-daemon-legend (toolgist-daemon-for default-directory))
           (plist-get tokens :data))))
       (toolgist-panel--ask-in-turn
        `((:getDocumentLines (:uri ,toolgist-panel--uri) toolgist-panel--set-layout)
          (:textDocument/foldingRange ,document toolgist-decorate-folds)
          (:textDocument/documentLink ,document toolgist-panel--set-links)
          (:textDocument/documentSymbol ,document toolgist-panel--set-symbols)))))))

(defun toolgist-panel-id ()
  "Return the id of the panel's result."
  (nth 3 (split-string toolgist-panel--uri "/")))

(defun toolgist-panel--switch (uri &optional on-load)
  "Show URI in place of the panel's text, and then call ON-LOAD."
  (setq toolgist-panel--uri uri
        toolgist-panel--on-load on-load
        toolgist-panel--stops nil
        toolgist-panel--visited nil
        mode-line-process (format ":%s %s" (file-name-nondirectory uri) (toolgist-panel-id)))
  (toolgist-panel--set-layout nil)
  (toolgist-panel--set-text "" nil)
  (toolgist-panel--fetch))

(defun toolgist-panel-open-range (first last on-load)
  "Show the lines FIRST to LAST of the panel's result, and then call ON-LOAD."
  (push toolgist-panel--uri toolgist-panel--earlier)
  (toolgist-panel--switch
   (replace-regexp-in-string "\\(\\.[a-z]+-[0-9]+-[0-9]+\\)?\\(\\.[a-z]+\\)\\'"
                             (format ".lines-%d-%d\\2" first last) toolgist-panel--uri t)
   on-load))

(defun toolgist-panel-load (uri root)
  "Return the panel, showing the result at URI from the project ROOT."
  (with-current-buffer (get-buffer-create toolgist-panel-name)
    (unless (derived-mode-p 'toolgist-panel-mode)
      (toolgist-panel-mode))
    (unless (equal uri toolgist-panel--uri)
      (setq default-directory root toolgist-panel--earlier nil)
      (toolgist-panel--switch uri))
    (setq next-error-last-buffer (current-buffer))))

(defun toolgist-panel--receive (method params)
  "Take the daemon's word, in METHOD and PARAMS, that the text has grown."
  (when (and (eq method 'workspace/textDocumentContent/refresh) (get-buffer toolgist-panel-name))
    (with-current-buffer toolgist-panel-name
      (when (equal (plist-get params :uri) toolgist-panel--uri)
        (toolgist-panel--fetch t)))))

(add-hook 'toolgist-daemon-message-functions #'toolgist-panel--receive)

(defun toolgist-panel--folds-here ()
  "Return the folds on the current line."
  (seq-filter (lambda (fold) (<= (overlay-start fold) (point) (overlay-end fold)))
              (toolgist-decorate-folds-in (point) (point))))

(defun toolgist-panel-toggle-fold ()
  "Show or hide the lines at point that the model did not get."
  (interactive)
  (dolist (fold (toolgist-panel--folds-here))
    (toolgist-decorate-set-fold fold (not (overlay-get fold 'invisible)))
    (goto-char (overlay-start fold))))

(defun toolgist-panel-toggle-all ()
  "Show or hide all that the model did not get."
  (interactive)
  (let* ((folds (toolgist-decorate-folds-in (point-min) (point-max)))
         (any-closed (seq-some (lambda (fold) (overlay-get fold 'invisible)) folds)))
    (dolist (fold folds)
      (toolgist-decorate-set-fold fold (not any-closed)))))

(defun toolgist-panel--go ()
  "Go to the place that the line at point names."
  (let* ((position (list :line (1- (line-number-at-pos nil t))
                         :character (- (point) (line-beginning-position))))
         (target (or (toolgist-daemon-ask
                      default-directory :textDocument/definition
                      (list :textDocument (list :uri toolgist-panel--uri) :position position))
                     (user-error "No place on this line")))
         (uri (plist-get target :uri))
         (start (plist-get (plist-get target :range) :start)))
    (if (string-prefix-p "toolgist:" uri)
        (progn (push toolgist-panel--uri toolgist-panel--earlier)
               (toolgist-panel--switch uri))
      (pop-to-buffer (find-file-noselect (toolgist-daemon-file-name uri)))
      (widen)
      (push-mark nil t)
      (goto-char (point-min))
      (forward-line (plist-get start :line))
      (goto-char (min (+ (point) (plist-get start :character)) (line-end-position))))))

(defun toolgist-panel-visit (&optional event)
  "Open the fold or follow the link at point, or where the mouse EVENT was."
  (interactive (list last-nonmenu-event))
  (when (mouse-event-p event)
    (mouse-set-point event))
  (if (seq-some (lambda (fold) (overlay-get fold 'invisible)) (toolgist-panel--folds-here))
      (toolgist-panel-toggle-fold)
    (setq toolgist-panel--visited t next-error-last-buffer (current-buffer))
    (toolgist-panel--go)))

(defun toolgist-panel-back ()
  "Go back from a range of a large output."
  (interactive)
  (toolgist-panel--switch (or (pop toolgist-panel--earlier) (user-error "Nowhere to go back to"))))

(defun toolgist-panel--next-error (count reset)
  "Visit the COUNTth failure from point; with RESET, or at first, from the top."
  (let* ((from (if (or reset (not toolgist-panel--visited)) 0 (point)))
         (ahead (if (< count 0)
                    (reverse (seq-filter (lambda (stop) (< stop from)) toolgist-panel--stops))
                  (seq-filter (lambda (stop) (> stop from)) toolgist-panel--stops))))
    (unless (zerop count)
      (toolgist-panel-reveal (or (nth (1- (abs count)) ahead) (user-error "No more failures"))))
    (setq toolgist-panel--visited t)
    (toolgist-panel--go)))

(provide 'toolgist-panel)
;;; toolgist-panel.el ends here
