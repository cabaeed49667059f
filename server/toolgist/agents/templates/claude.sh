# Claude Code runs commands in $SHELL, but also starts hooks and MCP servers through this script.
set +p
case ${SHELL-} in
  *bash* | *zsh*) toolgist_shell=$SHELL ;;
  *) toolgist_shell=$BASH ;;
esac
case $1 in
  *"&& eval "*"&& pwd -P >| "*) ;;
  *shell-snapshots*) exec "$toolgist_shell" -c "$1" ;;
  *)
    # A server's line is only words. It is started from here, since /bin/sh may drop variables.
    toolgist_words='^([^][;&|<>()$`*?~#{}!"'\''\[:cntrl:]]|\\.|'\''[^'\'']*'\''|"([^"\$`]|\\.)*")+$'
    if [[ $1 =~ $toolgist_words ]] && eval "toolgist_line=($1)" 2>/dev/null &&
      [ "$(type -t -- "${toolgist_line[0]-}")" = file ]; then
      exec "${toolgist_line[@]}"
    fi
    exec /bin/sh -c "$1"
    ;;
esac
toolgist_is_present || exec "$toolgist_shell" -c "$1"
toolgist_watch "$1" "$toolgist_shell" -c "$1"
