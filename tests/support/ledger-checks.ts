/** What must hold of a repository's records after any fault. */
import { expect } from "bun:test";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

export function databaseOf(sandbox) {
  return join(sandbox.repo, ".git/turnbook/ledger.db");
}

/** The lines of every checkpoint's files that match a pattern of paths. */
export function archivedLines(sandbox, pattern) {
  const refs = sandbox.archive(["for-each-ref", "--format=%(refname)"]).split("\n").filter(Boolean);
  if (refs.length === 0) return [];
  const args = ["--git-dir", ".git/turnbook.git", "grep", "-h", "", ...refs, "--", pattern];
  return sandbox.run("git", args).stdout.split("\n").filter(Boolean);
}

/** No call or transcript line is in two checkpoints, every trailer resolves, and git and SQLite find nothing wrong. */
export function expectSound(sandbox) {
  const repeats = (items) => [...Map.groupBy(items, (item) => item)].filter(([, all]) => all.length > 1);
  expect(repeats(archivedLines(sandbox, "calls.jsonl").map((line) => JSON.parse(line).key))).toEqual([]);
  expect(repeats(archivedLines(sandbox, "*/transcript.jsonl"))).toEqual([]);

  const trailers = sandbox.git(["log", "--all", "--format=%(trailers:key=Turnbook-Checkpoint,valueonly)"]);
  const refs = sandbox.archive(["for-each-ref", "--format=%(refname)"]);
  expect(trailers.split("\n").filter((id) => id && !refs.includes(id))).toEqual([]);

  sandbox.git(["fsck", "--strict"]);
  sandbox.archive(["fsck", "--strict"]);
  const database = new DatabaseSync(databaseOf(sandbox));
  expect(database.prepare("PRAGMA integrity_check").get().integrity_check).toBe("ok");
  expectSumsOfCalls(database);
  database.close();
}

/** The sums that the store keeps are those of its calls. */
function expectSumsOfCalls(database) {
  const rows = (sql) => database.prepare(sql).all().map(Object.values);
  expect(rows("SELECT * FROM sums WHERE calls != 0 OR input + cacheRead + cacheWrite + output + cost != 0")).toEqual(
    rows(`SELECT session, ifnull(turn, 0), count(*), count(input), count(cost), total(estimated), count(apiCalls),
      total(apiCalls), total(input), total(cacheRead), total(cacheWrite) + total(cacheWrite1h), total(output),
      total(round(cost * 1e10)) FROM calls WHERE session NOT NULL GROUP BY 1, 2 ORDER BY 1, 2`),
  );
}
