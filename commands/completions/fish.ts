import { type Level, LISTINGS, type Values } from "./grammar.ts";

/** The completion script for fish. */
export function fishScript(levels: Level[]): string {
  return `# Save as ~/.config/fish/completions/turnbook.fish

function __turnbook_at
    set -l level turnbook
    for word in (commandline -opc)[2..-1]
        contains -- "$level $word" ${levels.map(({ path }) => quoted(path)).join(" ")}; and set level "$level $word"
    end
    test "$level" = "$argv"
end

function __turnbook_revisions
    set -l start (commandline -ct | string match -r '^.*\\.\\.')
    printf '%s\\n' "$start"HEAD "$start"(${LISTINGS.revisions})
end

function __turnbook_remotes
    ${LISTINGS.remotes}
end

complete -c turnbook -f
${levels.flatMap(rulesOf).join("\n")}`;
}

function rulesOf({ path, commands, flags, operands }: Level): string[] {
  return [
    ...commands.map(({ name, description }) => `-a ${name} -d ${quoted(description)}`),
    ...flags.map(({ names, description, values }) =>
      [
        ...names.map((name) => name.startsWith("--") ? `-l ${name.slice(2)}` : `-s ${name.slice(1)}`),
        ...values ? ["-r", offer(values)] : [],
        `-d ${quoted(description)}`,
      ].join(" ")
    ),
    ...operands.map(offer),
  ].map((rule) => `complete -c turnbook -n '__turnbook_at ${path}' ${rule}`);
}

function offer(values: Values): string {
  if (values === "files") return "-F";
  return `-f -a ${quoted(typeof values === "string" ? `(__turnbook_${values})` : values.join(" "))}`;
}

function quoted(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}
