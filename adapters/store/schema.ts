/** The store's tables. */

/** The columns of a call that its session's sums depend on. */
const SUMMED = "session, turn, estimated, apiCalls, input, cacheRead, cacheWrite, cacheWrite1h, output, cost";

function addend(times: 1 | -1, row: "old" | "new"): string {
  return `INSERT INTO addends VALUES (${times}, ${row}.${SUMMED.replaceAll(", ", `, ${row}.`)});`;
}

/** `MIGRATIONS[n]` takes a store from version n to n + 1. */
export const MIGRATIONS: readonly string[] = [
  `
-- Sessions and their subagents alike. A top-level session is its own root.
CREATE TABLE sessions (
  ref INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL, agent TEXT NOT NULL, parent INTEGER, root INTEGER NOT NULL,
  placed INTEGER NOT NULL DEFAULT 0, type TEXT, description TEXT, spawnKey TEXT,
  state TEXT NOT NULL, context TEXT NOT NULL, process TEXT, cwd TEXT, model TEXT, branch TEXT,
  startedAt INTEGER NOT NULL, lastAt INTEGER NOT NULL, lineCount INTEGER NOT NULL DEFAULT 0,
  watched INTEGER NOT NULL DEFAULT 0,
  reportedCost REAL, reportedSince INTEGER, forkedFrom TEXT, sourceCost REAL,
  alias TEXT, brief INTEGER,
  UNIQUE (id, agent));
CREATE INDEX sessions_by_alias ON sessions (alias, agent) WHERE alias NOT NULL;
CREATE INDEX sessions_unheard ON sessions (agent) WHERE brief NOT NULL AND alias IS NULL AND state NOT IN ('idle', 'ended');
CREATE INDEX sessions_by_root ON sessions (root);
CREATE INDEX sessions_watched ON sessions (watched) WHERE watched = 1;

CREATE TABLE transcripts (
  session INTEGER, path TEXT, cursor TEXT, turn INTEGER, PRIMARY KEY (session, path)) WITHOUT ROWID;

CREATE TABLE turns (
  session INTEGER, number INTEGER, prompt TEXT, digest INTEGER, at INTEGER NOT NULL,
  announced INTEGER NOT NULL DEFAULT 0, logged INTEGER NOT NULL DEFAULT 0,
  checkpoint TEXT, closing INTEGER NOT NULL DEFAULT 0, joined INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (session, number)) WITHOUT ROWID;

-- What was already seen, so that seeing it again changes nothing.
CREATE TABLE marks (session INTEGER, kind TEXT, key TEXT, value, PRIMARY KEY (session, kind, key)) WITHOUT ROWID;

-- The ledger. A call that came with a fetched checkpoint has no session.
CREATE TABLE calls (
  key TEXT, agent TEXT, session INTEGER, turn INTEGER, suspected INTEGER NOT NULL DEFAULT 0,
  model TEXT, branch TEXT, at INTEGER NOT NULL,
  input INTEGER, cacheRead INTEGER, cacheWrite INTEGER, cacheWrite1h INTEGER, output INTEGER,
  estimated INTEGER NOT NULL, apiCalls INTEGER, priced INTEGER NOT NULL DEFAULT 0, cost REAL, checkpoint TEXT,
  PRIMARY KEY (key, agent)) WITHOUT ROWID;
CREATE INDEX calls_by_session ON calls (session, checkpoint, turn);
CREATE INDEX calls_to_price ON calls (priced) WHERE priced = 0;

CREATE TABLE rates (model TEXT PRIMARY KEY, stamp INTEGER NOT NULL, card TEXT) WITHOUT ROWID;

-- Transcript lines that are in no written checkpoint yet.
CREATE TABLE texts (id INTEGER PRIMARY KEY AUTOINCREMENT, session INTEGER NOT NULL, turn INTEGER NOT NULL, checkpoint TEXT, body TEXT NOT NULL);
CREATE INDEX texts_by_session ON texts (session, checkpoint);

CREATE TABLE changes (
  id INTEGER PRIMARY KEY AUTOINCREMENT, session INTEGER NOT NULL, worktree TEXT NOT NULL, path TEXT NOT NULL,
  turn INTEGER NOT NULL, at INTEGER NOT NULL, pending INTEGER NOT NULL, checkpoint TEXT, before BLOB, after BLOB);
CREATE INDEX changes_by_session ON changes (session, path);
CREATE INDEX changes_pending ON changes (worktree, path) WHERE pending = 1;
CREATE INDEX changes_committed ON changes (path) WHERE checkpoint NOT NULL;
CREATE INDEX changes_by_checkpoint ON changes (checkpoint) WHERE checkpoint NOT NULL;

-- How far each worktree's reflog was followed for rewritten commits.
CREATE TABLE trails (worktree TEXT PRIMARY KEY, trail TEXT NOT NULL) WITHOUT ROWID;

-- Shell commands whose changes were not looked for yet, and what was dirty before them.
CREATE TABLE shells (
  session INTEGER, key TEXT, worktree TEXT NOT NULL, turn INTEGER NOT NULL, started REAL NOT NULL, ended REAL,
  background INTEGER NOT NULL, watch TEXT, PRIMARY KEY (session, key)) WITHOUT ROWID;
CREATE TABLE baselines (
  root INTEGER, worktree TEXT, turn INTEGER NOT NULL, at REAL NOT NULL, files TEXT NOT NULL, UNIQUE (root, worktree));

CREATE TABLE reservations (worktree TEXT PRIMARY KEY, plan TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE checkpoints (
  id TEXT PRIMARY KEY, at INTEGER NOT NULL, branch TEXT, stale INTEGER NOT NULL, revision INTEGER NOT NULL DEFAULT 0,
  sealed INTEGER NOT NULL DEFAULT 0, pruned TEXT, published INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
CREATE INDEX checkpoints_stale ON checkpoints (stale) WHERE stale > 0;

-- A remote's commit of a checkpoint and the archive's, where they differ but neither has anything to give the other.
CREATE TABLE reconciled (remote TEXT PRIMARY KEY, local TEXT NOT NULL) WITHOUT ROWID;

-- How far a transcript is already accounted for, though its session was pruned or came from another clone.
CREATE TABLE bookmarks (
  agent TEXT, id TEXT, path TEXT, root TEXT NOT NULL, cursor TEXT, lines TEXT NOT NULL, checkpoint TEXT,
  since TEXT NOT NULL, PRIMARY KEY (id, agent, path));
CREATE INDEX bookmarks_by_root ON bookmarks (root);

-- A session's or a task's share of a checkpoint.
CREATE TABLE parts (
  checkpoint TEXT, session INTEGER, turn INTEGER, transcript TEXT, PRIMARY KEY (checkpoint, session)) WITHOUT ROWID;
CREATE INDEX parts_by_session ON parts (session);

-- Every commit that was looked at: with its checkpoints, or with '' and the reason why it has none.
CREATE TABLE commits (oid TEXT, checkpoint TEXT, reason TEXT, PRIMARY KEY (oid, checkpoint)) WITHOUT ROWID;
CREATE INDEX commits_by_checkpoint ON commits (checkpoint);

-- The budget: delegations that were let through, calls that were refused, and costs that were added from outside.
CREATE TABLE admissions (
  session INTEGER NOT NULL, delivery TEXT, key TEXT, count INTEGER NOT NULL, at INTEGER NOT NULL, after INTEGER NOT NULL,
  failed INTEGER NOT NULL DEFAULT 0, UNIQUE (session, delivery));
CREATE TABLE refusals (
  session INTEGER NOT NULL, delivery TEXT, terms INTEGER NOT NULL, reason TEXT NOT NULL, halt INTEGER NOT NULL,
  stoppedAtCall INTEGER, at INTEGER NOT NULL, turn INTEGER NOT NULL, checkpoint TEXT);
CREATE INDEX refusals_by_session ON refusals (session);
CREATE TABLE charges (session INTEGER NOT NULL, usd REAL NOT NULL, at INTEGER NOT NULL);

-- Sums over each subagent's calls, so that a check does not slow as they grow. Any change to its calls drops its row.
CREATE TABLE sums (session INTEGER PRIMARY KEY, tokens, calls, metered, priced, cost);
CREATE TRIGGER call_added AFTER INSERT ON calls BEGIN DELETE FROM sums WHERE session = new.session; END;
CREATE TRIGGER call_removed AFTER DELETE ON calls BEGIN DELETE FROM sums WHERE session = old.session; END;
CREATE TRIGGER call_changed AFTER UPDATE ON calls
  BEGIN DELETE FROM sums WHERE session IN (old.session, new.session); END;

CREATE TABLE journal (id INTEGER PRIMARY KEY, session INTEGER NOT NULL, at INTEGER NOT NULL, kind TEXT NOT NULL, data TEXT NOT NULL);
CREATE INDEX journal_by_session ON journal (session);
`,
  `
CREATE INDEX calls_by_time ON calls (session, at);
CREATE INDEX turns_closing ON turns (session) WHERE closing;

DROP TRIGGER call_added;
DROP TRIGGER call_removed;
DROP TRIGGER call_changed;
DROP TABLE sums;

-- The ledger summed by session and turn, so that nothing slows as a session's calls grow. Only the triggers add to it.
-- Cost is in whole 1e-10 dollars, so that taking a call out again leaves no remainder.
CREATE TABLE sums (
  session INTEGER, turn INTEGER, calls, metered, priced, estimated, counted, apiCalls REAL,
  input REAL, cacheRead REAL, cacheWrite REAL, output REAL, cost REAL, PRIMARY KEY (session, turn)) WITHOUT ROWID;

-- A row that is put into this view is added to the sums n times, which is 1 or -1.
CREATE VIEW addends AS SELECT 1 AS n, ${SUMMED} FROM calls;
CREATE TRIGGER adding INSTEAD OF INSERT ON addends WHEN new.session NOT NULL BEGIN
  INSERT INTO sums VALUES (new.session, ifnull(new.turn, 0), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0) ON CONFLICT DO NOTHING;
  UPDATE sums SET calls = calls + new.n, metered = metered + new.n * (new.input NOT NULL),
    priced = priced + new.n * (new.cost NOT NULL), estimated = estimated + new.n * new.estimated,
    counted = counted + new.n * (new.apiCalls NOT NULL), apiCalls = apiCalls + new.n * ifnull(new.apiCalls, 0),
    input = input + new.n * ifnull(new.input, 0), cacheRead = cacheRead + new.n * ifnull(new.cacheRead, 0),
    cacheWrite = cacheWrite + new.n * ifnull(new.cacheWrite + new.cacheWrite1h, 0),
    output = output + new.n * ifnull(new.output, 0), cost = cost + new.n * round(ifnull(new.cost, 0) * 1e10)
  WHERE session = new.session AND turn = ifnull(new.turn, 0);
END;
INSERT INTO addends SELECT * FROM addends;

CREATE TRIGGER call_added AFTER INSERT ON calls BEGIN ${addend(1, "new")} END;
CREATE TRIGGER call_removed AFTER DELETE ON calls BEGIN ${addend(-1, "old")} END;
CREATE TRIGGER call_changed AFTER UPDATE OF ${SUMMED} ON calls BEGIN ${addend(1, "new")} ${addend(-1, "old")} END;

-- Past 9e15, as under an absurd price, subtracting is not exact, so the calls are summed again. A change subtracts last.
CREATE TRIGGER inexact AFTER UPDATE OF calls ON sums
WHEN new.calls < old.calls AND max(old.input, old.cacheRead, old.cacheWrite, old.output, old.cost) > 9e15 BEGIN
  UPDATE sums SET (input, cacheRead, cacheWrite, output, cost) = (
    SELECT total(input), total(cacheRead), total(cacheWrite + cacheWrite1h), total(output), total(round(cost * 1e10))
    FROM calls INDEXED BY calls_by_session WHERE session = new.session AND ifnull(turn, 0) = new.turn)
  WHERE session = new.session AND turn = new.turn;
END;
`,
];
