/** The commands that read no history. */
import { resolve } from "node:path";
import { Results, rounds } from "./measure.ts";
import { Project } from "./project.ts";
import { againstFloor, printSection } from "./report.ts";

const COMMANDS: Record<string, string[]> = {
  "--version": ["--version"],
  "completions": ["completions", "zsh"],
  "enable": ["enable", "--agent", "claude-code"],
  "budget set": ["budget", "set", "--max-cost", "5"],
  "budget off": ["budget", "off"],
  "disable": ["disable"],
  "--inspect --format mermaid": ["--inspect", "--format", "mermaid"],
  "replay, the inspector's demo": ["replay", resolve(import.meta.dirname, "../fixtures/demo/inspector.yaml")],
};

export function benchSetup(): void {
  const project = new Project([]);
  const results = new Results();
  rounds(10, () => {
    for (const [name, args] of Object.entries(COMMANDS)) results.add(name, project.turnbook(...args));
  });
  printSection("Commands that read no history", Array.from(results, ([name, series]) => againstFloor(name, series)));
}
