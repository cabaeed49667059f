# Claude Code runs commands in $SHELL, but also starts hooks and MCP servers through this script.
case $SHELL in
  */bash | */zsh) toolgist_shell=$SHELL ;;
  *) toolgist_shell=$BASH ;;
esac
case $1 in
  *"&& eval "*"&& pwd -P >| "*) ;;
  *shell-snapshots*) exec "$toolgist_shell" -c "$1" ;;
  *) exec /bin/sh -c "$1" ;;
esac
toolgist_is_present || exec "$toolgist_shell" -c "$1"
toolgist_watch "$1" "$toolgist_shell" -c "$1"
