/** Fills a project with old sessions and checkpoints, through the recorder's own code but without a process for each. */
import { randomBytes, randomUUID } from "node:crypto";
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
import type { Project } from "./project.ts";

const CALLS_PER_SESSION = 10;

export async function addHistory(
  project: Project,
  { sessions, checkpoints }: { sessions: number; checkpoints: number },
): Promise<void> {
  process.env.HOME = project.home;
  const recorder = new Recorder(findRepository(project.cwd)!, 1000);
  await recorder.load(["claude-code"]);
  const { store } = recorder;
  store.transaction(() => {
    for (let number = 0; number < sessions; number++) {
      const at = recorder.now = Date.now() - (sessions - number) * 3_600_000;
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
      const plan = { checkpoint: ulid(at), reason: null, sessions: [session.ref], held: [], carried: [] };
      if (number < checkpoints) claimForCommit(recorder, plan, randomBytes(20).toString("hex"), "main");
    }
  });
  await writeStaleCheckpoints(recorder);
  store.close();
}
