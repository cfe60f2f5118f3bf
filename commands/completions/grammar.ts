/** The command line as a shell needs to know it, read from the commands' own definitions. */
import type { Command } from "commander";
import { AGENT_NAMES } from "../../adapters/agents/list.ts";

/** What can stand for a value: these words, or something that the shell has to look up. */
export type Values = readonly string[] | "files" | "revisions" | "remotes";

export interface Flag {
  /** With dashes, such as `-n` and `--max-count`. */
  names: string[];
  description: string;
  /** Null where it takes no value. */
  values: Values | null;
}

/** The program or one of its commands. */
export interface Level {
  /** Such as `turnbook budget set`. */
  path: string;
  commands: { name: string; description: string }[];
  flags: Flag[];
  operands: Values[];
}

/** The git commands that list what a shell looks up. */
export const LISTINGS = {
  revisions: "git for-each-ref '--format=%(refname:short)' refs/heads refs/tags refs/remotes 2>/dev/null",
  remotes: "git remote 2>/dev/null",
};

/** Every level that help shows, the program first. */
export function grammarOf(command: Command, path = command.name()): Level[] {
  const help = command.createHelp();
  const commands = help.visibleCommands(command);
  const flags = help.visibleOptions(command).map((option) => ({
    names: [option.short, option.long].filter((name) => name !== undefined),
    description: option.description,
    values: option.required || option.optional ? option.argChoices ?? valuesNamed(option.flags) : null,
  }));
  const operands = command.registeredArguments.map((argument) => argument.argChoices ?? valuesNamed(argument.name()));
  return [
    {
      path,
      commands: commands.map((each) => ({ name: each.name(), description: each.description() })),
      flags,
      operands,
    },
    ...commands.flatMap((each) => grammarOf(each, `${path} ${each.name()}`)),
  ];
}

/** A value's name in the help says what it is. */
function valuesNamed(name: string): Values {
  if (/\b(file|script|path|folder|dir)\b/i.test(name)) return "files";
  if (/\b(rev|range)\b/i.test(name)) return "revisions";
  if (/\bremote\b/i.test(name)) return "remotes";
  return /\bagent\b/i.test(name) ? AGENT_NAMES : [];
}

/** One word for bash and zsh. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A `case` pattern for bash and zsh that matches each command's path. */
export function pathPattern(levels: Level[]): string {
  return levels.slice(1).map(({ path }) => quoted(path)).join("|");
}

/** The branches of a `case` on `<path> <flag>` for bash and zsh, which run `offer` for each flag that takes a value. */
export function valueBranches(levels: Level[], offer: (values: Values) => string): string {
  return levels.flatMap(({ path, flags }) =>
    flags.flatMap(({ names, values }) =>
      values ? `    ${names.map((name) => quoted(`${path} ${name}`)).join("|")}) ${offer(values)}; return ;;` : []
    )
  ).join("\n");
}
