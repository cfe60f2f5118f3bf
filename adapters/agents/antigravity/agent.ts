import type { Agent } from "../agent.ts";
import type { JsonlCursor } from "../jsonl-reader.ts";
import { observe } from "./hooks.ts";
import { origin, subagents } from "./subagents.ts";
import { readSamples } from "./title-calls.ts";
import { type Memo, read } from "./transcript.ts";

/** Antigravity. A call's key is its conversation, step index and creation time. */
export const agent: Agent = {
  observe,
  read,
  readSamples,
  endsWithPrompt: (cursor) => (cursor as JsonlCursor<Memo>).memo.endsWithPrompt,
  subagents,
  origin,
  refusal: (reason) => JSON.stringify({ decision: "deny", reason }),
  reportsSubagentUsage: true,
};
