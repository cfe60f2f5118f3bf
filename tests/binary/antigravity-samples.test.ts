import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Sandbox } from "../support/sandbox.ts";

// Real transcripts that other projects published. They are not ours to ship, so they are read only where they are given.
const SAMPLES = process.env.ANTIGRAVITY_SAMPLES ?? "";
const read = (name) => readFileSync(join(resolve(SAMPLES), name), "utf8");
const hasSamples = SAMPLES !== "" && existsSync(SAMPLES);

function record(transcript) {
  const sandbox = new Sandbox({ agents: ["antigravity"] });
  const transcriptPath = join(
    sandbox.home,
    ".gemini/antigravity-cli/brain/c1/.system_generated/logs/transcript_full.jsonl",
  );
  sandbox.write(transcriptPath, transcript);
  sandbox.hook("antigravity", "Stop", { conversationId: "c1", cwd: sandbox.repo, transcriptPath, fullyIdle: true });
  expect(sandbox.faults()).toEqual([]);
  return sandbox.sessions()[0];
}

test.skipIf(!hasSamples)("published Antigravity transcripts give their listed totals", () => {
  const rows = [...read("SOURCES.md").matchAll(/^\| ([\w.-]+) \| (\d+) \| (\d+) \| (\d+) \| (\d+) \|$/gm)];
  expect(rows.length).toBeGreaterThan(0);
  for (const [, name, ...figures] of rows) {
    const { state, token_usage: usage } = record(read(`transcripts/${name}.jsonl`));
    const got = [usage.api_call_count, usage.input_tokens, usage.cache_read_tokens, usage.output_tokens];
    expect([name, state, ...got]).toEqual([name, "idle", ...figures.map(Number)]);
  }
  expect(record(read("transcripts/1.0-no-tokens-compact.jsonl")).token_usage).toBeNull();
});

test.skipIf(!hasSamples)("six published prompts, three of them without a Stop, are six turns", () => {
  const sandbox = new Sandbox({ agents: ["antigravity"] });
  for (const line of read("hooks/1.5.14-tui-six-prompts.jsonl").trim().split("\n")) {
    const payload = JSON.parse(line.replaceAll("/tmp/agy-lab", sandbox.repo).replaceAll("/home/u", sandbox.home));
    sandbox.hook("antigravity", payload.hookEventName, payload);
  }
  expect(sandbox.sessions()).toMatchObject([{ turn_count: 6, state: "idle" }]);
});
