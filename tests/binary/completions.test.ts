import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { createProgram } from "../../commands/program.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const sandbox = new Sandbox({ agents: [] });
sandbox.git(["branch", "feature/one"]);
sandbox.git(["branch", "$(touch${IFS}ran)"]);
sandbox.write("notes.txt", "");
const env = { PATH: `${dirname(BINARY)}:${process.env.PATH}`, TERM: "xterm", LANG: "C.UTF-8" };

/** How each shell starts, and loads the script as the manual says. */
const SHELLS = {
  bash: { start: "bash --norc -i", load: 'eval "$(turnbook completions bash)"' },
  zsh: { start: "zsh -f -i", load: 'autoload compinit; compinit -u -D; eval "$(turnbook completions zsh)"' },
  fish: { load: "turnbook completions fish | source" },
};

/** What each line becomes when Tab is pressed at its end. Bash and zsh are typed at through zsh's terminal module. */
function completed(shell, lines) {
  const { start, load } = SHELLS[shell];
  if (shell === "fish") {
    const script = `${load}; for line in $argv; echo (complete -C "turnbook $line" | cut -f1)[1]; end`;
    const words = sandbox.must("fish", ["-c", script, "--", ...lines], { env }).split("\n");
    return lines.map((line, index) => words[index] ? line.replace(/\S*$/, () => words[index]) : line);
  }
  const log = join(sandbox.base, `${shell}-${crypto.randomUUID()}`);
  const typed = [
    `${load}; turnbook() { echo "$*" >> ${log}; }`,
    ...lines.map((line) => `turnbook ${line}\t`),
    "exit",
  ];
  const driver = `zmodload zsh/zpty; zpty shell ${start}
    for line; do zpty -w shell "$line"$'\\n'"echo DO''NE"; zpty -r shell output '*DONE*'; done; true`;
  sandbox.must("zsh", ["-fc", driver, "zsh", ...typed], { env });
  return sandbox.read(log).trimEnd().split("\n");
}

function everyWord(command, path = "") {
  const help = command.createHelp();
  const commands = help.visibleCommands(command);
  const words = [
    ...commands.map((each) => each.name()),
    ...help.visibleOptions(command).flatMap(({ long }) => long ?? []),
  ];
  const isUnique = (word) => words.filter((other) => other.startsWith(word.slice(0, -1))).length === 1;
  return [
    ...words.filter(isUnique).map((word) => path + word),
    ...commands.flatMap((each) => everyWord(each, `${path}${each.name()} `)),
  ];
}

describe.each(Object.keys(SHELLS))("%s", (shell) => {
  const installed = test.if(!!Bun.which(shell) && !!Bun.which(shell === "fish" ? "fish" : "zsh"));

  installed("completes every command and option of the program", () => {
    const lines = everyWord(createProgram());
    expect(lines).toContain("budget set --max-spawns");
    expect(completed(shell, lines.map((line) => line.slice(0, -1)))).toEqual(lines);
  });

  installed("completes values, files and revisions, each only where it fits", () => {
    const cases = {
      "enable --agent claude-c": "enable --agent claude-code",
      "log --format m": "log --format markdown",
      "log --format=m": "log --format=markdown",
      "completions z": "completions zsh",
      "blame --json not": "blame --json notes.txt",
      "explain feature/o": "explain feature/one",
      "log main..feature/o": "log main..feature/one",
      "status not": "status not",
      "status --transcr": "status --transcr",
    };
    expect(completed(shell, Object.keys(cases))).toEqual(Object.values(cases));
    expect(existsSync(join(sandbox.repo, "ran"))).toBe(false);
  });
});
