import { join } from "node:path";
import { readText, writeAtomically } from "../../../adapters/text-file.ts";
import type { Tokens } from "../../../machines/usage.ts";
import type { Delegation } from "./script.ts";
import type { ModelRequest, ToolCall, Wire } from "./wire.ts";

/** What one start of a CLI needs. */
export interface Start {
  cwd: string;
  home: string;
  apiUrl: string;
  prompt: string;
  /** The id of a session to go on with. */
  resume?: string;
}

/** How to drive one agent's real CLI. */
export interface Cli {
  /** The agent's name in Turnbook. */
  name: string;
  wire: Wire;
  /** The kinds of cache write that the CLI tells from input. The others are never served. */
  cacheWrites: (keyof Tokens)[];
  /** Writes the CLI's user settings, and gives its command line and its own variables. The folder is trusted. */
  prepare(start: Start): { command: string[]; env: Record<string, string> };
  /** Finds the root session's id, as its first group, in what the CLI prints. */
  sessionId: RegExp;
  write(absolutePath: string, content: string): ToolCall;
  shell(command: string): ToolCall;
  delegate(prompt: string, delegation: Delegation): ToolCall;
  /** The call that ends a turn, where plain text does not. */
  finish?(text: string, request: ModelRequest): ToolCall | null;
  /** Where delegating does not block: the call that waits, while one of these delegations is still running. */
  wait?(delegationIds: string[], request: ModelRequest): ToolCall | null;
}

/** A path in the CLIs' own `node_modules`. */
export function installed(path: string): string {
  return join(import.meta.dirname, "..", "node_modules", path);
}

/** Sets top-level keys of a JSON settings file and keeps the rest, which may hold the hooks under test. */
export function mergeSettings(path: string, settings: object): void {
  writeAtomically(path, JSON.stringify({ ...JSON.parse(readText(path) ?? "{}"), ...settings }));
}

/** The variables, each set to 1. */
export function switchedOn(...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, "1"]));
}
