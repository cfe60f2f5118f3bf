/** Proves whose subagent a conversation is. No payload says so, but its transcript lies in its root's folder. */
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { digest } from "../../../machines/digest.ts";
import type { Agent } from "../agent.ts";
import { firstRow } from "../file-ends.ts";
import { ownerOf, subagentFolder } from "./folders.ts";
import { promptIn } from "./transcript.ts";

/** The hash by which a subagent's first message is matched with the task that its parent started. */
export function briefOf(instruction: string): number {
  return digest(instruction.trim());
}

export const subagents: NonNullable<Agent["subagents"]> = ({ transcript }) => {
  const folder = subagentFolder(transcript);
  if (!existsSync(folder)) return [];
  return readdirSync(folder).filter((name) => name.endsWith(".jsonl"))
    .map((name) => ({ id: basename(name, ".jsonl"), transcript: join(folder, name) }));
};

export const origin: NonNullable<Agent["origin"]> = ({ transcript }) => {
  const parent = ownerOf(transcript);
  if (!parent) return null;
  const first = firstRow(transcript);
  return first === undefined ? undefined : { parent, brief: briefOf(promptIn(first) ?? "") };
};
