/** The parts of a session's description that reports and checkpoints share. */
import type { Session } from "../adapters/store/sessions.ts";
import { IN_TURN } from "../machines/session/events.ts";
import type { Usage } from "../machines/usage.ts";

export interface Task {
  task_id: string;
  parent_id: string;
  subagent_type: string | null;
  task_description: string | null;
  state: "running" | "finished" | "lost";
  files_touched: string[];
  token_usage: Usage | null;
}

/** A subagent as reports and checkpoints show it. */
export function taskOf(task: Session, parentId: string, files: string[], usage: Usage | null): Task {
  return {
    task_id: task.id,
    parent_id: parentId,
    subagent_type: task.type,
    task_description: task.description,
    state: IN_TURN.includes(task.state) ? "running" : task.context.lost ? "lost" : "finished",
    files_touched: files,
    token_usage: usage,
  };
}

/** Several lists of files as one, sorted and without repeats. */
export function sortedFiles(lists: string[][]): string[] {
  return [...new Set(lists.flat())].sort();
}
