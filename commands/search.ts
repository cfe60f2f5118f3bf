import { type Match, search } from "../recorder/reports/search.ts";
import { openForReport } from "./open-records.ts";
import type { JsonOption } from "./options.ts";
import { shortCommit, shortId } from "./output/figures.ts";
import { page } from "./output/pager.ts";
import { table } from "./output/table.ts";
import { harmless, oneLine, paint, print, printJson, warn } from "./output/terminal.ts";

/** `search TEXT` */
export async function run(words: string[], { json }: JsonOption): Promise<void> {
  const result = await search(await openForReport({ goesOnWithoutStore: true }), words.join(" "));
  const groups = [...Map.groupBy(result.matches, ({ checkpoint_id }) => checkpoint_id).values()];
  if (json) printJson(result);
  else if (groups.length === 0) print("No prompt or reply in a checkpoint holds that text.");
  else page(groups.flatMap((matches) => ["", ...describe(matches)]).slice(1));
  result.problems.forEach(warn);
}

/** One checkpoint's matches under its commit. */
function describe(matches: Match[]): string[] {
  const { commit, subject, checkpoint_id } = matches[0]!;
  const inline = (text: string) => harmless(text.replace(/\s+/g, " "));
  const rows = matches.map(({ role, task_id, snippet: { before, match, after } }) => [
    paint(
      "dim",
      (role === "user" ? "prompt" : "reply") + (task_id ? `, subagent ${oneLine(shortId(task_id), 20)}` : ""),
    ),
    inline(before).trimStart() + paint("red", inline(match)) + inline(after),
  ]);
  return [
    commit
      ? `${paint("yellow", `commit ${shortCommit(commit)}`)}  ${oneLine(subject ?? "", 100)}`
      : `${paint("yellow", `checkpoint ${oneLine(checkpoint_id)}`)}  (on no branch)`,
    ...table(rows).map((line) => `  ${line}`),
  ];
}
