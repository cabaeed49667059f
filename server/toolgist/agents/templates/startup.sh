# A command gets the user's own values of the two variables that lead a shell here.
case ${BASH_ENV-} in */toolgist/bash-env)
  unset BASH_ENV
  [ -z "${TOOLGIST_BASH_ENV-}" ] || export BASH_ENV="$TOOLGIST_BASH_ENV" ;;
esac
case ${ZDOTDIR-} in */toolgist/zsh)
  unset ZDOTDIR
  [ -z "${TOOLGIST_ZDOTDIR-}" ] || export ZDOTDIR="$TOOLGIST_ZDOTDIR" ;;
esac
unset TOOLGIST_BASH_ENV TOOLGIST_ZDOTDIR

# Only the shell that the agent itself started: another's output may be a program's input.
toolgist_is_wanted() {
  local parent
  [ -z "${TOOLGIST_COPY-}" ] || return 0 # The plugin of opencode has asked for it.
  [ ! -t 1 ] || return
  if read -r parent <"/proc/$PPID/comm"; then
    [[ $parent == codex* || $parent == bwrap ]]
  else # macOS has no /proc, and its sandbox refuses `ps`. There that shell leads its process group.
    kill -0 -- "-$$"
  fi
} 2>/dev/null
