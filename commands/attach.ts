import { readCommit } from "../adapters/git/commits.ts";
import { attach } from "../recorder/commits/attach.ts";
import { openRecords, requireRecorder } from "../recorder/records.ts";
import { resolveSession } from "../recorder/reports/sessions.ts";
import type { JsonOption } from "./options.ts";
import { shortCommit, shortId } from "./output/figures.ts";
import { oneLine, print, printJson } from "./output/terminal.ts";

/** `attach SESSION [REV]` */
export async function run(id: string, revision: string, { json }: JsonOption): Promise<void> {
  const recorder = requireRecorder(await openRecords());
  const session = resolveSession(recorder.store, id);
  const commit = readCommit(recorder.repository, revision);
  const { checkpoint, isNew } = await attach(recorder, session, commit);
  if (json) return printJson({ session_id: session.id, commit: commit.oid, checkpoint_id: checkpoint, created: isNew });
  const link = `${oneLine(shortId(session.id))} ${isNew ? "is now" : "was already"} linked to ${
    shortCommit(commit.oid)
  }`;
  print([`Session ${link} (checkpoint ${checkpoint}).`]);
}
