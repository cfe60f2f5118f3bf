/** An Entire checkpoint in the shape of one of ours. Entire keeps sums, so each sum becomes one estimated call. */
import { NO_USAGE } from "../../machines/usage.ts";
import { timeOf } from "../agents/payload.ts";
import type { Checkpoint } from "../checkpoints/archive.ts";
import { type CallEntry, FORMAT_VERSION, type SessionEntry } from "../checkpoints/format.ts";
import { agentName, type Counts, usageLevels } from "./format.ts";
import type { EntireSession, EntireTree } from "./trees.ts";

/** Converts a checkpoint. The sessions in `countedElsewhere` keep their prompts and files, and get no calls. */
export function asCheckpoint(tree: EntireTree, countedElsewhere: Set<string>): Checkpoint {
  const times = tree.sessions.flatMap(({ created_at }) => timeOf(created_at) ?? []);
  const at = times.reduce((latest, time) => Math.max(latest, time), 0);
  const isCounted = ({ session_id }: EntireSession) => countedElsewhere.has(session_id);
  // A task's file does not name its session.
  const spawner = tree.sessions.find(({ token_usage }) => usageLevels(token_usage).length > 1) ?? tree.sessions[0];
  const calls: CallEntry[] = [];
  const addCall = (agent: string, owner: string, model: string | null, counts: Counts | undefined) => {
    if (!counts?.some(Boolean)) return;
    const [input, cacheWrite, cacheRead, output, apiCalls] = counts;
    const tokens = { input, cacheRead, cacheWrite, cacheWrite1h: 0, output };
    const key = `${tree.id}:${calls.length}`;
    calls.push({ key, agent, owner, model, at, tokens, estimated: true, apiCalls: apiCalls || null, cost: null });
  };

  const accounted: Counts[] = [];
  const sessions = tree.sessions.map((session): SessionEntry => {
    const { session_id, prompts, files_touched } = session;
    const agent = agentName(session.agent);
    const [own, ...nested] = usageLevels(session.token_usage);
    const tasks = (session === spawner ? tree.tasks : []).map((task) => ({
      ...task,
      id: task.agent_id || task.tool_use_id || task.folder,
      counts: total(usageLevels(task.token_usage)),
    }));
    // The session's figure for its subagents covers the tasks that have a file, and perhaps others.
    const unlisted = beyond(total(nested), total(tasks.map(({ counts }) => counts)));
    accounted.push(...own ? [own] : [], ...tasks.map(({ counts }) => counts), unlisted);
    if (!isCounted(session)) {
      addCall(agent, session_id, session.model || null, own);
      for (const { id, counts } of tasks) addCall(agent, id, null, counts);
      addCall(agent, "", null, unlisted);
    }
    const token_usage = isCounted(session) ? NO_USAGE : null;
    return {
      session_id,
      agent,
      prompts,
      files_touched,
      token_usage,
      previous_checkpoint: null,
      folder: "",
      tasks: tasks.map((task) => ({
        task_id: task.id,
        parent_id: session_id,
        subagent_type: task.subagent_type ?? null,
        task_description: task.task_description ?? null,
        state: task.completed_at ? "finished" : "running",
        files_touched: task.files,
        token_usage,
        folder: "",
      })),
      refusals: [],
    };
  });
  const hasCounted = tree.sessions.some(isCounted);
  // The checkpoint's own figure also covers sessions whose file is missing.
  if (!hasCounted) addCall("unknown", "", null, beyond(total(usageLevels(tree.token_usage)), total(accounted)));

  const files = [tree.files_touched, ...tree.sessions.map(({ files_touched }) => files_touched)];
  return {
    calls,
    metadata: {
      format_version: FORMAT_VERSION,
      checkpoint_id: tree.id,
      revision: 1,
      created_at: new Date(at).toISOString(),
      branch: tree.branch ?? null,
      commits: [],
      text: "included",
      files_touched: [...new Set(files.flat())].sort(),
      token_usage: hasCounted ? NO_USAGE : null,
      sessions,
    },
  };
}

function total(parts: Counts[]): Counts {
  return parts.reduce((sum, part) => sum.map((count, kind) => count + part[kind]!) as Counts, [0, 0, 0, 0, 0]);
}

function beyond(whole: Counts, part: Counts): Counts {
  return whole.map((count, kind) => Math.max(0, count - part[kind]!)) as Counts;
}
