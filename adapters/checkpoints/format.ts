/** The files of a checkpoint's tree. Checkpoints can be fetched, so reading one checks everything. */
import * as z from "zod/mini";
import { Failure } from "../failure.ts";
import { parseJson } from "../json-text.ts";

export const FORMAT_VERSION = 1;

export const CHECKPOINT_ID = /^[0-9A-HJKMNP-TV-Z]{26}$/;

function schemas() {
  const count = z.int().check(z.gte(0));
  const dollars = z.nullable(z.number().check(z.gte(0)));
  const text = z.nullable(z.string());
  const id = z.string().check(z.regex(CHECKPOINT_ID));
  const folder = z.string().check(z.regex(/^(\d{1,9}|tasks\/[\w%@:-][\w%@:.-]{0,4000})$/));
  const usage = z.nullable(z.object({
    input_tokens: count,
    cache_read_tokens: count,
    cache_creation_tokens: count,
    output_tokens: count,
    api_call_count: z.nullable(count),
    unknown_calls: count,
    cost_usd: dollars,
    unpriced_calls: count,
    estimated: z.boolean(),
  }));
  const task = z.object({
    task_id: z.string(),
    parent_id: z.string(),
    subagent_type: text,
    task_description: text,
    state: z.enum(["running", "finished", "lost"]),
    files_touched: z.array(z.string()),
    token_usage: usage,
    folder,
  });
  const session = z.object({
    session_id: z.string(),
    agent: z.string(),
    prompts: z.array(z.string()),
    files_touched: z.array(z.string()),
    token_usage: usage,
    /** The checkpoint that holds the transcript lines before this one's. */
    previous_checkpoint: z.nullable(id),
    folder,
    tasks: z.array(task),
    /** Who changed each file, a session or a task, and the index in `prompts` of the last turn that did. */
    changes: z.optional(z.array(z.object({ path: z.string(), owner: z.string(), prompt: z.nullable(count) }))),
    refusals: z.array(z.object({ at: z.string(), owner: z.string(), reason: z.string() })),
  });
  const metadata = z.object({
    format_version: z.literal(FORMAT_VERSION),
    checkpoint_id: id,
    /** Rises each time the clone that recorded the checkpoint writes it again. */
    revision: count,
    created_at: z.string().check(z.refine((time) => !Number.isNaN(Date.parse(time)))),
    branch: text,
    commits: z.array(z.string().check(z.regex(/^[0-9a-f]{40,64}$/))),
    /** Whether prompts, descriptions and transcripts are there, and if not why. */
    text: z.enum(["included", "metadata_only", "withheld", "pruned"]),
    files_touched: z.array(z.string()),
    token_usage: usage,
    sessions: z.array(session),
  });
  const call = z.object({
    key: z.string(),
    agent: z.string(),
    /** The id of the session or task that made it. */
    owner: z.string(),
    model: text,
    at: z.number().check(z.refine((time) => !Number.isNaN(new Date(time).getTime()))),
    tokens: z.nullable(
      z.object({ input: count, cacheRead: count, cacheWrite: count, cacheWrite1h: count, output: count }),
    ),
    estimated: z.boolean(),
    apiCalls: z.nullable(count),
    cost: dollars,
  });
  return { metadata, call };
}

type Schemas = ReturnType<typeof schemas>;

/** `metadata.json`. Each session's and task's own file repeats its entry here. */
export type Metadata = z.infer<Schemas["metadata"]>;
export type SessionEntry = Metadata["sessions"][number];

/** A line of `calls.jsonl`. */
export type CallEntry = z.infer<Schemas["call"]>;

let built: Schemas | undefined;

/** Where checkpoints' refs are, in the archive and on a remote. */
export const REF_FOLDER = "refs/turnbook/checkpoints";

/** The ref that holds a checkpoint. */
export function refOf(id: string): string {
  return `${REF_FOLDER}/${id.slice(-2)}/${id}`;
}

/** A task's folder in the tree. An id may hold anything, even a newline. */
export function taskFolder(id: string): string {
  const escape = (text: string) => Buffer.from(text).toString("hex").replace(/../g, "%$&");
  return `tasks/${id.replace(/^\.|[^\w@:.-]/gu, escape)}`;
}

/** Where a session's or a task's transcript is in the tree. */
export function transcriptPath({ folder }: { folder: string }): string {
  return `${folder}/transcript.jsonl`;
}

/** Whether the text of a `metadata.json` is from a newer version. */
export function isNewer(text: string): boolean {
  const { data } = z.object({ format_version: z.number() }).safeParse(parseJson(text));
  return (data?.format_version ?? 0) > FORMAT_VERSION;
}

export function parseMetadata(id: string, text: string): Metadata {
  const json = parseJson(text);
  const result = (built ??= schemas()).metadata.safeParse(json);
  if (result.success && result.data.checkpoint_id === id) return result.data;
  if (isNewer(text)) {
    throw new Failure(`checkpoint ${id} is from a newer version of Turnbook; upgrade to read it`);
  }
  throw new Failure(
    `checkpoint ${id} is damaged: metadata.json has no valid ${
      result.error?.issues[0]?.path.join(".") || "checkpoint_id"
    }`,
  );
}

export function parseCalls(id: string, text: string): CallEntry[] {
  return text.split("\n").filter(Boolean).map((line, index) => {
    const { data } = (built ??= schemas()).call.safeParse(parseJson(line));
    if (!data) throw new Failure(`checkpoint ${id} is damaged: line ${index + 1} of calls.jsonl is not a call`);
    return data;
  });
}
