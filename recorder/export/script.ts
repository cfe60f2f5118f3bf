/** A recorded session as a redacted replay script. */
import { dirname, sep } from "node:path";
import { type AgentEntry, AGENTS } from "../../adapters/agents/list.ts";
import { Failure, messageOf } from "../../adapters/failure.ts";
import { findRepository, realPath } from "../../adapters/git/repository.ts";
import { redactFor } from "../../adapters/redaction/for-repository.ts";
import { portableValues } from "../../adapters/replay/portable.ts";
import { selectCalls } from "../../adapters/store/calls.ts";
import { journalOf } from "../../adapters/store/journal.ts";
import { familyOf, sessionByRef } from "../../adapters/store/sessions.ts";
import { home } from "../../adapters/user-folders.ts";
import { isSample } from "../../machines/samples.ts";
import type { Usage } from "../../machines/usage.ts";
import { catchUpRoots } from "../catch-up.ts";
import type { Recorder } from "../recorder.ts";
import { type Records, requireRecorder } from "../records.ts";
import { keptTranscripts } from "../reports/kept-transcripts.ts";
import { resolveSession, type SessionReport, sessionReports } from "../reports/sessions.ts";
import { type Step, StepWriter } from "./steps.ts";

export interface ExportedScript {
  about: string;
  actors: Record<string, object>;
  steps: Step[];
}

/** What `replay` reads at most, less room for the layout. */
const MAX_BYTES = 15 << 20;

/** The lengths that texts are cut to, in turn, until the script is small enough. */
const CUTS = [Infinity, 16_000, 4000, 1000];

/** The script for a session, the length that its texts were cut to, and whether it had to do without usage. */
export async function exportSession(
  records: Records,
  id: string,
): Promise<{ script: ExportedScript; cutTo: number | null; isSampled: boolean }> {
  const recorder = requireRecorder(records);
  const { store } = recorder;
  const found = resolveSession(store, id);
  if (!records.problem) await catchUpRoots(recorder, [found]);
  const root = sessionByRef(store, sessionByRef(store, found.ref).root);
  const entry: AgentEntry = AGENTS[root.agent];
  const { agent } = await entry.agent();
  const { callKey } = (await entry.history()).history;
  const sideFiles = (await entry.sideFiles?.())?.sideFiles;

  // One transaction, so that a hook of a running session cannot put the expectations ahead of the steps.
  const { family, journal, lines, report } = store.transaction(() => {
    const family = [root, ...familyOf(store, root.ref).filter(({ ref }) => ref !== root.ref)];
    const lines = keptTranscripts(records, family.map(({ ref }) => ref));
    return { family, lines, journal: journalOf(store, root.ref), report: sessionReports(store, root.ref)[0]! };
  });
  const hooks = journal.filter((row) => row.kind === "hook");
  if (hooks.length === 0) throw new Failure(`no hook of session ${root.id} was recorded in this clone`);
  if (
    hooks.some(({ payload }) => !payload) || family.some(({ ref, lineCount }) => lines.get(ref)!.length < lineCount)
  ) {
    throw new Failure(`the text of session ${root.id} was pruned, or not kept because of metadata_only`);
  }

  const isSampled = family.some(({ ref }) => selectCalls(store, "session = ?", ref).some(isSample));
  const writer = new StepWriter({ store, agent, callKey, sideFiles, family, journal, lines });
  const parts = await redacted(recorder, [writer.actors, ...writer.steps, {
    expect_sessions: expectation(report, isSampled),
  }]);
  const portable = portableValues(foldersOf(records, [...writer.folders]));
  for (const length of CUTS) {
    const fitted = fitting(parts, (json) => portable(JSON.parse(json, cutting(length))));
    if (!fitted) continue;
    const [actors, ...steps] = fitted;
    const script = { about: `A recorded ${entry.title} session`, actors, steps } as ExportedScript;
    // The parts alone leave out what joins them.
    if (Buffer.byteLength(JSON.stringify(script)) > MAX_BYTES) continue;
    return { script, cutTo: length === Infinity ? null : length, isSampled };
  }
  throw new Failure(`session ${root.id} is too long for a script, even with its texts cut short`);
}

/** The parts as `convert` makes them, or null as soon as they are too large together. */
function fitting(parts: string[], convert: (json: string) => unknown): unknown[] | null {
  const values: unknown[] = [];
  let bytes = 0;
  for (const json of parts) {
    values.push(convert(json));
    if ((bytes += Buffer.byteLength(JSON.stringify(values.at(-1)))) > MAX_BYTES) return null;
  }
  return values;
}

/**
 * Files are left out because a script does not run the agent's tools, and dollars because prices change.
 * Sampled usage is too: samples are paired with calls by the clock, and a replay runs at another time.
 */
function expectation(
  { session_id, state, turn_count, token_usage, total_token_usage, tasks }: SessionReport,
  isSampled: boolean,
): object {
  const tokens = (usage: Usage | null) =>
    isSampled ? undefined : usage && { ...usage, cost_usd: undefined, unpriced_calls: undefined };
  return {
    $includes: {
      session_id,
      state,
      turn_count,
      token_usage: tokens(token_usage),
      total_token_usage: tokens(total_token_usage),
      tasks: tasks.map(({ task_id, parent_id, state, token_usage }) => (
        { task_id, parent_id, state, token_usage: tokens(token_usage) }
      )),
    },
  };
}

/** Each value as redacted JSON. */
async function redacted({ settings, paths }: Recorder, values: object[]): Promise<string[]> {
  try {
    if (settings instanceof Failure) throw settings;
    const batch = { texts: [], lines: values.map((value) => JSON.stringify(value)) };
    return (await redactFor(batch, { settings, paths })).lines;
  } catch (error) {
    throw new Failure(`nothing was exported, because it could not be redacted: ${messageOf(error)}`);
  }
}

/** The placeholder for HOME and for each worktree that the session used, wherever that is now. */
function foldersOf({ repository }: Records, worked: string[]): Map<string, string> {
  const { commonDir, root } = repository;
  const roots = worked.map(findRepository).flatMap((found) => found?.commonDir === commonDir ? found.root : []);
  if (dirname(commonDir) + sep + ".git" === commonDir) roots.push(dirname(commonDir));
  roots.push(root);
  const isWithin = (folder: string, outer: string) => (folder + sep).startsWith(outer + sep);
  // The session began in this repository, so a first folder that is elsewhere was moved, removed or a symlink.
  if (worked[0] && !roots.some((root) => isWithin(worked[0]!, root))) roots.push(worked[0]);
  const outermost = roots.filter((folder) => !roots.some((outer) => outer !== folder && isWithin(folder, outer)));
  return new Map([[home(), "home"], [realPath(home()), "home"], ...outermost.map((root) => [root, "repo"] as const)]);
}

/** A reviver that keeps both ends of a long text, since wrappers that readers look for are there. */
function cutting(length: number): (key: string, value: unknown) => unknown {
  return (_, value) =>
    typeof value === "string" && value.length > length
      ? `${value.slice(0, length / 2)}…${value.slice(-length / 2)}`.toWellFormed()
      : value;
}
