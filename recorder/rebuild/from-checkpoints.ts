/** What a rebuild takes from checkpoints: each session's share of them, and the sessions whose logs are gone. */
import { type AgentName, isAgentName } from "../../adapters/agents/list.ts";
import { readArchive } from "../../adapters/checkpoints/archive.ts";
import type { Copy } from "../../adapters/checkpoints/copies.ts";
import { type SessionEntry, transcriptPath } from "../../adapters/checkpoints/format.ts";
import { noteTouched } from "../../adapters/store/changes.ts";
import { addPart, markAmended, saveTranscriptBlob } from "../../adapters/store/checkpoints.ts";
import { movedThreads } from "../../adapters/store/rebuild-notes.ts";
import { assignCall, taskStartingWith } from "../../adapters/store/rebuilding.ts";
import { findSession, type Session, sessionByRef, updateSession } from "../../adapters/store/sessions.ts";
import { transcriptsOf } from "../../adapters/store/transcripts.ts";
import { turnsOf } from "../../adapters/store/turns.ts";
import { applyFact } from "../facts.ts";
import type { Recorder } from "../recorder.ts";
import { sessionFor } from "../transcripts.ts";
import type { OwnThreads } from "./from-logs.ts";

/** Gives this repository's sessions their calls, files and checkpoints. Returns the tasks that were last seen as lost. */
export function restoreShares(recorder: Recorder, copies: Copy[], own: OwnThreads): Set<number> {
  const { store, paths } = recorder;
  const moved = new Set(movedThreads(paths).map(({ agent, id }) => `${agent} ${id}`));
  const isOwn = (agent: AgentName, id: string) =>
    own.get(agent)!.has(id) || moved.has(`${agent} ${id}`) || !!findSession(store, agent, id);
  const lost = new Set<number>();
  for (const { metadata, entries, transcripts } of copies) {
    const { checkpoint_id: id, created_at, branch } = metadata;
    const owners = new Map<string, number>();
    for (const entry of metadata.sessions) {
      const { agent, session_id } = entry;
      if (!isAgentName(agent) || !isOwn(agent, session_id)) continue;
      const root = restoreRoot(recorder, agent, entry, Date.parse(created_at));
      if (!root) continue;
      updateSession(store, root, { branch: branch ?? undefined });
      const blobOf = (folder: { folder: string }) => {
        const transcript = transcripts.get(transcriptPath(folder));
        return transcript && "blob" in transcript ? transcript.blob : null;
      };
      const share = ({ ref, id: owner }: Session, folder: { folder: string }, files: string[]) => {
        owners.set(`${agent} ${owner}`, ref);
        addPart(store, id, ref);
        saveTranscriptBlob(store, id, ref, blobOf(folder));
        for (const path of files) noteTouched(store, ref, { worktree: "", path });
      };
      share(root, entry, entry.files_touched);
      for (const task of entry.tasks) {
        recogniseTask(recorder, root, task, blobOf(task));
        const origin = {
          parent: { id: task.parent_id, transcript: null },
          type: task.subagent_type,
          description: task.task_description,
        };
        const member = sessionFor(recorder, agent, { id: task.task_id, transcript: null }, origin);
        if (!member) continue;
        share(member, task, task.files_touched);
        if (task.state === "lost") lost.add(member.ref);
        else lost.delete(member.ref);
      }
    }
    for (const call of entries) assignCall(store, call, owners.get(`${call.agent} ${call.owner}`) ?? null);
    markAmended(store, id);
  }
  return lost;
}

/** The session, with a turn for each of the checkpoint's prompts where it has no log. */
function restoreRoot(recorder: Recorder, agent: AgentName, entry: SessionEntry, at: number): Session | null {
  const { store } = recorder;
  const root = sessionFor(recorder, agent, { id: entry.session_id, transcript: null });
  if (!root || transcriptsOf(store, root.ref).length > 0) return root;
  // A turn that made several commits is in each of their checkpoints.
  const goesOn = turnsOf(store, root.ref).at(-1)?.prompt === entry.prompts[0];
  for (const text of entry.prompts.slice(goesOn ? 1 : 0)) {
    applyFact(recorder, root, { kind: "prompt", key: null, text, at }, { turn: null });
    applyFact(recorder, root, { kind: "stop", live: "nothing" }, { turn: null });
  }
  return root;
}

/** Some agents file a subagent's log under another id than the one that their hooks gave it. Its first line tells. */
function recogniseTask(
  { store, paths }: Recorder,
  root: Session,
  task: SessionEntry["tasks"][number],
  blob: string | null,
): void {
  if (!blob || findSession(store, root.agent, task.task_id) || transcriptsOf(store, root.ref).length === 0) return;
  const [line] = readArchive(paths, [blob])[0]!.toString().split("\n", 1);
  const ref = taskStartingWith(store, root.ref, `${line}\n`);
  if (ref === undefined) return;
  const member = sessionByRef(store, ref);
  const parent = findSession(store, root.agent, task.parent_id) ?? root;
  updateSession(store, member, { id: task.task_id, alias: member.id, parent: parent.ref });
}
