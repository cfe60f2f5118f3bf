/** Fills a project with old sessions and checkpoints, through the recorder's own code but without a process for each. */
import { randomUUID } from "node:crypto";
import { ulid } from "ulid";
import { findRepository } from "../adapters/git/repository.ts";
import { noteTouched } from "../adapters/store/changes.ts";
import { insertSession, updateSession } from "../adapters/store/sessions.ts";
import { addText } from "../adapters/store/transcripts.ts";
import { writeStaleCheckpoints } from "../recorder/checkpoints/write.ts";
import { claimForCommit } from "../recorder/commits/claim.ts";
import { recordCall } from "../recorder/ledger.ts";
import { send } from "../recorder/lifecycle.ts";
import { Recorder } from "../recorder/recorder.ts";
import { applyPrompt } from "../recorder/turn-facts.ts";
import { run } from "./measure.ts";
import type { Project } from "./project.ts";

const CALLS_PER_SESSION = 10;
const FILES = 300;
const FILES_PER_COMMIT = 3;
const LINES_PER_FILE = 200;
const LINES_PER_CHANGE = 10;

/** Adds ended sessions, the first of which have a commit and a checkpoint each. */
export async function addHistory(
  project: Project,
  { sessions, checkpoints }: { sessions: number; checkpoints: number },
): Promise<void> {
  const timeOf = (number: number) => Date.now() - (sessions - number) * 3_600_000;
  const ids = Array.from({ length: checkpoints }, (_, number) => ulid(timeOf(number)));
  const commits = addCommits(project, ids);
  process.env.HOME = project.home;
  const recorder = new Recorder(findRepository(project.cwd)!, 1000);
  await recorder.load(["claude-code"]);
  const { store } = recorder;
  store.transaction(() => {
    for (let number = 0; number < sessions; number++) {
      const at = recorder.now = timeOf(number);
      const session = insertSession(store, "claude-code", randomUUID(), at);
      applyPrompt(recorder, session, { kind: "prompt", key: randomUUID(), text: `Work on part ${number}` }, "hook");
      for (let call = 0; call < CALLS_PER_SESSION; call++) {
        const tokens = { input: 12, cacheRead: 56_000, cacheWrite: 780, cacheWrite1h: 0, output: 340 };
        recordCall(recorder, session, 1, {
          kind: "call",
          call: { key: randomUUID(), model: "claude-opus-5-6", at, tokens, estimated: false, apiCalls: 1 },
        });
      }
      addText(
        store,
        session.ref,
        1,
        null,
        `${JSON.stringify({ type: "user", message: { content: `Work on part ${number}` } })}\n`,
      );
      noteTouched(store, session.ref, { worktree: "", path: `src/part${number}.ts` });
      send(recorder, session.ref, { type: "end", at, subagentsSurvive: false });
      updateSession(store, session, { watched: 0 });
      const plan = { checkpoint: ids[number]!, reason: null, sessions: [session.ref], held: [], carried: [] };
      if (number < checkpoints) claimForCommit(recorder, plan, commits[number]!, "main");
    }
  });
  await writeStaleCheckpoints(recorder);
  store.close();
}

/** Adds a commit for each checkpoint, in one run of git, and gives their ids. */
export function addCommits(project: Project, checkpoints: string[]): string[] {
  const data = (text: string) => `data ${text.length}\n${text}\n`;
  const line = (at: number, version: number) => `export const value${at} = compute(${at}, ${version});\n`;
  const files = Array.from({ length: FILES }, () => Array.from({ length: LINES_PER_FILE }, (_, at) => line(at, 0)));
  const stream = checkpoints.map((id, number) => {
    const changes = Array.from({ length: FILES_PER_COMMIT }, (_, offset) => {
      const file = (number * FILES_PER_COMMIT + offset) % FILES;
      const start = number * 7 % (LINES_PER_FILE - LINES_PER_CHANGE);
      for (let at = start; at < start + LINES_PER_CHANGE; at++) files[file]![at] = line(at, number);
      return `M 100644 inline src/area${file % 20}/part${file}.ts\n${data(files[file]!.join(""))}`;
    });
    return `commit refs/heads/main\ncommitter Bench <bench@example.com> ${1_700_000_000 + number} +0000\n` +
      data(`Change part ${number}\n\nTurnbook-Checkpoint: ${id}\n`) +
      (number === 0 ? "from refs/heads/main^0\n" : "") + changes.join("");
  });
  run(["git", "fast-import", "--quiet"], project, stream.join(""));
  project.git("reset", "-q", "--hard");
  return project.git("rev-list", "--reverse", `-${checkpoints.length}`, "HEAD").stdout.trim().split("\n");
}
