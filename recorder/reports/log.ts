/** A range of commits with the work behind each. */
import { listCommits } from "../../adapters/git/commits.ts";
import { tryGit } from "../../adapters/git/run.ts";
import { reported, sumUsage, type Usage } from "../../machines/usage.ts";
import type { Records } from "../records.ts";
import { checkpointIdsOf, type CheckpointReport, withoutRepeats } from "./explain.ts";
import { readableReports } from "./readable.ts";

export interface LogEntry {
  commit: string;
  subject: string;
  author: string;
  date: string;
  checkpoints: CheckpointReport[];
  /** Checkpoints that the commit names and that this clone lacks or cannot read. */
  missing_checkpoints: string[];
  /** Of its checkpoints, also those that it shares with another commit. */
  token_usage: Usage | null;
}

export interface Log {
  /** Newest first. */
  commits: LogEntry[];
  /** Each checkpoint counts once, however many commits name it. */
  total: {
    commits: number;
    linked_commits: number;
    checkpoints: number;
    /** Their agents reported no tokens. */
    checkpoints_without_usage: number;
    missing_checkpoints: number;
    token_usage: Usage | null;
  };
  /** Why checkpoints cannot be read. */
  problems: string[];
}

/** The log of these revisions, as `git log` selects them, or of HEAD for none. */
export async function log(records: Records, revisions: string[], limit?: number): Promise<Log> {
  const { repository } = records;
  const isUnborn = revisions.length === 0 &&
    tryGit(["rev-parse", "--verify", "--quiet", "HEAD"], { cwd: repository.root }).status === 1;
  const listed = isUnborn ? [] : listCommits(repository, revisions, limit ? [`--max-count=${limit}`] : []);
  const named = listed.map((commit) => checkpointIdsOf(records, commit));
  const ids = [...new Set(named.flat())];
  const { reports, unreadable } = await readableReports(records, ids);
  const commits = listed.map(({ oid, message, author, at }, index): LogEntry => {
    const checkpoints = withoutRepeats(named[index]!.flatMap((id) => reports.get(id) ?? []));
    return {
      commit: oid,
      subject: message.split("\n", 1)[0]!,
      author,
      date: new Date(at).toISOString(),
      checkpoints,
      missing_checkpoints: named[index]!.filter((id) => !reports.has(id)),
      token_usage: usageOf(checkpoints),
    };
  });
  const shown = [...new Set(commits.flatMap(({ checkpoints }) => checkpoints))];
  const total = {
    commits: commits.length,
    linked_commits: named.filter((ids) => ids.length > 0).length,
    checkpoints: shown.length,
    checkpoints_without_usage: shown.filter(({ token_usage }) => !token_usage).length,
    missing_checkpoints: ids.length - reports.size,
    token_usage: usageOf(shown),
  };
  return { commits, total, problems: [...unreadable.values()] };
}

/** Checkpoints that all have a known zero, as the later commits of split work do, sum to a known zero. */
function usageOf(checkpoints: CheckpointReport[]): Usage | null {
  const usages = checkpoints.map(({ token_usage }) => token_usage);
  const sum = sumUsage(usages);
  return usages.length > 0 && usages.every(Boolean) ? sum : reported(sum);
}
