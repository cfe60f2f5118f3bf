/** A checkpoint's metadata and calls, from the store. */
import {
  type CallEntry,
  FORMAT_VERSION,
  type Metadata,
  type SessionEntry,
  taskFolder,
} from "../../adapters/checkpoints/format.ts";
import { refusalsIn } from "../../adapters/store/budget.ts";
import { selectCalls, type StoredCall } from "../../adapters/store/calls.ts";
import { committedFiles } from "../../adapters/store/changes.ts";
import { type CheckpointRow, type Part, partsOf, previousCheckpoint } from "../../adapters/store/checkpoints.ts";
import { commitsOf } from "../../adapters/store/commits.ts";
import { type Session, sessionByRef } from "../../adapters/store/sessions.ts";
import type { Store } from "../../adapters/store/store.ts";
import { hasKnownUsage } from "../../adapters/store/sums.ts";
import { promptsOf } from "../../adapters/store/turns.ts";
import { reported, sumUsage, type Usage, usageOfCall } from "../../machines/usage.ts";
import { sortedFiles, taskOf } from "../tasks.ts";

/** A session's or a task's share of a checkpoint. */
export interface Share extends Omit<Part, "session"> {
  session: Session;
  folder: string;
  calls: StoredCall[];
  files: { path: string; turn: number }[];
}

export interface Description {
  metadata: Metadata;
  calls: CallEntry[];
  shares: Share[];
}

/** Describes a checkpoint with its prompts and descriptions as they are, not yet redacted. */
export function describeCheckpoint(store: Store, { id, at, branch, revision }: CheckpointRow): Description {
  const families = [...Map.groupBy(sharesOf(store, id), ({ session }) => session.root).values()];
  const sessions = families.map((family, index) => {
    family.find(({ session }) => session.parent === null)!.folder = String(index);
    return describeFamily(store, id, family);
  });
  const shares = families.flat();
  const metadata: Metadata = {
    format_version: FORMAT_VERSION,
    checkpoint_id: id,
    revision: revision + 1,
    created_at: new Date(at).toISOString(),
    branch,
    commits: commitsOf(store, id),
    text: "included",
    files_touched: filesOf(shares),
    token_usage: usageOf(shares.flatMap(({ calls }) => calls), () => sessions.some(({ token_usage }) => token_usage)),
    sessions,
  };
  const calls = shares.flatMap(({ session, calls }) =>
    calls.map(({ key, agent, model, at, tokens, estimated, apiCalls, cost }) => (
      { key, agent, owner: session.id, model, at, tokens, estimated, apiCalls, cost }
    ))
  );
  return { metadata, calls: calls.sort((a, b) => a.at - b.at), shares };
}

/** Every part of the checkpoint, with the ancestors of each so that no task lacks its parent. */
function sharesOf(store: Store, id: string): Share[] {
  const parts = new Map(partsOf(store, id).map((part) => [part.session, part]));
  const shares: Share[] = [];
  for (const [ref, part] of parts) {
    const session = sessionByRef(store, ref);
    if (!session) continue;
    const { parent } = session;
    if (parent !== null && !parts.has(parent)) parts.set(parent, { session: parent, turn: null, transcript: null });
    const calls = selectCalls(store, "session = ? AND checkpoint = ?", ref, id);
    shares.push({ ...part, session, folder: taskFolder(session.id), calls, files: committedFiles(store, ref, id) });
  }
  return shares.sort((a, b) => a.session.ref - b.session.ref);
}

function describeFamily(store: Store, id: string, family: Share[]): SessionEntry {
  const root = family.find(({ session }) => session.parent === null)!;
  const { ref } = root.session;
  const turns = family.flatMap(({ calls, files }) => [...calls, ...files].map(({ turn }) => turn));
  const idOf = (ref: number | null) => family.find(({ session }) => session.ref === ref)!.session.id;
  const asked = [...new Set([...turns, root.turn])].filter((turn) => turn !== null).sort((a, b) => a - b)
    .flatMap((turn) => promptsOf(store, ref, [turn]).map((prompt) => ({ turn, prompt })));
  const promptIndexes = new Map(asked.map(({ turn }, index) => [turn, index]));
  return {
    session_id: root.session.id,
    agent: root.session.agent,
    prompts: asked.map(({ prompt }) => prompt),
    files_touched: filesOf(family),
    changes: family.flatMap(({ session, files }) =>
      files.map(({ path, turn }) => ({ path, owner: session.id, prompt: promptIndexes.get(turn) ?? null }))
    ),
    token_usage: usageOf(root.calls, () => hasKnownUsage(store, ref)),
    previous_checkpoint: previousCheckpoint(store, ref, id),
    folder: root.folder,
    tasks: family.filter((share) => share !== root).map((share) => ({
      ...taskOf(share.session, idOf(share.session.parent), filesOf([share]), usageOf(share.calls, () => false)),
      folder: share.folder,
    })),
    refusals: family.flatMap(({ session }) =>
      refusalsIn(store, session.ref, id).map(({ at, reason }) => ({
        at: new Date(at).toISOString(),
        owner: session.id,
        reason,
      }))
    ).sort((a, b) => Date.parse(a.at) - Date.parse(b.at)),
  };
}

function filesOf(shares: Share[]): string[] {
  return sortedFiles(shares.map(({ files }) => files.map(({ path }) => path)));
}

/** Having no calls is a known zero only where the agent is known to report them. */
function usageOf(calls: StoredCall[], reportsUsage: () => boolean): Usage | null {
  const sum = sumUsage(calls.map((call) => usageOfCall(call, call.cost)));
  return calls.length === 0 && reportsUsage() ? sum : reported(sum);
}
