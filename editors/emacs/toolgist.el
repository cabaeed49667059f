;;; toolgist.el --- Summaries inline, and the full output in a panel  -*- lexical-binding: t -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "28.1"))
;; Keywords: tools, processes
;; SPDX-License-Identifier: MIT

;;; Commentary:

;; `toolgist-run' runs a command in the project and shows its headline in the
;; buffer, with each failure at its line.  `toolgist-open' shows all of it, with
;; the lines that a model would not get folded away; `next-error' visits the
;; failures.  An agent's commands in the project show in the same way, as they
;; run.

;;; Code:

(require 'toolgist-daemon)
(require 'toolgist-inline)
(require 'toolgist-large)
(require 'toolgist-panel)
(require 'toolgist-problems)

(defcustom toolgist-timeout-seconds 3600
  "How long `toolgist-run' lets a command take."
  :type 'number
  :group 'toolgist)

(defcustom toolgist-follow t
  "Whether to show the commands that other processes run in a project.
The project's daemon then starts when you visit one of its files."
  :type 'boolean
  :group 'toolgist)

(cl-defstruct (toolgist--call (:constructor toolgist--make-call))
  root title tool-call-id id uri (lines 0) cancel)

(defvar toolgist--latest nil "The latest call, or the result picked from the list.")
(defvar toolgist--running nil "The calls that have had no reply.")
(defvar toolgist--outside nil "The entry of the other process's command that is on show.")
(defvar toolgist--inline-owner nil "The id of the other process's command that has the overlay.")
(defvar toolgist--last-execution nil "The arguments for `toolgist-rerun'.")
(defvar toolgist--last-call nil "The call that `toolgist--last-execution' last made.")
(defvar toolgist--saved-tokens nil)
(defvar toolgist--history nil)

(defun toolgist--outside-running ()
  "Return whether another process's command is on show, and running."
  (equal (plist-get toolgist--outside :status) "running"))

(defun toolgist-mode-line ()
  "Return what is running, or else the tokens saved or lost in the project."
  (cond (toolgist--running
         (format " gist:running(%d) " (toolgist--call-lines (car toolgist--running))))
        ((toolgist--outside-running)
         (format " gist:running(%d) " (plist-get toolgist--outside :lines)))
        ((not (memq toolgist--saved-tokens '(nil 0)))
         (format " gist:%s %s " (file-size-human-readable (abs toolgist--saved-tokens) 'si)
                 (if (> toolgist--saved-tokens 0) "saved" "lost")))))

(add-to-list 'mode-line-misc-info '(:eval (toolgist-mode-line)) t)

(defun toolgist--count-savings (root)
  "Ask ROOT's daemon what has been saved."
  (toolgist-daemon-send
   root :getStats nil
   (lambda (stats)
     (setq toolgist--saved-tokens (plist-get (plist-get stats :total) :savedTokens))
     (force-mode-line-update t))))

(defun toolgist--identify (call message &optional stay)
  "Note CALL's id and address from MESSAGE.
The panel moves on to the latest call, unless it is to STAY."
  (unless (toolgist--call-id call)
    (setf (toolgist--call-id call) (plist-get message :id)
          (toolgist--call-uri call) (plist-get message :uri))
    (when (and (not stay) (eq call toolgist--latest) (get-buffer-window toolgist-panel-name t))
      (toolgist-panel-load (toolgist--call-uri call) (toolgist--call-root call)))))

(defun toolgist--show-progress (params)
  "Show the progress of one of this editor's calls, which is in PARAMS."
  (let ((call (cl-find (plist-get params :toolCallId) toolgist--running
                       :key #'toolgist--call-tool-call-id :test #'equal)))
    (when call
      (toolgist--identify call params)
      (setf (toolgist--call-lines call) (plist-get params :lines))
      (when (eq call toolgist--latest)
        (toolgist-inline-show
         (list :title (toolgist--call-title call) :status "running" :tail (plist-get params :tail))))
      (force-mode-line-update t))))

(defun toolgist--overtaken (entry)
  "Return whether a later command is on show, which ENTRY should not push aside."
  (and toolgist--outside
       (string< (plist-get entry :startedAt) (plist-get toolgist--outside :startedAt))
       (or (equal (plist-get entry :status) "running") (toolgist--outside-running))))

(defun toolgist--begin-outside (entry root)
  "Make ENTRY the latest call, and give it the overlay in a window on ROOT."
  (let ((window (seq-find (lambda (window)
                            (let ((file (buffer-file-name (window-buffer window))))
                              (and file (string-prefix-p root file))))
                          (window-list nil 'never (minibuffer-selected-window)))))
    (if window (toolgist-inline-start window) (toolgist-inline-clear)))
  (setq toolgist--latest (toolgist--make-call :root root))
  ;; A panel that is being read stays as it is.
  (toolgist--identify toolgist--latest entry
                      (equal (buffer-name (window-buffer)) toolgist-panel-name)))

(defun toolgist--show-outside (entry root)
  "Show ENTRY, if it is another process's command in ROOT.  Point never moves."
  (when (and toolgist-follow
             (equal (plist-get entry :kind) "command")
             (not (eq (plist-get entry :own) t))
             (not (toolgist--overtaken entry)))
    (let ((id (plist-get entry :id)))
      (setq toolgist--outside entry)
      (unless toolgist--running         ; The person's own call keeps the overlay.
        (unless (equal id toolgist--inline-owner)
          (toolgist--begin-outside entry root)
          (setq toolgist--inline-owner id))
        (toolgist-inline-show entry)
        (unless (toolgist--outside-running)
          (toolgist--count-savings root)
          (toolgist-daemon-send root :getResult (list :id id)
                                (lambda (result)
                                  (when (equal id toolgist--inline-owner)
                                    (toolgist-inline-show-findings entry result)))
                                #'ignore))))
    (force-mode-line-update t)))

(defun toolgist--receive (method params)
  "Take the daemon's message METHOD, with its PARAMS."
  (pcase method
    ('toolProgress (toolgist--show-progress params))
    ('resultChanged (toolgist--show-outside (plist-get params :entry) default-directory))
    ('exit
     ;; The next daemon shows the command again, if it is still running then.
     (when (and toolgist--inline-owner (toolgist--outside-running))
       (toolgist-inline-clear)
       (setq toolgist--inline-owner nil))
     (setq toolgist--outside nil)
     (force-mode-line-update t))))

(add-hook 'toolgist-daemon-message-functions #'toolgist--receive)

(defun toolgist--watch-project ()
  "Start the daemon of this file's project, unless toolgist is not installed."
  (when (and toolgist-follow
             (not (file-remote-p default-directory))
             (executable-find (car (default-value 'toolgist-command)))
             (project-current))
    (toolgist-daemon-begin (toolgist-daemon-root))))

(add-hook 'find-file-hook #'toolgist--watch-project)

(defun toolgist--finish (call result)
  "Show RESULT, which ends CALL."
  (setq toolgist--running (delq call toolgist--running))
  (toolgist--identify call result)
  (when (eq call toolgist--latest)
    (let ((entry `(:title ,(toolgist--call-title call)
                          :headline ,(plist-get (plist-get result :message) :content)
                          ,@result)))
      (toolgist-inline-show entry)
      (toolgist-inline-show-findings entry result))
    ;; So that `next-error' works at once, as it does after `compile'.
    (when (> (length (plist-get (plist-get result :metadata) :findings)) 0)
      (toolgist-panel-load (plist-get result :uri) (toolgist--call-root call))))
  (message "toolgist: %s" (plist-get (plist-get result :message) :content))
  (toolgist--count-savings (toolgist--call-root call)))

(defun toolgist--start (root title method params &optional on-result)
  "Send METHOD, which makes a result, with PARAMS to ROOT's daemon.
Show it under TITLE, and call ON-RESULT with the result."
  (let* ((tool-call-id (format "emacs_%x" (random)))
         (call (toolgist--make-call :root root :title title :tool-call-id tool-call-id)))
    (setf (toolgist--call-cancel call)
          (toolgist-daemon-send
           root method `(:toolCallId ,tool-call-id ,@params)
           (lambda (result)
             (toolgist--finish call result)
             (when on-result (funcall on-result result)))
           (lambda (reason)
             (setq toolgist--running (delq call toolgist--running))
             (when (eq call toolgist--latest)
               (toolgist-inline-show (list :title title :status "failed" :headline reason)))
             (message "toolgist: %s" reason))))
    (push call toolgist--running)
    (setq toolgist--latest call toolgist--inline-owner nil)
    (toolgist-inline-start)
    (toolgist-inline-show (list :title title :status "running"))))

(defun toolgist--execute (root title params &optional on-result)
  "Run the tool that PARAMS name in ROOT, after offering to save its files.
For TITLE and ON-RESULT, see `toolgist--start'."
  (unless noninteractive
    (save-some-buffers nil (lambda ()
                             (and buffer-file-name (file-in-directory-p buffer-file-name root)))))
  (setq toolgist--last-execution (list root title params))
  (toolgist--start root title :executeTool params on-result)
  (setq toolgist--last-call toolgist--latest))

;;;###autoload
(defun toolgist-run (command)
  "Run the shell COMMAND at the project's root, and show its summary."
  (interactive (list (read-shell-command "Run: " (car toolgist--history) 'toolgist--history)))
  (toolgist--execute
   (toolgist-daemon-root) (string-replace "\n" " " command)
   `(:tool "bash" :arguments (:command ,command :timeout_seconds ,toolgist-timeout-seconds))))

;;;###autoload
(defun toolgist-grep (pattern)
  "Search the project for PATTERN, in RE2's syntax or else as plain text.
With `case-fold-search', a pattern without capitals matches either case."
  (interactive (let ((symbol (thing-at-point 'symbol t)))
                 (list (read-string (format-prompt "Search for" symbol) nil nil symbol))))
  (let* ((root (toolgist-daemon-root))
         (title (concat "grep " pattern))
         (buffer (current-buffer))
         (folds (and case-fold-search (isearch-no-upper-case-p pattern t)))
         (arguments `(:pattern ,pattern ,@(and folds '(:ignore_case t)))))
    (toolgist--execute
     root title `(:tool "grep" :arguments ,arguments)
     (lambda (result)
       (when (and (string-search "invalid pattern" (or (plist-get result :error) ""))
                  (buffer-live-p buffer))
         (with-current-buffer buffer
           (toolgist--execute
            root title `(:tool "grep" :arguments (:literal t ,@arguments)))))))))

;;;###autoload
(defun toolgist-summarize-region (start end)
  "Summarize the text from START to END as a command's output."
  (interactive "r")
  ;; JSON cannot carry the raw bytes that a process may have left in a buffer.
  (let ((text (replace-regexp-in-string
               "[\x3fff80-\x3fffff]" "\ufffd" (buffer-substring-no-properties start end) t t)))
    (toolgist--start (toolgist-daemon-root) "summarize" :formatResult
                     `(:tool "bash" :output ,text))))

(defun toolgist-rerun ()
  "Repeat the last command or search, unless it is still running.
In the panel, that must be the result that it shows."
  (interactive)
  (when (memq toolgist--last-call toolgist--running)
    (user-error "It is still running; `toolgist-cancel' stops it"))
  (when (and toolgist--last-call
             (derived-mode-p 'toolgist-panel-mode)
             (not (equal (toolgist-panel-id) (toolgist--call-id toolgist--last-call))))
    (user-error "Only the last command or search of this Emacs can be repeated"))
  (apply #'toolgist--execute (or toolgist--last-execution (user-error "Nothing has been run yet"))))

(defun toolgist-cancel ()
  "Stop whatever this Emacs runs.  Its output so far is kept."
  (interactive)
  (when (and (not toolgist--running) (toolgist--outside-running))
    (user-error "Another process runs `%s'; stop it where it was started"
                (plist-get toolgist--outside :title)))
  (dolist (call (or toolgist--running (user-error "Nothing is running")))
    (funcall (toolgist--call-cancel call))))

(defun toolgist--latest ()
  "Return the latest call, if it has a result to show."
  (if (and toolgist--latest (toolgist--call-id toolgist--latest))
      toolgist--latest
    (user-error "There is no result yet; `toolgist-results' lists earlier ones")))

(defun toolgist-open ()
  "Show the latest result's full output."
  (interactive)
  (let ((call (toolgist--latest)))
    (pop-to-buffer (toolgist-panel-load (toolgist--call-uri call) (toolgist--call-root call)))))

(defun toolgist-show-model-text ()
  "Show the text that the model gets for the panel's result, or else the latest."
  (interactive)
  (let* ((call (toolgist--latest))
         (id (if (derived-mode-p 'toolgist-panel-mode) (toolgist-panel-id) (toolgist--call-id call)))
         (result (toolgist-daemon-ask (toolgist--call-root call) :getResult (list :id id))))
    (with-current-buffer (get-buffer-create "*toolgist model*")
      (special-mode)
      (let ((inhibit-read-only t))
        (erase-buffer)
        (save-excursion (insert (plist-get result :llmContent)))))
    (pop-to-buffer "*toolgist model*")))

(defun toolgist--choice (entry)
  "Return the line that stands for ENTRY in the list of results."
  (let ((seconds (/ (plist-get entry :durationMs) 1000.0)))
    (format "%s %s%s" (plist-get entry :id)
            (toolgist-inline-heading entry (frame-width))
            (if (zerop seconds) "" (format " (%.1f s)" seconds)))))

;;;###autoload
(defun toolgist-results ()
  "Pick one of the project's stored results, an agent's included, and open it."
  (interactive)
  (let* ((root (toolgist-daemon-root))
         (choices (or (mapcar (lambda (entry)
                                (cons (toolgist--choice entry) entry))
                              (plist-get (toolgist-daemon-ask root :listResults nil) :results))
                      (user-error "This project has no results yet")))
         (newest-first (lambda (input predicate action)
                         (if (eq action 'metadata)
                             '(metadata (display-sort-function . identity))
                           (complete-with-action action choices input predicate))))
         (entry (cdr (assoc (completing-read "Result: " newest-first nil t nil nil (caar choices))
                            choices))))
    (setq toolgist--latest
          (toolgist--make-call :root root :id (plist-get entry :id) :uri (plist-get entry :uri)))
    (toolgist-open)))

(defun toolgist-clear ()
  "Remove the summary, and the project's problems in every editor."
  (interactive)
  (toolgist-inline-clear)
  (toolgist-daemon-send (toolgist-daemon-root) :clearProblems nil #'ignore))

(defun toolgist-restart ()
  "Stop the daemon and its commands, and start it with `toolgist-settings'."
  (interactive)
  (toolgist-daemon-stop-all)
  (toolgist-daemon-for (toolgist-daemon-root)))

(provide 'toolgist)
;;; toolgist.el ends here
