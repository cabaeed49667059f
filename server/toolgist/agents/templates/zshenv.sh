#!/usr/bin/env zsh
# Written by `toolgist install @NAME@`. By way of ../bash-env it starts toolgist/agents/start.py.

toolgist_script=${ZDOTDIR:h}/bash-env

@STARTUP@
# Only the second zsh reads the user's start-up files, so they are read once.
if [[ -n ${ZSH_EXECUTION_STRING-} && -x $toolgist_script ]] && toolgist_is_wanted; then
  [[ -o login ]] && toolgist_flags=-lc || toolgist_flags=-c
  exec "$toolgist_script" "$ZSH_ARGZERO" $toolgist_flags "$ZSH_EXECUTION_STRING"
fi
unset toolgist_script
unset -f toolgist_is_wanted
[[ ! -r ${ZDOTDIR:-$HOME}/.zshenv ]] || source "${ZDOTDIR:-$HOME}/.zshenv"
