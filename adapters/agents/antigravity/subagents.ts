/** Proves which conversation is whose subagent. No payload says so, and both sides must agree. */
import { parseJson } from "../../json-text.ts";
import { readText } from "../../text-file.ts";
import type { Agent } from "../agent.ts";
import { firstRow, searchFrom } from "../file-ends.ts";
import type { JsonlCursor } from "../jsonl-reader.ts";
import { brainOf, conversationIn, isConversationId, linkFile } from "./brain.ts";
import { linkSchema, stepSchema } from "./schemas.ts";
import { createdIds, followStep, sendersOf } from "./steps.ts";
import { requestedRoles, type Role } from "./tools.ts";
import type { Memo } from "./transcript.ts";

export const subagents: NonNullable<Agent["subagents"]> = (thread, cursor) => {
  const brain = brainOf(thread);
  const created = (cursor as JsonlCursor<Memo> | null)?.memo.created ?? [];
  return brain ? created.map((id) => conversationIn(brain, id)) : [];
};

export const origin: NonNullable<Agent["origin"]> = (thread) => {
  const brain = brainOf(thread);
  const first = brain && stepSchema.safeParse(firstRow(thread.transcript)).data;
  if (!brain || !first) return undefined;
  const [sender] = sendersOf(first);
  if (!sender || !isConversationId(sender) || sender === thread.id) return null;

  const parent = conversationIn(brain, sender);
  const role = roleInLinkFile(linkFile(brain, sender, thread.id), thread.id) ??
    searchFrom("end", parent.transcript, (lines) => roleInLines(lines, thread.id));
  return role && { parent, type: role.type, description: role.description };
};

function roleInLinkFile(file: string, child: string): Role | undefined {
  const text = readText(file);
  if (text === null) return undefined;
  const link = linkSchema.safeParse(parseJson(text)).data;
  if (link?.conversationId !== child) return undefined;
  return { type: link.subagentDescriptor?.typeName ?? null, description: link.subagentDescriptor?.role ?? null };
}

function roleInLines(lines: string[], child: string): Role | undefined {
  const open: (Role[] | null)[] = [];
  for (const step of lines.flatMap((line) => stepSchema.safeParse(parseJson(line)).data ?? [])) {
    const roles = followStep(step, open, (call) => call.name === "invoke_subagent" ? requestedRoles(call) : null);
    const place = roles ? createdIds(step).indexOf(child) : -1;
    if (place >= 0) return roles![place] ?? { type: null, description: null };
  }
}
