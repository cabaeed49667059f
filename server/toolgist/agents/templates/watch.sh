#!@BASH@ -p
# Written by `toolgist install @NAME@`, and removed by `toolgist uninstall @NAME@`.

toolgist_adapter=(@ADAPTER@)

toolgist_is_present() {
  [ -x "${toolgist_adapter[0]}" ] && [ -r "${toolgist_adapter[2]}" ] && [ ! -e @PAUSED@ ]
}

# toolgist_watch LINE COMMAND...
# Runs the command with the adapter beside it, and returns the command's exit code whatever becomes
# of the adapter. That gets LINE as an argument, our output as descriptor 3, and the exit code on
# its input. Descriptor 5 reaches its end once the command and the adapter are both done.
# If a signal ends the command, bash says so there, and the same signal then ends the script.
toolgist_watch() {
  {
    {
      {
        # Without the subshell, a function's children would hold bash's saved copies of these.
        { ("${@:2}") >&3 2>&4 3>&- 4>&- 5>&-; } 2>&5
        code=$?
        echo "exit $code" >&5
        echo "$code"
      } | {
        "${toolgist_adapter[@]}" "$1" <&0 >&5 4>&- 5>&- &
        echo "adapter $!" >&5
      }
    } 5>&1 | {
      code= adapter= signalled= TMOUT=
      while IFS=' ' read -r ${code:+-t@TIMEOUT@} key value; do
        case $key in
          exit) code=$value SECONDS=0 ;;
          adapter) adapter=$value ;;
          *) signalled=1 ;;
        esac
      done
      if [ -n "$code" ] && ((SECONDS >= @TIMEOUT@)); then kill -KILL "$adapter"; fi
      if [ -n "$signalled" ] && ((code > 128)); then kill -"$((code - 128))" $$; fi
      exit "${code:-1}"
    }
  } 3>&1 4>&2 2>/dev/null
}
