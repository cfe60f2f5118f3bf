import { expect, test } from "bun:test";
import { findRepository } from "../../adapters/git/repository.ts";
import { storePaths } from "../../adapters/store/paths.ts";
import { allCheckpointIds, checkpointTranscripts } from "../../recorder/reports/explain.ts";
import { ClaudeSession } from "../support/claude-session.ts";
import { Sandbox } from "../support/sandbox.ts";

const HEX = "a1b2c3d4e5f6";
const ULID = "01JABCDEFGHJKMNPQRSTVWXYZ0";
const REMOTE_BRANCH = "refs/remotes/origin/entire/checkpoints/v1";

const usage = (input, output, more = {}) => ({
  input_tokens: input,
  output_tokens: output,
  api_call_count: 1,
  ...more,
});

/** Writes a checkpoint where Entire would. */
function plant(box, id, files, ref = id === ULID ? `refs/entire/checkpoints/Z0/${id}` : REMOTE_BRANCH) {
  const folder = id === ULID ? "" : `${id.slice(0, 2)}/${id.slice(2)}/`;
  const entries = Object.entries(files).map(([path, content]) => {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    return `M 100644 inline ${folder}${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
  });
  const input = `commit ${ref}\ncommitter E <e@example.com> 1 +0000\ndata 0\n${entries.join("")}\n`;
  box.git(["fast-import", "--quiet", "--force"], { input });
}

function checkpoint(session = {}, prefix = "") {
  return {
    "metadata.json": {
      files_touched: null,
      sessions: [0, 2].map((n) => ({ metadata: `${prefix}/${n}/metadata.json` })),
    },
    "0/metadata.json": {
      session_id: "first",
      agent: "Claude Code",
      model: "claude-opus-5-6",
      created_at: "2026-03-01T10:00:00Z",
      files_touched: ["a.txt"],
      token_usage: usage(100, 10, { subagent_tokens: usage(50, 5, { subagent_tokens: usage(20, 2) }) }),
      checkpoint_transcript_start: 1,
      ...session,
    },
    "0/prompt.txt": "Add a\n---\nline\n\n---\n\nAnd another\n",
    "0/full.jsonl": '{"n":0}\n{"n":1}',
    "0/full.jsonl.001": '{"n":2}\n',
    "2/metadata.json": { session_id: "second", agent: "Agent", transcript_lines_at_start: 1 },
    "2/full.jsonl": '{\n"messages": [{"n":0}, {"n":1}]\n}',
    "tasks/toolu_1/task.json": { agent_id: "child", task_description: "Look", token_usage: usage(50, 5) },
  };
}

test.each([
  [HEX, "/a1/b2c3d4e5f6", []],
  [ULID, "", []],
  [ULID, "", ["--object-format=sha256"]],
])("checkpoint %s is explained in a clone that was never enabled", (id, prefix, init) => {
  const box = new Sandbox({ agents: [], init });
  plant(box, id, checkpoint({}, prefix));
  box.commit(`Work\n\nEntire-Checkpoint: ${id}`);
  const refs = box.git(["for-each-ref"]);
  for (const target of ["HEAD", id]) {
    expect(box.explain(target)).toMatchObject([{
      checkpoint_id: id,
      recorded_by: "entire",
      files_touched: ["a.txt"],
      token_usage: { input_tokens: 170, output_tokens: 17, api_call_count: 3, estimated: true },
      sessions: [
        {
          agent: "claude-code",
          prompts: ["Add a\n---\nline", "And another"],
          token_usage: { input_tokens: 100 },
          tasks: [{ task_id: "child", parent_id: "first", token_usage: { input_tokens: 50, cost_usd: null } }],
        },
        { session_id: "second", agent: "unknown", prompts: [], token_usage: null },
      ],
    }]);
  }
  expect(box.git(["for-each-ref"])).toBe(refs);
});

test("a transcript is the checkpoint's own part, across chunks and branches", () => {
  const box = new Sandbox({ agents: [] });
  plant(box, HEX, checkpoint());
  plant(box, "ffffffffffff", checkpoint(), "refs/heads/entire/checkpoints/v1");
  plant(box, ULID, checkpoint());
  const repository = findRepository(box.repo);
  const records = { repository, paths: storePaths(repository.commonDir) };
  expect(allCheckpointIds(records).sort()).toEqual([ULID, HEX, "ffffffffffff"]);
  expect(checkpointTranscripts(records, [HEX]).get(HEX)).toEqual([
    { agent: "claude-code", session_id: "first", task_id: null, lines: ['{"n":1}', '{"n":2}'] },
    { agent: "gemini-cli", session_id: "second", task_id: null, lines: ['{"n":1}'] },
  ]);
});

test("a session that both tools recorded counts once", () => {
  const box = new Sandbox();
  const session = new ClaudeSession(box).turn("Add a", "a.txt");
  plant(box, HEX, checkpoint({ session_id: session.id }));
  plant(box, ULID, { ...checkpoint({ session_id: session.id }), "2/metadata.json": { session_id: session.id } });
  box.commit(`Work\n\nEntire-Checkpoint: ${HEX}\nEntire-Checkpoint: ${ULID}`);
  expect(box.explain().map((it) => [it.recorded_by, it.token_usage.input_tokens]))
    .toEqual([["turnbook", 300], ["entire", 0]]);
});

test("a checkpoint that was never pushed is named as missing", () => {
  const box = new Sandbox({ agents: [] });
  box.commit(`Work\n\nEntire-Checkpoint: ${HEX}`);
  expect(box.json(["explain"]))
    .toMatchObject({ checkpoints: [], missing_checkpoints: [HEX], reason: expect.stringContaining("never pushed") });
});

test("nonsense in a checkpoint reads as absent, and its text cannot drive the terminal", () => {
  const box = new Sandbox({ agents: [] });
  plant(box, HEX, {
    "metadata.json": {
      files_touched: 7,
      token_usage: usage(-5, 9),
      sessions: [null, { metadata: "/../../README.md\nHEAD:README.md" }, { metadata: "/1/metadata.json" }],
    },
    "1/metadata.json": "{ broken",
    "1/prompt.txt": "\x1b[2JHello",
    "tasks": "not a folder",
  });
  box.commit(`Work\n\nEntire-Checkpoint: ${HEX}`);
  expect(box.explain()).toMatchObject([{ token_usage: { input_tokens: 0, output_tokens: 9 }, sessions: [{}] }]);
  expect(box.turnbook(["explain"])).toContain("Hello");
  expect(box.turnbook(["explain"])).not.toContain("\x1b");
});
