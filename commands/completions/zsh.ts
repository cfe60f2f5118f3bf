import { type Level, LISTINGS, pathPattern, quoted, valueBranches, type Values } from "./grammar.ts";

/** The completion script for zsh, to be sourced or saved as `_turnbook` in a folder of `fpath`. */
export function zshScript(levels: Level[]): string {
  const branches = (body: (level: Level) => string) =>
    levels.map((level) => `      ${quoted(level.path)}) ${body(level)} ;;`).join("\n");
  const flagsOf = ({ flags }: Level) =>
    described(flags.flatMap(({ names, description }) => names.map((name) => ({ name, description }))));
  return `#compdef turnbook
# Add to ~/.zshrc, after compinit: eval "$(turnbook completions zsh)"

_turnbook_files() { _files }
_turnbook_revisions() { compset -P '*..'; compadd -- HEAD \${(f)"$(${LISTINGS.revisions})"} }
_turnbook_remotes() { compadd -- \${(f)"$(${LISTINGS.remotes})"} }

_turnbook() {
  local previous=$words[CURRENT-1] level=turnbook word
  local -a items
  compset -P 1 '--*=' && previous=\${IPREFIX%=}
  for word in "\${(@)words[2,CURRENT-1]}"; do
    case "$level $word" in ${pathPattern(levels)}) level="$level $word" ;; esac
  done
  case "$level $previous" in
${valueBranches(levels, offer)}
  esac
  if [[ $PREFIX == -* ]]; then
    case $level in
${branches(flagsOf)}
    esac
  else
    case $level in
${branches(({ commands, operands }) => [described(commands), ...operands.map(offer)].join("; "))}
    esac
  fi
  (( compstate[nmatches] ))
}

if [[ $funcstack[1] == _turnbook ]]; then _turnbook "$@"; else compdef _turnbook turnbook; fi`;
}

function described(items: Level["commands"]): string {
  const words = items.map(({ name, description }) => quoted(`${name}:${description}`));
  return words.length > 0 ? `items=(${words.join(" ")}); _describe turnbook items` : ":";
}

function offer(values: Values): string {
  if (typeof values === "string") return `_turnbook_${values}`;
  return values.length > 0 ? `compadd -- ${values.map(quoted).join(" ")}` : ":";
}
