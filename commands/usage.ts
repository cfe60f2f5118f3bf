import { AGENTS } from "../adapters/agents/list.ts";
import { Failure } from "../adapters/failure.ts";
import { findRepository } from "../adapters/git/repository.ts";
import { NO_USAGE, reported, totalTokens, type Usage } from "../machines/usage.ts";
import { type Grouping, startOfDay, type UsageQuery, useTimeZone } from "../recorder/usage/grouping.ts";
import type { UsageReport } from "../recorder/usage/report.ts";
import type { JsonOption } from "./options.ts";
import { csv } from "./output/csv.ts";
import { costOf, count, plural, shortId } from "./output/figures.ts";
import { table } from "./output/table.ts";
import { harmless, oneLine, paint, print, printJson, warn } from "./output/terminal.ts";

interface Options extends JsonOption {
  by: Grouping;
  since?: string;
  until?: string;
  timezone?: string;
  all?: boolean;
  csv?: boolean;
}

const BAR_WIDTH = 12;

/** A run that is over sooner shows no progress. */
const QUIET_MS = 300;

/** `usage` */
export async function run(options: Options): Promise<void> {
  if (options.timezone !== undefined) useTimeZone(options.timezone);
  const query: UsageQuery = {
    by: options.by,
    since: options.since === undefined ? -Infinity : startOfDay("--since", options.since),
    until: options.until === undefined ? Infinity : startOfDay("--until", options.until, 1),
  };
  if (query.since >= query.until) throw new Failure("--since is after --until", 2);
  const { report, descriptions } = options.all ? { report: await fromLogs(query) } : await fromRecords(query);
  if (options.json) printJson(report);
  else if (options.csv) print(asCsv(report, query.by));
  else if (report.rows.length > 0) print(asTable(report, query.by, descriptions));
  else print(noCalls(options));
}

function noCalls({ all, since, until }: Options): string {
  const period = since !== undefined || until !== undefined ? " for those days" : "";
  return all
    ? `No calls in any agent's logs${period}.`
    : `No calls recorded here${period}. \`turnbook usage --all\` reads the agents' own logs.`;
}

/** The report, and what each of its tasks was asked to do. */
async function fromRecords(
  query: UsageQuery,
): Promise<{ report: UsageReport; descriptions?: Map<string, string | null> }> {
  if (!findRepository(process.cwd())) {
    throw new Failure("not inside a git repository; `turnbook usage --all` reads the agents' own logs from anywhere");
  }
  const records = await (await import("./open-records.ts")).openForReport();
  const { store } = (await import("../recorder/records.ts")).requireRecorder(records);
  const report = (await import("../recorder/usage/repository-usage.ts")).repositoryUsage(store, query);
  if (query.by !== "task") return { report };
  const tasks = (await import("../adapters/store/sessions.ts")).selectSessions(store, "parent IS NOT NULL");
  return { report, descriptions: new Map(tasks.map(({ id, description }) => [id, description])) };
}

async function fromLogs(query: UsageQuery): Promise<UsageReport> {
  const repository = findRepository(process.cwd());
  const prices = repository
    ? (await import("../adapters/settings.ts"))
      .readSettings((await import("../adapters/store/paths.ts")).storePaths(repository.commonDir), repository.root)
      .prices
    : { personal: {}, shared: {} };
  const { machineUsage } = await import("../recorder/usage/machine-usage.ts");
  let shown = "";
  const show = (text: string) => {
    if (text !== shown) process.stderr.write(`\r\x1b[K${shown = text}`);
  };
  try {
    return await machineUsage(query, prices, {
      progress(agent, share) {
        if (performance.now() < QUIET_MS || !process.stderr.isTTY) return;
        show(`Reading the logs of ${AGENTS[agent].title}: ${Math.floor(share * 100)}%`);
      },
      warn(message) {
        show("");
        warn(message);
      },
    });
  } finally {
    show("");
  }
}

function asCsv({ rows }: UsageReport, by: Grouping): string[] {
  const columns = Object.keys(NO_USAGE) as (keyof Usage)[];
  return csv([[by, ...columns], ...rows.map((row) => [harmless(row.key), ...columns.map((column) => row[column])])]);
}

function asTable({ rows, total }: UsageReport, by: Grouping, descriptions?: Map<string, string | null>): string[] {
  const nameOf = (key: string) =>
    by === "session" || by === "task" ? `${shortId(key)} ${descriptions?.get(key) ?? ""}` : key;
  const sizeOf = (usage: Usage) => total.cost_usd ? usage.cost_usd ?? 0 : totalTokens(usage);
  const largest = rows.reduce((most, row) => Math.max(most, sizeOf(row)), 0);
  const cells = (usage: Usage) => [
    usage.api_call_count === null ? "unknown" : count(usage.api_call_count),
    ...[usage.input_tokens, usage.output_tokens, usage.cache_read_tokens, usage.cache_creation_tokens]
      .map((tokens) => reported(usage) ? count(tokens) : "unknown"),
    costOf(reported(usage)),
  ];
  const bold = (row: string[]) => row.map((cell) => paint("bold", cell));
  const notes = [
    total.unpriced_calls ? `${plural(total.unpriced_calls, "call")} without a price; see \`turnbook prices\`` : "",
    total.unknown_calls ? `${plural(total.unknown_calls, "call")} without token figures` : "",
  ].filter(Boolean).map((note) => paint("dim", `+ ${note}`));
  return [
    ...table(
      [
        bold([by.toUpperCase(), "CALLS", "INPUT", "OUTPUT", "CACHE READ", "CACHE WRITE", "LIST COST"]),
        ...rows.map((row) => [oneLine(nameOf(row.key), 40), ...cells(row), paint("cyan", bar(sizeOf(row) / largest))]),
        bold(["Total", ...cells(total)]),
      ],
      [1, 2, 3, 4, 5, 6],
    ),
    ...notes,
    ...total.estimated ? [paint("dim", "~ partly estimated, from sums or a sampled feed")] : [],
  ];
}

function bar(share: number): string {
  const eighths = Math.ceil((share || 0) * BAR_WIDTH * 8);
  return "█".repeat(eighths >> 3) + (" ▏▎▍▌▋▊▉"[eighths & 7] ?? "").trim();
}
