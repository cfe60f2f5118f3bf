import type { Command } from "commander";
import { bashScript } from "./completions/bash.ts";
import { fishScript } from "./completions/fish.ts";
import { grammarOf } from "./completions/grammar.ts";
import { zshScript } from "./completions/zsh.ts";
import { print } from "./output/terminal.ts";

const SCRIPTS = { bash: bashScript, zsh: zshScript, fish: fishScript };

/** `completions SHELL` */
export function run(shell: keyof typeof SCRIPTS, program: Command): void {
  print(SCRIPTS[shell](grammarOf(program)));
}
