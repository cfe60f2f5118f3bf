import { type Level, LISTINGS, pathPattern, quoted, valueBranches, type Values } from "./grammar.ts";

/** The completion script for bash 3.2 and later. It does not need the bash-completion package. */
export function bashScript(levels: Level[]): string {
  const branches = (body: (level: Level) => string) =>
    levels.map((level) => `      ${quoted(level.path)}) ${body(level)} ;;`).join("\n");
  return `# Add to ~/.bashrc: eval "$(turnbook completions bash)"

# Offers the lines of stdin. "compgen -W" would expand them, and a branch can be named $(anything).
_turnbook_offer() {
  local word
  while IFS= read -r word; do
    printf -v word %q "$word"
    [[ $word == "\${current#"$1"}"* ]] && COMPREPLY+=("$1$word")
  done
}

_turnbook_files() {
  compopt -o default 2>/dev/null || _turnbook_offer < <(compgen -f -- "$current")
}

_turnbook_revisions() {
  local start=
  [[ $current == *..* ]] && start=\${current%..*}..
  _turnbook_offer "$start" < <(echo HEAD; ${LISTINGS.revisions})
}

_turnbook_remotes() {
  _turnbook_offer < <(${LISTINGS.remotes})
}

_turnbook_words() {
  _turnbook_offer < <(printf '%s\\n' "$@")
}

_turnbook() {
  local current=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD-1]} level=turnbook word
  COMPREPLY=()
  # Bash splits --flag=value into three words.
  if [[ $current == = ]]; then current=; elif [[ $previous == = ]]; then previous=\${COMP_WORDS[COMP_CWORD-2]}; fi
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$level $word" in ${pathPattern(levels)}) level="$level $word" ;; esac
  done
  case "$level $previous" in
${valueBranches(levels, offer)}
  esac
  if [[ $current == -* ]]; then
    case $level in
${branches(({ flags }) => offer(flags.flatMap(({ names }) => names)))}
    esac
  else
    case $level in
${branches(({ commands, operands }) => [commands.map(({ name }) => name), ...operands].map(offer).join("; "))}
    esac
  fi
}

complete -F _turnbook turnbook`;
}

function offer(values: Values): string {
  if (typeof values === "string") return `_turnbook_${values}`;
  return values.length > 0 ? `_turnbook_words ${values.map(quoted).join(" ")}` : ":";
}
