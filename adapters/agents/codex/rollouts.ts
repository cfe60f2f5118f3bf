/** Finds Codex's transcripts, `sessions/YYYY/MM/DD/rollout-<time>-<thread id>.jsonl`, and reads their first lines. */
import { basename, dirname, join } from "node:path";
import { digest } from "../../../machines/digest.ts";
import { namesIn } from "../../folder-listing.ts";
import type { Agent } from "../agent.ts";
import type { Thread } from "../facts.ts";
import { firstRow } from "../file-ends.ts";
import { type Meta, metaSchema } from "./schemas.ts";

const DAY_MS = 86_400_000;
const INSTRUCTIONS = '"base_instructions":{"text":"';
const QUOTE = 34;
const BACKSLASH = 92;

/** The line holds the system prompt and never changes, and several questions in a row are about the same one. */
let lastRead: { transcript: string; meta: Meta | undefined } | undefined;

/** What a transcript's first line says of its thread, or undefined while there is no such line. */
export function metaOf(transcript: string): Meta | undefined {
  if (lastRead?.transcript !== transcript || !lastRead.meta) {
    lastRead = { transcript, meta: metaSchema.safeParse(firstRow(transcript, withoutInstructions)).data?.payload };
  }
  return lastRead.meta;
}

/** The system prompt is nearly all of the line. A bare quote cannot be inside a string, so the first one ends it. */
function withoutInstructions(line: Buffer): string {
  const start = line.indexOf(INSTRUCTIONS);
  if (start < 0) return line.toString();
  const head = line.toString("utf8", 0, start + INSTRUCTIONS.length);
  for (let end = start + INSTRUCTIONS.length; (end = line.indexOf(QUOTE, end)) >= 0; end++) {
    let escapes = 0;
    while (line[end - escapes - 1] === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return head + line.toString("utf8", end);
  }
  return head;
}

/** The alias of the subagent with this path in a session, such as `/root/writer`. It holds none of the name. */
export function pathAlias(sessionId: string, path: string): string {
  return `${sessionId}:${digest(path)}`;
}

export const origin: NonNullable<Agent["origin"]> = ({ id, transcript }) => {
  const meta = metaOf(transcript);
  if (meta?.id !== id) return undefined;
  if (!meta.parent_thread_id) return null;
  return {
    parent: threadsNear(transcript, [meta.parent_thread_id])[0]!,
    type: meta.agent_role ?? "default",
    // The task's own message may be encrypted, so its name stands for it.
    description: meta.agent_path && basename(meta.agent_path),
  };
};

/** These threads, with their transcripts where those are in the same `sessions` folder as `neighbour`. */
export function threadsNear(neighbour: string, ids: string[]): Thread[] {
  const sessions = join(dirname(neighbour), "../../..");
  const listed = new Map<string, string[]>();
  const find = (id: string) => {
    for (const folder of [dirname(neighbour), ...daysOf(id).map((day) => join(sessions, day))]) {
      if (!listed.has(folder)) listed.set(folder, namesIn(folder));
      const name = listed.get(folder)!.find((name) => name.endsWith(`-${id}.jsonl`));
      if (name) return join(folder, name);
    }
    return null;
  };
  return ids.map((id) => ({ id, transcript: find(id) }));
}

/** An id begins with the time at which its thread started. Folders are named in local time, up to a day off. */
function daysOf(id: string): string[] {
  if (!/^0[0-9a-f]{7}-[0-9a-f]{4}-/.test(id)) return [];
  const started = parseInt(id.slice(0, 8) + id.slice(9, 13), 16);
  return [0, -DAY_MS, DAY_MS].map((shift) => new Date(started + shift).toISOString().slice(0, 10).replaceAll("-", "/"));
}
