import { openRecords } from "../recorder/records.ts";
import { type Status, status } from "../recorder/reports/status.ts";
import { budgetSections } from "./budget/sections.ts";
import type { JsonOption } from "./options.ts";
import { agentTitles } from "./output/agent-titles.ts";
import { ago, plural, shortId } from "./output/figures.ts";
import { paragraphs } from "./output/paragraphs.ts";
import { sessionTable } from "./output/session-table.ts";
import { fileList } from "./output/task-tree.ts";
import { oneLine, paint, print, printJson } from "./output/terminal.ts";

/** `status` */
export async function run({ json }: JsonOption): Promise<void> {
  const records = await openRecords();
  const report = await status(records);
  if (json) printJson(report);
  else print(paragraphs(sections(report, records.problem === null)));
}

function sections({ enabled, agents, sessions, budget, problems, faults }: Status, isCurrent: boolean): string[][] {
  const last = faults.at(-1);
  const noSessions = enabled && isCurrent ? ["No open session and no uncommitted work."] : [];
  return [
    [enabled ? `Recording ${agentTitles(agents)}.` : "Not enabled in this repository; run `turnbook enable`."],
    sessions.length > 0 ? sessionTable(sessions) : noSessions,
    sessions.filter(({ pending_files }) => pending_files.length > 0)
      .map(({ session_id, pending_files }) =>
        `Uncommitted from ${oneLine(shortId(session_id))}: ${fileList(pending_files)}`
      ),
    ...budget ? budgetSections(budget, sessions.flatMap((session) => session.budget ?? [])) : [],
    problems.map((problem) => `${paint("red", "problem:")} ${oneLine(problem)}`),
    last
      ? [
        `${paint("yellow", "warning:")} ${plural(faults.length, "fault")} in hooks; \`turnbook doctor\` lists them.`,
        `The last, ${ago(last.at)}: ${oneLine(`${last.source}: ${last.message}`)}`,
      ]
      : [],
  ];
}
