import type { Tokens } from "../../../machines/usage.ts";

/** Starts a subagent that follows the script named by `delegate`. The parent waits unless `background` is set. */
export interface Delegation {
  delegate: string;
  description: string;
  background?: boolean;
}

/** One thing that the model does, in terms that suit every agent. */
export type Step =
  | { say: string }
  /** Creates a file; the path is relative to the folder that the CLI was started in. */
  | { write: string; content: string }
  | { shell: string }
  | Delegation
  /** Calls one of the agent's own tools by name. */
  | { tool: string; input: object | string; namespace?: string }
  /** Replaces the response's token figures; kinds left out are 0. */
  | { tokens: Partial<Tokens> }
  /** Holds the response back until what the function returns has settled, to put events in a chosen order. */
  | { until: () => unknown };

/** The model's responses in order, each one step or a list of steps. After the last, the model says "Done.". */
export type Script = (Step | Step[])[];

/** The text that makes the model follow a script from its start. Put it anywhere in a prompt. */
export function marker(script: string): string {
  return `[script:${script}]`;
}

/** The script that a text names last, if any. */
export function scriptNamedIn(text: string): string | undefined {
  return [...text.matchAll(/\[script:([\w-]+)\]/g)].at(-1)?.[1];
}
