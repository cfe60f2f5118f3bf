/** What a rebuild could learn from neither checkpoints nor logs. It is kept outside the store's folder, to outlive it. */
import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod/mini";
import { parseJson } from "../json-text.ts";
import { readText, writeAtomically } from "../text-file.ts";
import type { StorePaths } from "./paths.ts";
import type { Store } from "./store.ts";

const thread = z.object({ agent: z.string(), id: z.string() });
const charge = z.object({ ...thread.shape, usd: z.number().check(z.gte(0)), at: z.number() });

export type NotedThread = z.infer<typeof thread>;
export type NotedCharge = z.infer<typeof charge>;

/** Notes a cost from outside. */
export function noteCharge({ charges }: StorePaths, noted: NotedCharge): void {
  mkdirSync(dirname(charges), { recursive: true });
  append(charges, noted);
}

export function notedCharges({ charges }: StorePaths): NotedCharge[] {
  return entriesOf(charges, charge);
}

/** Notes that a session which has checkpoints in this clone now has its home in another. */
export function noteMoved({ checkpoints, moved }: StorePaths, noted: NotedThread): void {
  if (existsSync(checkpoints)) append(moved, noted);
}

export function movedThreads({ moved }: StorePaths): NotedThread[] {
  return entriesOf(moved, thread);
}

/** Notes the checkpoints that no session of this clone has a share in, though one of the same id may have. */
export function noteForeignCheckpoints(store: Store, { foreign }: StorePaths): void {
  const sql = "SELECT id FROM checkpoints WHERE sealed AND id NOT IN (SELECT checkpoint FROM parts) ORDER BY id";
  const list = store.column<string>(sql).join("\n");
  if (list !== (readText(foreign) ?? "")) writeAtomically(foreign, list);
}

export function foreignCheckpoints({ foreign }: StorePaths): Set<string> {
  return new Set(readText(foreign)?.split("\n"));
}

/** The newline comes first, so that an entry which a full disk cut off does not spoil the next. */
function append(file: string, entry: object): void {
  appendFileSync(file, `\n${JSON.stringify(entry)}`, { mode: 0o600 });
}

function entriesOf<T>(file: string, schema: z.ZodMiniType<T>): T[] {
  return readText(file)?.split("\n").flatMap((line) => schema.safeParse(parseJson(line)).data ?? []) ?? [];
}
