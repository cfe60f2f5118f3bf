import type { Task } from "../../recorder/tasks.ts";
import { costOf, plural, shortId, tokensOf } from "./figures.ts";
import { table } from "./table.ts";
import { oneLine, paint } from "./terminal.ts";

/** The tasks under a session, depth first, each with the branch drawn before it. */
export function branches(tasks: Task[], sessionId: string): { task: Task; branch: string }[] {
  const children = Map.groupBy(tasks, ({ parent_id }) => parent_id);
  const below = (id: string, indent: string): { task: Task; branch: string }[] => {
    const own = children.get(id) ?? [];
    // Fetched checkpoints may hold a cycle.
    children.delete(id);
    return own.flatMap((task, index) => {
      const isLast = index === own.length - 1;
      return [
        { task, branch: indent + (isLast ? "└─ " : "├─ ") },
        ...below(task.task_id, indent + (isLast ? "   " : "│  ")),
      ];
    });
  };
  return below(sessionId, "");
}

export function stateLabel(state: string): string {
  return paint(state === "lost" ? "red" : ["idle", "ended", "finished"].includes(state) ? "dim" : "green", state);
}

/** A session's subagents as aligned lines. */
export function taskTree(tasks: Task[], sessionId: string): string[] {
  const rows = branches(tasks, sessionId).map(({ task, branch }) => [
    paint("dim", branch) + oneLine(task.task_description ?? shortId(task.task_id), 40),
    oneLine(task.subagent_type ?? "", 24),
    stateLabel(task.state),
    `${tokensOf(task.token_usage)} tokens`,
    costOf(task.token_usage),
    paint(
      "dim",
      task.files_touched.length > 2 ? plural(task.files_touched.length, "file") : fileList(task.files_touched),
    ),
  ]);
  return table(rows, [3, 4]);
}

/** Paths on one line; a long list is cut. */
export function fileList(files: string[], most = 12): string {
  const shown = files.slice(0, most).map((path) => oneLine(path)).join(", ");
  return files.length > most ? `${shown} and ${files.length - most} more` : shown;
}
