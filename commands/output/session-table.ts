import type { SessionReport } from "../../recorder/reports/sessions.ts";
import { ago, costOf, count, shortId, tokensOf } from "./figures.ts";
import { fittedTable } from "./table.ts";
import { branches, stateLabel } from "./task-tree.ts";
import { oneLine, paint } from "./terminal.ts";

const HEADER = ["SESSION", "AGENT", "STATE", "TURNS", "FILES", "TOKENS", "LIST COST", ""];

/** Sessions with their subagents under them. A session's figures include theirs. */
export function sessionTable(sessions: SessionReport[]): string[] {
  const rows = sessions.flatMap((session) => [
    [
      paint("yellow", oneLine(shortId(session.session_id))),
      session.agent,
      stateLabel(session.state),
      count(session.turn_count),
      count(session.files_touched.length),
      tokensOf(session.total_token_usage),
      costOf(session.total_token_usage),
      paint("dim", ago(session.last_active_at)),
    ],
    ...branches(session.tasks, session.session_id).map(({ task, branch }) => [
      paint("dim", branch) + oneLine(shortId(task.task_id), 20),
      oneLine(task.subagent_type ?? "", 20),
      stateLabel(task.state),
      "",
      count(task.files_touched.length),
      tokensOf(task.token_usage),
      costOf(task.token_usage),
      oneLine(task.task_description ?? "", 40),
    ]),
  ]);
  return fittedTable([HEADER.map((title) => paint("bold", title)), ...rows], [3, 4, 5, 6]);
}
