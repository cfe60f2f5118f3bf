import { Failure } from "../../adapters/failure.ts";
import { selectSessions } from "../../adapters/store/sessions.ts";
import { budgetInForce } from "../../recorder/budget/in-force.ts";
import { budgetReports } from "../../recorder/budget/report.ts";
import { requireRecorder } from "../../recorder/records.ts";
import { currentRoot } from "../../recorder/reports/sessions.ts";
import { openForReport } from "../open-records.ts";
import type { JsonOption } from "../options.ts";
import { paragraphs } from "../output/paragraphs.ts";
import { print, printJson } from "../output/terminal.ts";
import { budgetSections } from "./sections.ts";

/** `budget [ID]` */
export async function run(id: string | undefined, { json }: JsonOption): Promise<void> {
  const records = await openForReport();
  const recorder = requireRecorder(records);
  const budget = budgetInForce(records.repository, recorder.settings);
  if (budget instanceof Failure) throw new Failure(`delegation is refused: ${budget.message}`);
  const roots = id === undefined
    ? selectSessions(recorder.store, "parent IS NULL ORDER BY startedAt DESC, ref DESC")
    : [await currentRoot(records, id)];
  const sessions = await budgetReports(recorder, roots, budget ?? {});
  if (json) return printJson({ budget, sessions });
  // A session that is over is listed only if it delegated, and without warnings, which would bury the table.
  const rows = sessions.flatMap((row, index) => {
    if (id !== undefined || roots[index]!.state !== "ended") return row;
    return row.spawns > 0 || row.cumulative_cost > 0 ? { ...row, warnings: [], problems: [] } : [];
  });
  print(paragraphs(budgetSections(budget, rows)));
}
