import { AGENTS, isAgentName } from "../adapters/agents/list.ts";
import { type Log, log, type LogEntry } from "../recorder/reports/log.ts";
import { openForReport } from "./open-records.ts";
import type { JsonOption } from "./options.ts";
import { costDetail, costOf, count, plural, shortCommit, tokenDetail, tokensOf } from "./output/figures.ts";
import { literal, markdownTable } from "./output/markdown.ts";
import { page } from "./output/pager.ts";
import { fittedTable } from "./output/table.ts";
import { oneLine, paint, print, printJson, warn } from "./output/terminal.ts";

interface Options extends JsonOption {
  format?: "text" | "markdown";
  maxCount?: number;
}

/** `log [RANGE]` */
export async function run(revisions: string[], { json, format, maxCount }: Options): Promise<void> {
  const result = await log(await openForReport({ goesOnWithoutStore: true }), revisions, maxCount);
  if (json) printJson(result);
  else if (result.commits.length === 0) print("No commits.");
  else if (format === "markdown") print(asMarkdown(result));
  else page(asText(result));
  result.problems.forEach(warn);
}

/** What both forms show of a commit. The texts are not yet made safe. */
function summaryOf({ commit, subject, checkpoints, missing_checkpoints, token_usage }: LogEntry) {
  const sessions = checkpoints.flatMap(({ sessions }) => sessions);
  const tasks = new Set(sessions.flatMap(({ tasks }) => tasks.map(({ task_id }) => task_id)));
  const incomplete = missing_checkpoints.length > 0;
  const figure = (text: string) =>
    checkpoints.length === 0 ? incomplete ? "unknown" : "" : incomplete ? text.replace(/(?<=\d)$/, "+") : text;
  return {
    commit: shortCommit(commit),
    subject,
    agents: [...new Set(sessions.map(({ agent }) => agent))],
    prompt: sessions.flatMap(({ prompts }) => prompts)[0] ?? "",
    figures: [tasks.size > 0 ? count(tasks.size) : "", figure(tokensOf(token_usage)), figure(costOf(token_usage))],
  };
}

function asText({ commits, total }: Log): string[] {
  const header = ["COMMIT", "SUBJECT", "AGENT", "SUBAGENTS", "TOKENS", "LIST COST", "FIRST PROMPT"];
  const rows = commits.map(summaryOf).map(({ commit, subject, agents, prompt, figures }) => [
    paint("yellow", commit),
    oneLine(subject, 36),
    oneLine(agents.join(", "), 24),
    ...figures,
    paint("dim", oneLine(prompt, 48)),
  ]);
  return [...fittedTable([header.map((title) => paint("bold", title)), ...rows], [3, 4, 5]), "", ...totalLines(total)];
}

function asMarkdown({ commits, total }: Log): string[] {
  const header = ["Commit", "Subject", "Agent", "First prompt", "Subagents", "Tokens", "List cost"];
  // Oldest first, as a pull request lists its commits.
  const rows = commits.toReversed().map(summaryOf).map(({ commit, subject, agents, prompt, figures }) => [
    commit,
    literal(subject, 72),
    agents.map((agent) => isAgentName(agent) ? AGENTS[agent].title : literal(agent, 24)).join(", "),
    literal(prompt, 120),
    ...figures,
  ]);
  return [...markdownTable(header, rows, [4, 5, 6]), "", ...totalLines(total).map((line) => `- ${line}`)];
}

function totalLines(
  { commits, linked_commits, checkpoints, checkpoints_without_usage: unknown, missing_checkpoints, token_usage }:
    Log["total"],
): string[] {
  return [
    `${count(linked_commits)} of ${plural(commits, "commit")} linked, ${plural(checkpoints, "checkpoint")}`,
    ...checkpoints > 0 ? [`Tokens: ${tokenDetail(token_usage)}`, `Cost: ${costDetail(token_usage)}`] : [],
    ...unknown > 0 ? [`Not counted: ${plural(unknown, "checkpoint")} of unknown usage`] : [],
    ...missing_checkpoints > 0
      ? [`Not counted: ${plural(missing_checkpoints, "checkpoint")} that this clone lacks or cannot read`]
      : [],
  ];
}
