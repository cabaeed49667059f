# Only the shell that Codex itself started: another's output may be a program's input.
toolgist_is_wanted() {
  local parent
  [ -n "${BASH_EXECUTION_STRING-}" ] && [ ! -t 1 ] && toolgist_is_present || return
  read -r parent <"/proc/$PPID/comm" || parent=$(ps -o comm= -p "$PPID")
  case ${parent##*/} in codex* | bwrap) ;; *) return 1 ;; esac
} 2>/dev/null

# The command writes to a pipe, as it does without us, and `cat` copies that to descriptor 7.
# Descriptor 8 reaches its end with the copy, unless a process that was left running holds the pipe.
toolgist_hold() {
  {
    {
      {
        "$@" 2>&1 6<&- 7>&- 8>&- 9>&-
        echo "$?" >&8
      } | { { command cat >&7 || command cat >&9; } <&0 >/dev/null 2>&1 & }
    } 8>&1 | {
      read -r code
      read -r -t1
      exit "${code:-1}"
    }
  } 9>&1 2>/dev/null
}

unset BASH_ENV
if toolgist_is_wanted && toolgist_spool=$(mktemp "${TMPDIR:-/tmp}/toolgist-XXXXXX" 2>/dev/null); then
  set +e
  exec 6<"$toolgist_spool" 7>>"$toolgist_spool"
  command rm -f "$toolgist_spool"
  shopt -q login_shell && toolgist_flags=-lc || toolgist_flags=-c
  toolgist_watch "$BASH_EXECUTION_STRING" \
    toolgist_hold "$BASH" "$toolgist_flags" "$BASH_EXECUTION_STRING" "$0" "$@"
  toolgist_code=$?
  command cat <&6
  exit "$toolgist_code"
fi
unset -f toolgist_is_present toolgist_watch toolgist_is_wanted toolgist_hold
