/** Sessions as a file can hold them: whole, and redacted. */
import { basename } from "node:path";
import type { Message } from "../../adapters/agents/agent.ts";
import { findRepository } from "../../adapters/git/repository.ts";
import { EMPTY_VIEW, type Snapshot, type View } from "../../adapters/inspector/view.ts";
import type { ScriptResult } from "../../adapters/replay/result.ts";
import type { Scratch } from "../../adapters/replay/scratch.ts";
import { rootsByActivity } from "../../adapters/store/inspection.ts";
import { sessionByRef } from "../../adapters/store/sessions.ts";
import { Recorder } from "../recorder.ts";
import { type Records, requireRecorder } from "../records.ts";
import { keptTranscripts } from "../reports/kept-transcripts.ts";
import { type Redaction, redactionFor } from "./redaction.ts";
import { messagesOf, shortened } from "./transcript-reader.ts";
import { ViewReader } from "./view-reader.ts";

/** One session and nothing of any other: for null, the most recently active. Throws unless it can be redacted. */
export async function sessionSnapshot(records: Records, session: number | null): Promise<Snapshot> {
  requireRecorder(records);
  const view = await new ViewReader(session).read(records);
  const sessions = view.sessions.filter(({ ref }) => ref === view.heading.shown);
  const alone = { ...view, sessions, heading: { ...view.heading, unlisted: 0 } };
  return await withTranscripts(records, [alone], redactionFor([records.repository]));
}

/** Every session that a script left in its first repository, with the script's failure if it had one. */
export async function scriptSnapshot(scratch: Scratch, { script, failure }: ScriptResult): Promise<Snapshot> {
  const repository = findRepository(scratch.repo);
  // A script that is run inside a repository may quote what that repository's patterns hide.
  const redact = redactionFor([repository, findRepository(process.cwd())].filter((one) => one !== null));
  // Catching up needs the script's own clock and HOME, so the script's Turnbook does it.
  const { status, stderr } = repository ? await scratch.turnbook(["sessions"]) : { status: 1, stderr: "" };
  const problems = [failure && `${failure.file}:${failure.line}: ${failure.message}`, stderr.trim()];
  const heading = { name: basename(script), problem: problems.filter(Boolean).join("\n") || null };
  const titled = (view: View): View => ({ ...view, heading: { ...view.heading, ...heading } });
  if (!repository || status !== 0) return { views: await redact.values([titled(EMPTY_VIEW)]), transcripts: {} };

  const recorder = new Recorder(repository, 0);
  try {
    const records = { repository, paths: recorder.paths, recorder, problem: null };
    const roots = rootsByActivity(recorder.store);
    const views: View[] = [];
    for (const root of roots.length > 0 ? roots : [null]) views.push(titled(await new ViewReader(root).read(records)));
    return await withTranscripts(records, views, redact);
  } finally {
    recorder.store.close();
  }
}

async function withTranscripts(records: Records, views: View[], redact: Redaction): Promise<Snapshot> {
  const { store } = requireRecorder(records);
  const refs = views.flatMap(({ lanes }) => lanes.map(({ ref }) => ref));
  const kept = keptTranscripts(records, refs);
  // First as JSON, where a field's name can give its value away; then as messages, which adapters may have joined.
  const lines = await redact.lines(refs.map((ref) => kept.get(ref)!.join("\n")));
  const conversations: Message[][] = await redact.values(
    await Promise.all(refs.map((ref, index) => messagesOf(sessionByRef(store, ref), lines[index]!.split("\n")))),
  );
  return {
    views: await redact.values(views),
    // Cut only now: half of a secret would not be recognised.
    transcripts: Object.fromEntries(refs.map((ref, index) => [ref, conversations[index]!.map(shortened)])),
  };
}
