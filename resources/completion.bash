# shellcheck shell=bash
# Completes tricine's subcommands, options and their choices, all read from its --help. Where this
# offers nothing, the shell completes file names.

_tricine() {
  local program=${1/#\~/$HOME} current=$2 previous=$3 subcommand=() pattern words
  ((COMP_CWORD == 1)) || subcommand=("${COMP_WORDS[1]}")
  # The shell makes three words of --option=value.
  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}

  if [[ $current == -* ]]; then
    pattern='s/^  (-., )?(--[a-z-]+).*/\2/p'
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    pattern="s/^  (-., )?$previous=([a-z]+(\|[a-z]+)+) .*/\2/p"
  elif ((COMP_CWORD == 1)); then
    pattern='s/^  ([a-z]+)  .*/\1/p'
  else
    return 0
  fi
  words=$(LC_ALL=C "$program" "${subcommand[@]}" --help 2>/dev/null | sed -En "$pattern")
  mapfile -t COMPREPLY < <(compgen -W "${words//|/ }" -- "$current")
}

complete -o bashdefault -o default -F _tricine tricine
