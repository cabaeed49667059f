toolgist_copy() {
  command cat >&7 || command cat >&9
}

# toolgist_run SHELL FLAGS COMMAND...
# The output is held in a file, which the adapter passes on. It returns only if it ran nothing.
toolgist_run() {
  local spool code
  spool=$(mktemp "${TMPDIR:-/tmp}/toolgist-XXXXXX" 2>/dev/null) || return 0
  set +e
  exec 6<"$spool" 7>>"$spool"
  command rm -f "$spool"
  toolgist_watch "$3" toolgist_hold "$@"
  code=$?
  command cat <&6
  exit "$code"
}
