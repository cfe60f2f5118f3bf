/** Proves which conversation is whose subagent. No payload says so, and both sides must agree. */
import { closeSync, fstatSync, openSync } from "node:fs";
import * as z from "zod/mini";
import { unlessMissing } from "../../failure.ts";
import { MAX_LINE_BYTES, readBytes } from "../../file-lines.ts";
import { parseJson } from "../../json-text.ts";
import { readText } from "../../text-file.ts";
import type { Agent } from "../agent.ts";
import type { JsonlCursor } from "../jsonl-reader.ts";
import { maybeText } from "../payload.ts";
import { brainOf, conversationIn, isConversationId, linkFile } from "./brain.ts";
import { createdBy, followStep, type OpenCall, sendersOf, type Step, stepSchema } from "./steps.ts";
import type { Role } from "./tools.ts";
import type { Memo } from "./transcript.ts";

export const subagents: NonNullable<Agent["subagents"]> = (thread, cursor) => {
  const brain = brainOf(thread);
  const created = (cursor as JsonlCursor<Memo> | null)?.memo.created ?? [];
  return brain ? created.map((id) => conversationIn(brain, id)) : [];
};

export const origin: NonNullable<Agent["origin"]> = (thread) => {
  const brain = brainOf(thread);
  const first = brain && search(thread.transcript, "head", (steps) => steps[0]);
  if (!brain || !first) return undefined;
  const [sender] = sendersOf(first);
  if (!sender || !isConversationId(sender) || sender === thread.id) return null;

  const parent = conversationIn(brain, sender);
  const role = roleInLinkFile(linkFile(brain, sender, thread.id), thread.id) ??
    search(parent.transcript, "tail", (steps) => roleInSteps(steps, thread.id));
  return role && { parent, type: role.type, description: role.description };
};

function roleInLinkFile(file: string, child: string): Role | undefined {
  const text = readText(file);
  if (text === null) return undefined;
  const link = z.object({
    conversationId: z.literal(child),
    subagentDescriptor: z.nullish(z.object({ typeName: maybeText, role: maybeText })),
  }).safeParse(parseJson(text)).data;
  return link &&
    { type: link.subagentDescriptor?.typeName ?? null, description: link.subagentDescriptor?.role ?? null };
}

function roleInSteps(steps: Step[], child: string): Role | undefined {
  const open: OpenCall[] = [];
  return steps.flatMap((step) => createdBy(step, followStep(step, open))).find(({ id }) => id === child);
}

/** Looks in ever more of a transcript from one end, so that the usual cost does not depend on its length. */
function search<T>(transcript: string, end: "head" | "tail", find: (steps: Step[]) => T | undefined): T | undefined {
  const file = unlessMissing(() => openSync(transcript, "r"));
  if (file === null) return undefined;
  try {
    const { size } = fstatSync(file);
    for (let window = 16 << 10; window <= MAX_LINE_BYTES; window *= 8) {
      const text = readBytes(file, end === "head" ? 0 : Math.max(0, size - window), Math.min(window, size)).toString();
      const lines = end === "head" ? text.trimStart().split("\n", 1) : text.split("\n");
      const found = find(lines.flatMap((line) => stepSchema.safeParse(parseJson(line.trim())).data ?? []));
      if (found !== undefined || window >= size) return found;
    }
  } finally {
    closeSync(file);
  }
}
