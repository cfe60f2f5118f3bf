/** What the Entire CLI writes. Anyone who can push can write it too, so a field that makes no sense reads as absent. */
import * as z from "zod/mini";
import { parseJson } from "../json-text.ts";

const ID = "[0-9a-f]{12}|[0-9A-HJKMNP-TV-Z]{26}";

/** Either form of Entire's checkpoint ids. */
export const ENTIRE_ID = new RegExp(`^(?:${ID})$`);

/** Input, cache writes, cache reads, output and API calls. */
export type Counts = [number, number, number, number, number];

/** Real subagents nest a few levels deep. */
const MAX_NESTING = 32;

function schemas() {
  const optional = <T>(schema: z.ZodMiniType<T>) => z.catch(z.nullish(schema), null);
  const count = z.catch(z.int().check(z.gte(0), z.lte(1e13)), 0);
  const text = optional(z.string());
  const files = z.catch(z.array(z.string()), []);
  const token_usage = z.optional(z.unknown());
  return {
    usage: z.object({
      input_tokens: count,
      cache_creation_tokens: count,
      cache_read_tokens: count,
      output_tokens: count,
      api_call_count: count,
      subagent_tokens: token_usage,
    }),
    checkpoint: z.object({
      branch: text,
      files_touched: files,
      token_usage,
      sessions: z.catch(z.array(z.catch(z.object({ metadata: text, transcript: text, prompt: text }), {})), []),
    }),
    session: z.object({
      session_id: text,
      agent: text,
      model: text,
      created_at: text,
      files_touched: files,
      token_usage,
      checkpoint_transcript_start: count,
      transcript_lines_at_start: count,
    }),
    task: z.object({
      tool_use_id: text,
      agent_id: text,
      subagent_type: text,
      task_description: text,
      files,
      token_usage,
      completed_at: text,
    }),
    document: z.object({ messages: z.array(z.unknown()) }),
  };
}

type Schemas = ReturnType<typeof schemas>;

/** One of Entire's JSON files, by kind. */
export type EntireFile<Kind extends keyof Schemas> = z.infer<Schemas[Kind]>;

let built: Schemas | undefined;

/** A file's fields, or undefined where it is missing or is not a JSON object. */
export function parseFile<Kind extends keyof Schemas>(
  kind: Kind,
  content: Buffer | string | null | undefined,
): EntireFile<Kind> | undefined {
  return (built ??= schemas())[kind].safeParse(parseJson(content?.toString() ?? "")).data as EntireFile<Kind>;
}

/** The figures of a `token_usage`, then those of each level of subagents in it. Empty where there are none. */
export function usageLevels(usage: unknown): Counts[] {
  const levels: Counts[] = [];
  while (levels.length < MAX_NESTING) {
    const { data } = (built ??= schemas()).usage.safeParse(usage);
    if (!data) break;
    const { input_tokens, cache_creation_tokens, cache_read_tokens, output_tokens, api_call_count } = data;
    levels.push([input_tokens, cache_creation_tokens, cache_read_tokens, output_tokens, api_call_count]);
    usage = data.subagent_tokens;
  }
  return levels;
}

/** Our name for the agent that Entire knows by this display name. */
export function agentName(displayName: string | null | undefined): string {
  const name = displayName?.trim().toLowerCase().replace(/\s+/g, "-") || "agent";
  return name === "agent" ? "unknown" : name === "factory-ai-droid" ? "factory-droid" : name;
}

/** The Entire checkpoints that a commit's message names. */
export function entireCheckpointsIn(message: string): string[] {
  const trailer = new RegExp(`^[ \\t>*-]*Entire-Checkpoint:[ \\t]*(${ID})[ \\t\\r]*$`, "gm");
  return Array.from(message.matchAll(trailer), ([, id]) => id!);
}
