import type { Store } from "./store.ts";

/** Crockford's base 32. The `ulid` package loads node:crypto, which every linked commit would pay for. */
const DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/** A ULID for a checkpoint or a bookmark. It sorts after all that were made here before, even if the clock has gone back. */
export function nextId(store: Store): string {
  const sql =
    "SELECT max(id) FROM (SELECT max(checkpoint) AS id FROM parts UNION ALL SELECT max(since) FROM bookmarks)";
  const latest = store.column<string | null>(sql)[0];
  const latestAt = [...latest?.slice(0, 10) ?? ""].reduce((time, digit) => time * 32 + DIGITS.indexOf(digit), 0);
  const time = Math.max(Date.now(), latestAt + 1).toString(32).padStart(10, "0");
  const random = Array.from({ length: 16 }, () => Math.floor(Math.random() * 32));
  return [...Array.from(time, (digit) => parseInt(digit, 32)), ...random].map((digit) => DIGITS[digit]).join("");
}
