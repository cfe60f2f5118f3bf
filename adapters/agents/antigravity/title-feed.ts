/** The title feed: one file of token counts per conversation, in the user's cache. */
import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { now } from "../../clock.ts";
import { cacheFolder } from "../../user-folders.ts";
import { lastLines } from "../file-ends.ts";
import { isConversationId } from "./brain.ts";
import { titleSchema } from "./schemas.ts";

const KEPT_MS = 14 * 24 * 60 * 60_000;

/** Title commands run side by side and can land out of order, so a repeat is looked for in more than the last line. */
const RECENT_BYTES = 512;

/** Where a conversation's snapshots are. */
export function feedFile(id: string): string {
  return join(cacheFolder(), "antigravity-titles", `${encodeURIComponent(id)}.jsonl`);
}

/** Keeps a title payload's token counts, unless they are a repeat. Anything else in it is dropped, as is garbage. */
export function keepSnapshot(input: unknown): void {
  const { data } = titleSchema.safeParse(input);
  if (!data || !isConversationId(data.conversation_id)) return;
  const { total_output_tokens: total = null, current_usage: usage } = data.context_window;
  const call = [
    usage?.input_tokens,
    usage?.cache_read_input_tokens,
    usage?.cache_creation_input_tokens,
    usage?.output_tokens,
  ].map((figure) => figure ?? 0);
  const counts = JSON.stringify({ total, call: call.some(Boolean) ? call : null }).slice(1);

  const file = feedFile(data.conversation_id);
  const recent = lastLines(file, RECENT_BYTES);
  if (recent.some((line) => line.endsWith(counts))) return;
  if (!existsSync(file)) startFeed(dirname(file));
  const afterTornLine = recent.at(-1) ? "\n" : "";
  appendFileSync(file, `${afterTornLine}{"at":${now()},${counts}\n`, { mode: 0o600 });
}

/** Old conversations go when a new one starts, at most once a day. */
function startFeed(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stamp = join(folder, `.pruned-${new Date(now()).toISOString().slice(0, 10)}`);
  if (existsSync(stamp)) return;
  appendFileSync(stamp, "");
  for (const name of readdirSync(folder)) {
    const file = join(folder, name);
    const stat = statSync(file, { throwIfNoEntry: false });
    if (stat?.isFile() && now() - stat.mtimeMs > KEPT_MS) rmSync(file, { force: true });
  }
}
