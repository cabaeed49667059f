;;; toolgist-daemon.el --- The connection to toolgist  -*- lexical-binding: t -*-

;;; Commentary:

;; One daemon serves each project.  It starts with the project's first file
;; or command, and again when it dies.

;;; Code:

(require 'cl-lib)
(require 'jsonrpc)
(require 'project)
(require 'seq)
(require 'subr-x)
(require 'url-util)

(defgroup toolgist nil
  "Summaries of commands inline, and their full output in a panel."
  :group 'tools)

(defcustom toolgist-command '("toolgist" "serve")
  "The daemon's program and its arguments.  Only the global value counts."
  :type '(repeat string)
  :risky t)

(defcustom toolgist-settings nil
  "The daemon's settings, such as (:profile \"roomy\").
Only the global value counts, so that a project cannot set them."
  :type '(plist)
  :risky t)

(defconst toolgist-daemon--start-seconds 60)
(defconst toolgist-daemon--revival-seconds 60
  "A daemon that dies again within this time waits for the next command.")

(defvar toolgist-daemon-message-functions nil
  "Called with the method and the params of each message from a daemon.
`default-directory' is then that daemon's project.  When a daemon has
ended, the method is `exit'.")

(defvar toolgist-daemon--by-root (make-hash-table :test #'equal))
(defvar toolgist-daemon--revived-at 0)

(defclass toolgist-daemon (jsonrpc-process-connection)
  ((root :initarg :root :reader toolgist-daemon--root)
   (legend :initform nil :accessor toolgist-daemon-legend
           :documentation "Nil until the daemon has initialized.")
   (last-id :accessor toolgist-daemon--last-id)))

;; Cancelling needs a request's id, which `jsonrpc-async-request' keeps to itself.
(cl-defmethod jsonrpc-connection-send :after ((daemon toolgist-daemon) &rest message)
  (setf (toolgist-daemon--last-id daemon) (plist-get message :id)))

(defun toolgist-daemon-root ()
  "Return the folder of the current project, or else `default-directory'."
  (when (file-remote-p default-directory)
    (user-error "toolgist runs on local folders only"))
  (let ((project (project-current)))
    (expand-file-name (if project (project-root project) default-directory))))

(defun toolgist-daemon-file-name (uri)
  "Return the name of the file at URI."
  (let ((name (decode-coding-string
               (url-unhex-string (replace-regexp-in-string "\\`file://\\|#.*" "" uri))
               'utf-8)))
    (if (string-match-p "\\`/[A-Za-z]:/" name) (substring name 1) name)))

(defun toolgist-daemon--uri (folder)
  "Return the URI of FOLDER."
  (concat (if (string-prefix-p "/" folder) "file://" "file:///")
          (url-hexify-string (directory-file-name folder) (cons ?/ url-unreserved-chars))))

(defun toolgist-daemon--screen-row ()
  "Return the row of the selected window that point is on, if it is in sight."
  (when-let* ((position (posn-at-point (window-point) (selected-window))))
    (cdr (posn-actual-col-row position))))

(defun toolgist-daemon--steadily (function arguments)
  "Call FUNCTION with ARGUMENTS, and keep the line being typed at its place.
An overlay that comes or goes above that line would else move it."
  (let* ((buffer (window-buffer))
         (point (window-point))
         (row (and (buffer-file-name buffer) (toolgist-daemon--screen-row))))
    (apply function arguments)
    (when (and row
               (eq buffer (window-buffer))
               (= point (window-point))
               (not (eql row (toolgist-daemon--screen-row))))
      (with-current-buffer buffer (recenter row)))))

(defun toolgist-daemon--later (function &rest arguments)
  "Call FUNCTION with ARGUMENTS outside jsonrpc's filter, which is not reentrant."
  (run-at-time 0 nil #'toolgist-daemon--steadily function arguments))

(defun toolgist-daemon--announce (root method params)
  "Pass on METHOD and PARAMS, from ROOT's daemon."
  (with-temp-buffer
    (setq default-directory root)
    (run-hook-with-args 'toolgist-daemon-message-functions method params)))

(defun toolgist-daemon--receive (daemon method params)
  "Answer DAEMON's request or take the notification METHOD, with its PARAMS."
  (pcase method
    ('window/showMessage (ignore (message "%s" (plist-get params :message))))
    ('window/showMessageRequest
     (and (yes-or-no-p (concat (plist-get params :message) " ")) '(:title "Allow")))
    (_ (ignore (toolgist-daemon--later
                #'toolgist-daemon--announce (toolgist-daemon--root daemon) method params)))))

(defun toolgist-daemon--ended (daemon)
  "Announce DAEMON's end.  If it died, start another, to go on following agents."
  (let ((root (toolgist-daemon--root daemon)))
    (toolgist-daemon--announce root 'exit nil)
    (when (and (eq daemon (gethash root toolgist-daemon--by-root))
               (toolgist-daemon-legend daemon)
               (> (float-time) (+ toolgist-daemon--revived-at toolgist-daemon--revival-seconds)))
      (setq toolgist-daemon--revived-at (float-time))
      (with-demoted-errors "toolgist: %S" (toolgist-daemon-begin root)))))

(defun toolgist-daemon--connect (root)
  "Start a daemon's process in ROOT."
  (let ((command (default-value 'toolgist-command))
        (name (concat "toolgist " root))
        (default-directory root))
    (unless (executable-find (car command))
      (user-error "Cannot find `%s': run `pipx install .' in a clone of toolgist, or set `%s'"
                  (car command) 'toolgist-command))
    (apply #'make-instance 'toolgist-daemon
           :name name
           :root root
           :on-shutdown (lambda (daemon) (toolgist-daemon--later #'toolgist-daemon--ended daemon))
           :process (lambda ()
                      (make-process :name name :command command :noquery t
                                    :connection-type 'pipe :coding 'utf-8-emacs-unix
                                    :stderr (get-buffer-create (format "*%s stderr*" name))))
           :request-dispatcher #'toolgist-daemon--receive
           :notification-dispatcher #'toolgist-daemon--receive
           ;; The log of events would keep a copy of every output.
           (if (slot-exists-p 'jsonrpc-connection '-events-buffer-config)
               '(:events-buffer-config (:size 0))
             '(:events-buffer-scrollback-size 0)))))

(defun toolgist-daemon--start (root)
  "Return a new daemon for ROOT, which is not yet ready for requests."
  (let ((daemon (toolgist-daemon--connect root)))
    (jsonrpc-async-request
     daemon :initialize
     (list :processId (emacs-pid)
           :rootUri (toolgist-daemon--uri root)
           :initializationOptions (default-value 'toolgist-settings)
           :capabilities '(:general (:positionEncodings ["utf-32"])))
     :timeout nil
     :error-fn #'ignore
     :success-fn (lambda (reply)
                   (jsonrpc-notify daemon :initialized (make-hash-table))
                   (setf (toolgist-daemon-legend daemon)
                         (thread-first reply (plist-get :capabilities)
                                       (plist-get :semanticTokensProvider) (plist-get :legend)))))
    daemon))

(defun toolgist-daemon-begin (root)
  "Return ROOT's daemon, starting one if need be, without waiting for it."
  (let ((daemon (gethash root toolgist-daemon--by-root)))
    (if (and daemon (jsonrpc-running-p daemon))
        daemon
      (puthash root (toolgist-daemon--start root) toolgist-daemon--by-root))))

(defun toolgist-daemon-for (root)
  "Return ROOT's daemon, once it is ready for requests."
  (let ((daemon (toolgist-daemon-begin root))
        (deadline (+ (float-time) toolgist-daemon--start-seconds)))
    (while (and (not (toolgist-daemon-legend daemon))
                (jsonrpc-running-p daemon)
                (< (float-time) deadline))
      (accept-process-output nil 0.02))
    (unless (toolgist-daemon-legend daemon)
      (accept-process-output nil 0.05)  ; Its last words may still be on their way.
      (when (jsonrpc-running-p daemon) (jsonrpc-shutdown daemon))
      (user-error "The toolgist daemon did not start: %s"
                  (with-current-buffer (jsonrpc-stderr-buffer daemon)
                    (car (last (seq-remove (lambda (line) (string-prefix-p "Process toolgist" line))
                                           (split-string (buffer-string) "\n" t)))))))
    daemon))

(defun toolgist-daemon-send (root method params on-result &optional on-problem)
  "Send METHOD with PARAMS to ROOT's daemon.  Return a function that cancels it.
Call ON-RESULT with the result, or ON-PROBLEM with the reason for none."
  (let ((daemon (toolgist-daemon-for root)))
    (jsonrpc-async-request
     daemon method (or params (make-hash-table))
     :timeout nil
     :success-fn (lambda (result) (toolgist-daemon--later on-result result))
     :error-fn (lambda (problem)
                 (toolgist-daemon--later
                  (or on-problem (lambda (reason) (message "toolgist: %s" reason)))
                  (if (jsonrpc-running-p daemon) (plist-get problem :message) "the daemon stopped"))))
    (let ((id (toolgist-daemon--last-id daemon)))
      (lambda ()
        (when (jsonrpc-running-p daemon)
          (jsonrpc-notify daemon :$/cancelRequest (list :id id)))))))

(defun toolgist-daemon-ask (root method params)
  "Send METHOD with PARAMS to ROOT's daemon, and wait for the result."
  (condition-case problem
      (jsonrpc-request (toolgist-daemon-for root) method (or params (make-hash-table))
                       :timeout nil)
    (jsonrpc-error
     (user-error "toolgist: %s" (alist-get 'jsonrpc-error-message (cddr problem))))))

(defun toolgist-daemon-stop-all ()
  "Stop every daemon, and with it the commands that it runs."
  (let ((daemons (hash-table-values toolgist-daemon--by-root)))
    (clrhash toolgist-daemon--by-root)
    (dolist (daemon (seq-filter #'jsonrpc-running-p daemons))
      (ignore-errors (jsonrpc-request daemon :shutdown nil))
      (jsonrpc-shutdown daemon))))

(provide 'toolgist-daemon)
;;; toolgist-daemon.el ends here
