# Bash completion for lbmsim.
# shellcheck shell=bash

# The words that the table has for a name.
_lbmsim_words() {
    local name words
    while read -r name words; do
        [[ $name != "$1" ]] || echo "$words"
    done < <(_lbmsim_table)
}

_lbmsim_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@")
}

# Completes the section, key or value of a setting, one part at a time.
_lbmsim_setting() {
    local key=${1%%=*} parts
    [[ $key != sweep.?* ]] || local before=sweep. key=${key#sweep.}
    IFS=. read -ra parts <<<"$key."
    local entry=${parts[0]} done=${parts[0]}. last=${parts[-1]}
    if [[ $(_lbmsim_words "$entry.NAME") && ${#parts[@]} -gt 2 ]]; then
        entry+=.NAME done+=${parts[1]}.
    fi
    if [[ $1 == *=* ]]; then
        [[ $last == file ]] || _lbmsim_offer -W "$(_lbmsim_words "$entry.$last")" -- "${1#*=}"
        [[ $last != file ]] || _lbmsim_offer -f -- "${1#*=}"
        return
    fi
    compopt -o nospace 2>/dev/null
    if ((${#parts[@]} == 1)); then
        _lbmsim_offer -P "${before-}" -S . -W "$(_lbmsim_words sections)" -- "$last"
    elif [[ $entry == boundary ]]; then
        _lbmsim_offer -P "${before-}$done" -S . -W "$(_lbmsim_words faces)" -- "$last"
    else
        _lbmsim_offer -P "${before-}$done" -S = -W "$(_lbmsim_words "$entry")" -- "$last"
    fi
}

_lbmsim() {
    # Bash's own list of words is split at each "=".
    local line=${COMP_LINE:0:COMP_POINT} words command=
    read -ra words <<<"$line"
    [[ $line != *[[:space:]] ]] || words+=("")
    local current=${words[-1]} previous=${words[-2]}
    [[ $current != --*=* ]] || previous=${current%%=*} current=${current#*=}
    [[ ${#words[@]} -lt 3 || ! $(_lbmsim_words "flags:${words[1]}") ]] || command=${words[1]}

    COMPREPLY=()
    case $previous in
    -s | --set) _lbmsim_setting "$current" ;;
    -o | --output) compopt -o dirnames 2>/dev/null ;;
    -d | --device | --shard) ;;
    --target) _lbmsim_offer -W "$(_lbmsim_words targets)" -- "$current" ;;
    *)
        if [[ $current == -* ]]; then
            _lbmsim_offer -W "$(_lbmsim_words "flags:$command")" -- "$current"
        elif [[ $command == example ]]; then
            _lbmsim_offer -W "$("${words[0]}" example 2>/dev/null | cut -d ' ' -f 1)" -- "$current"
        else
            ((${#words[@]} > 2)) || _lbmsim_offer -W "$(_lbmsim_words commands)" -- "$current"
            _lbmsim_offer -f -X '!*.ini' -- "$current"
            compopt -o filenames -o plusdirs 2>/dev/null
        fi
        ;;
    esac
}

complete -F _lbmsim lbmsim

# The rest of this file is generated from the tables of commands and keys.
