import { isEnabled } from "../adapters/store/paths.ts";
import { requireRecorder } from "../recorder/records.ts";
import { currentRoot, type SessionReport, sessionReports } from "../recorder/reports/sessions.ts";
import { openForReport } from "./open-records.ts";
import type { JsonOption } from "./options.ts";
import { field } from "./output/fields.ts";
import { ago, costDetail, count, dollars, tokenDetail } from "./output/figures.ts";
import { sessionTable } from "./output/session-table.ts";
import { fileList, stateLabel, taskTree } from "./output/task-tree.ts";
import { oneLine, paint, print, printJson } from "./output/terminal.ts";

/** `sessions [ID]` */
export async function run(id: string | undefined, { json }: JsonOption): Promise<void> {
  const records = await openForReport();
  const recorder = requireRecorder(records);
  const root = id === undefined ? undefined : await currentRoot(records, id);
  const sessions = sessionReports(recorder.store, root?.ref);
  if (json) printJson({ sessions });
  else if (root) print(detail(sessions[0]!));
  else if (sessions.length > 0) print(sessionTable(sessions));
  else if (isEnabled(records.paths)) print("No sessions yet. Start your agent in this repository.");
  else print("No session was recorded in this clone. `turnbook enable` starts recording.");
}

function detail(session: SessionReport): string[] {
  return [
    `${paint("yellow", `session ${oneLine(session.session_id)}`)}  ${session.agent}  ${stateLabel(session.state)}`,
    ...field("Started", ago(session.started_at) + (session.branch ? ` on ${oneLine(session.branch)}` : "")),
    ...field("Turns", count(session.turn_count)),
    ...field("Files", fileList(session.files_touched, 50)),
    ...field("Own tokens", session.tasks.length > 0 ? tokenDetail(session.token_usage) : []),
    ...field("Subagents", taskTree(session.tasks, session.session_id)),
    ...field("Tokens", tokenDetail(session.total_token_usage)),
    ...field("Cost", costDetail(session.total_token_usage)),
    ...field(
      "Side calls",
      session.unattributed_cost_usd ? `${dollars(session.unattributed_cost_usd)} more, in no transcript` : [],
    ),
    ...field("Checkpoints", session.checkpoints),
  ];
}
