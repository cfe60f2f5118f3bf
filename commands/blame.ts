import type { Source } from "../recorder/reports/authorship.ts";
import { type Blame, blame } from "../recorder/reports/blame.ts";
import { openForReport } from "./open-records.ts";
import type { JsonOption } from "./options.ts";
import { plural, shortCommit, shortId } from "./output/figures.ts";
import { page } from "./output/pager.ts";
import { table } from "./output/table.ts";
import { harmless, oneLine, paint, printJson, warn } from "./output/terminal.ts";

/** `blame FILE` */
export async function run(file: string, { json }: JsonOption): Promise<void> {
  const result = await blame(await openForReport({ goesOnWithoutStore: true }), file);
  if (json) printJson(result);
  else if (result.lines.length > 0) page(describe(result));
  result.problems.forEach(warn);
}

function describe({ lines, sources, missing_checkpoints: missing }: Blame): string[] {
  const rows = lines.map(({ line, commit, sources: indexes, evidence }) => [
    commit ? paint("yellow", shortCommit(commit)) : paint("dim", "uncommitted"),
    evidence === "file" ? "?" : "",
    ...sourceCells(indexes.map((index) => sources[index]!)),
    paint("dim", `${line})`),
  ]);
  const used = rows[0]!.map((_, column) => rows.some((row) => row[column]));
  const margins = table(rows.map((row) => row.filter((_, column) => used[column])), [used.filter(Boolean).length - 1]);
  const notes = [
    used[1] && "? The session changed this file in that commit, but a command or a person may have written the line.",
    missing.length > 0 && `Not shown: ${plural(missing.length, "checkpoint")} that this clone lacks or cannot read.`,
  ].filter((note) => typeof note === "string");
  return [
    ...margins.map((margin, index) => `${margin} ${harmless(lines[index]!.text)}`),
    ...notes.length > 0 ? ["", ...notes.map((note) => paint("dim", note))] : [],
  ];
}

/** The session, the subagent and the prompt. Where the records allow several, the cell says how many. */
function sourceCells(sources: Source[]): string[] {
  const cell = (plural: string, key: keyof Source, show: (source: Source) => string) => {
    const { size } = new Set(sources.map((source) => source[key]));
    return size > 1 ? paint("dim", `(one of ${size} ${plural})`) : size === 1 ? show(sources[0]!) : "";
  };
  return [
    cell("sessions", "session_id", ({ agent, session_id }) => oneLine(`${agent} ${shortId(session_id)}`, 32)),
    cell("agents", "task_id", ({ task_id, task_description }) => oneLine(task_description ?? task_id ?? "", 20)),
    cell("prompts", "prompt", ({ prompt }) => paint("cyan", oneLine(prompt ?? "", 32))),
  ];
}
