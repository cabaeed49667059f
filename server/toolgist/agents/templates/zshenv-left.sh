# Left by `toolgist uninstall @NAME@` for the sessions that were running. It leads zsh to your files.

@STARTUP@
unset -f toolgist_is_wanted
[[ ! -r ${ZDOTDIR:-$HOME}/.zshenv ]] || source "${ZDOTDIR:-$HOME}/.zshenv"
