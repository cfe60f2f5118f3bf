import { decodeTime, ulid } from "ulid";
import type { Store } from "./store.ts";

/** An id for a checkpoint or a bookmark. It sorts after all that were made here before, even if the clock has gone back. */
export function nextId(store: Store): string {
  const sql =
    "SELECT max(id) FROM (SELECT max(checkpoint) AS id FROM parts UNION ALL SELECT max(since) FROM bookmarks)";
  const latest = store.column<string | null>(sql)[0];
  return ulid(Math.max(Date.now(), latest ? decodeTime(latest) + 1 : 0), Math.random);
}
