@STARTUP@
# The command writes to a pipe, as it does without us, and `toolgist_copy` reads that pipe, with our
# own output as descriptor 9. Descriptor 8 reaches its end with the copy, unless a process that was
# left running holds the pipe.
toolgist_hold() {
  {
    {
      {
        "$@" 2>&1 6<&- 7>&- 8>&- 9>&-
        echo "$?" >&8
      } | { toolgist_copy <&0 >/dev/null 2>&1 & }
    } 8>&1 | {
      read -r code
      read -r -t1
      exit "${code:-1}"
    }
  } 9>&1 2>/dev/null
}

if [ "${BASH_SOURCE[0]}" = "$0" ]; then # Started by zsh, with the words that start zsh again.
  toolgist_is_present && toolgist_run "$@"
  exec "$@"
fi
if [ -n "${BASH_EXECUTION_STRING-}" ] && toolgist_is_wanted && toolgist_is_present; then
  shopt -q login_shell && toolgist_flags=-lc || toolgist_flags=-c
  toolgist_run "$BASH" "$toolgist_flags" "$BASH_EXECUTION_STRING" "$0" "$@"
fi
unset -f toolgist_is_present toolgist_is_wanted toolgist_watch toolgist_hold toolgist_{copy,run}
[ -z "${BASH_ENV-}" ] || . "$BASH_ENV"
