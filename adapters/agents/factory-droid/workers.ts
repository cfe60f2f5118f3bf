/** Workers are sessions of their own, whose first line names the session that called them. */
import type { Agent } from "../agent.ts";
import { firstRow } from "../file-ends.ts";
import { relativeOf } from "./folders.ts";
import { workerStartSchema } from "./schemas.ts";
import type { Position } from "./transcript.ts";

export const subagents: NonNullable<Agent["subagents"]> = ({ transcript }, cursor) =>
  ((cursor as Position | null)?.lines?.memo.workers ?? []).map((id) => ({
    id,
    transcript: relativeOf(transcript, id),
  }));

export const origin: NonNullable<Agent["origin"]> = ({ id, transcript }) => {
  const first = firstRow(transcript);
  if (first === undefined) return undefined;
  const { data } = workerStartSchema.safeParse(first);
  if (!data || data.callingSessionId === id) return null;
  const [, type, description] = data.sessionTitle?.match(/^([^:\n]+):\s*([^]*)$/) ?? [];
  return {
    parent: { id: data.callingSessionId, transcript: relativeOf(transcript, data.callingSessionId) },
    type,
    description: description ?? data.sessionTitle,
    spawnKey: data.callingToolUseId || null,
  };
};
