# What a session's shell needs between commands. It keeps to bash 3.2, which macOS has, and says
# `builtin` because a command may define a function of any name.

__toolgist_stages() {
    builtin printf -v __toolgist_codes '%s ' "${@:2}"
    return "$1"
}

__toolgist_return() { return "$1"; }

# Lists every variable's name in __toolgist_names. Some builds of bash have no `compgen`.
builtin printf -v __toolgist_list '"${!%s@}" ' {A..Z} {a..z} _
builtin eval "__toolgist_list() { __toolgist_names=($__toolgist_list); }"

# Whether the variables have the names that they had last time. It is ten times as quick as the list.
__toolgist_has_same_names() {
    __toolgist_before=${__toolgist_now-}
    { builtin compgen -v && builtin printf '\0'; } 1<>"${__toolgist_file=$__toolgist_pipe.names}" &&
        IFS= TMOUT= builtin read -rd '' __toolgist_now <"$__toolgist_file" &&
        [ "$__toolgist_now" = "$__toolgist_before" ]
}

# Says how a command ended, and what the variables hold that may be secrets.
__toolgist_ended() {
    if ! __toolgist_has_same_names; then
        __toolgist_list
        __toolgist_reported=(PWD)
        for __toolgist_name in "${__toolgist_names[@]}"; do
            case $__toolgist_name in
            *[Pp][Aa][Ss][Ss]* | *[Pp][Ww][Dd]* | *[Ss][Ee][Cc][Rr][Ee][Tt]* | *[Tt][Oo][Kk][Ee][Nn]* | \
                *[Kk][Ee][Yy]* | *[Cc][Rr][Ee][Dd]* | *[Aa][Uu][Tt][Hh]* | *SALT* | *_PAT | *COOKIE*)
                __toolgist_reported+=("$__toolgist_name")
                ;;
            esac
        done
    fi
    for __toolgist_name in "${__toolgist_reported[@]}"; do
        builtin printf '%s=%s\0' "$__toolgist_name" "${!__toolgist_name-}"
    done
    builtin printf '?=%s\0|=%s\0$=%s\0\0' "$1" "$__toolgist_codes" "$$"
}

# Whether a variable is ours, or one that each bash keeps for itself.
__toolgist_is_own() {
    case $1 in
    __toolgist_* | _ | BASH | BASHOPTS | BASHPID | BASH_ALIASES | BASH_ARG[CV] | BASH_ARGV0 | \
        BASH_CMDS | BASH_COMMAND | BASH_EXECUTION_STRING | BASH_LINENO | BASH_MONOSECONDS | \
        BASH_SOURCE | BASH_SUBSHELL | BASH_VERSINFO | BASH_XTRACEFD | COMP_WORDBREAKS | DIRSTACK | \
        EPOCHREALTIME | EPOCHSECONDS | EUID | FUNCNAME | GROUPS | HISTCMD | LINENO | PIPESTATUS | \
        PPID | RANDOM | SECONDS | SHELLOPTS | SRANDOM | UID) return 0 ;;
    esac
    return 1
}

# Takes from a new shell all that it inherited, some of which the session may have unset.
__toolgist_forget() {
    __toolgist_list
    for __toolgist_name in "${__toolgist_names[@]}"; do
        __toolgist_is_own "$__toolgist_name" || builtin unset -v "$__toolgist_name"
    done
    for __toolgist_name in $(builtin declare -F); do
        [[ $__toolgist_name == __toolgist_* ]] || builtin unset -f -- "$__toolgist_name"
    done
    builtin unalias -a
}

# Prints a script that makes a new shell like this one, and that ends with `true` if it is whole.
# It is run in a subshell, and is given the script's last part and the positional parameters.
__toolgist_state() {
    __toolgist_options=$1
    builtin shift
    builtin set +aeux
    builtin shopt -u nocasematch
    builtin declare -f __toolgist_list __toolgist_is_own __toolgist_forget

    builtin printf 'builtin dirs -c\n'
    for ((__toolgist_at = ${#DIRSTACK[@]} - 1; __toolgist_at > 0; __toolgist_at--)); do
        builtin printf 'builtin pushd -n -- %q >/dev/null\n' "$(builtin dirs -l +$__toolgist_at)"
    done
    # The folder may have been renamed since the session went there.
    __toolgist_folder=$(builtin pwd)
    [[ $__toolgist_folder -ef . ]] || __toolgist_folder=$(/bin/pwd -P) || return
    builtin printf 'builtin cd -- %q || exit\n__toolgist_forget\n' "$__toolgist_folder"

    __toolgist_list
    for __toolgist_name in "${__toolgist_names[@]}"; do
        __toolgist_is_own "$__toolgist_name" || builtin declare -p "$__toolgist_name"
    done
    # One that has attributes but no value, as after `declare -A map`, is not among those.
    builtin declare -p | while IFS=' ' builtin read -r __toolgist_{word,flags,name}; do
        if [[ $__toolgist_word$__toolgist_flags == declare-* && $__toolgist_name != *[!A-Za-z0-9_]* ]]; then
            __toolgist_is_own "$__toolgist_name" || builtin declare -p "$__toolgist_name"
        fi
    done

    # A function may have been read under extglob, whatever is set now.
    builtin printf 'builtin shopt -s extglob\n'
    (builtin unset -f __toolgist_{stages,has_same_names,ended,state} && builtin declare -f)

    for __toolgist_name in c d f l m n s t u v; do
        for __toolgist_word in -S -H -S; do
            builtin printf 'builtin ulimit %s -%s ' "$__toolgist_word" "$__toolgist_name"
            builtin ulimit "$__toolgist_word" "-$__toolgist_name" || builtin printf '\n'
        done
    done
    builtin printf 'builtin ' && builtin umask -p
    builtin printf 'builtin set --' && { (($# == 0)) || builtin printf ' %q' "$@"; } && builtin printf '\n'
    builtin hash -l | while builtin read -r __toolgist_word; do
        [[ $__toolgist_word != 'builtin hash '* ]] || builtin printf '%s\n' "$__toolgist_word"
    done
    builtin alias -p
    builtin enable -n
    builtin printf '%s\n' "$__toolgist_options" 'builtin true'
}
