/** From each line of a file to the session, subagent and prompt behind it. */
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { Failure } from "../../adapters/failure.ts";
import { type BlamedLine, blameFile } from "../../adapters/git/blame.ts";
import { listCommits } from "../../adapters/git/commits.ts";
import { realPath } from "../../adapters/git/repository.ts";
import type { Records } from "../records.ts";
import { type Authorship, authorshipOf, type Source, type Write } from "./authorship.ts";
import { checkpointConversations } from "./conversations.ts";
import { checkpointIdsOf, type CheckpointReport, withoutRepeats } from "./explain.ts";
import { readableReports } from "./readable.ts";

export interface BlameLine {
  line: number;
  text: string;
  /** Null for a line that is not committed. */
  commit: string | null;
  /** The file's path in that commit. */
  path: string | null;
  /** Indexes into `sources`: none for a line that no session wrote, several where the records do not say which. */
  sources: number[];
  /** `line`: a tool call wrote this line. `file`: they changed the file, but a command or a person may have written it. */
  evidence: "line" | "file" | null;
}

export interface Blame {
  /** From the worktree's root. */
  file: string;
  lines: BlameLine[];
  sources: Source[];
  /** Checkpoints that the lines' commits name and that this clone lacks or cannot read. */
  missing_checkpoints: string[];
  problems: string[];
}

/** How many checkpoints back the conversation behind split work is looked for. */
const MAX_LOOK_BACK = 8;

/** Blames a file, given by its path from the working folder. */
export async function blame(records: Records, given: string): Promise<Blame> {
  const { repository } = records;
  // Git tracks a symlink itself, so only the folders are resolved.
  const absolute = join(realPath(dirname(resolve(given))), basename(resolve(given)));
  const file = relative(repository.root, absolute);
  if (file.split(sep)[0] === "..") throw new Failure(`${given} is outside the repository ${repository.root}`);
  const blamed = blameFile(repository.root, absolute);

  const oids = [...new Set(blamed.flatMap(({ origin }) => origin?.commit ?? []))];
  const commits = oids.length > 0 ? listCommits(repository, oids, ["--no-walk"]) : [];
  const idsOf = new Map(commits.map((commit) => [commit.oid, checkpointIdsOf(records, commit)]));
  const ids = [...new Set([...idsOf.values()].flat())];
  const { reports, unreadable } = await readableReports(records, ids);

  const lines = blamed.map(({ text, origin }, index): BlameLine => (
    { line: index + 1, text, commit: origin?.commit ?? null, path: origin?.path ?? null, sources: [], evidence: null }
  ));
  const groups = [...Map.groupBy(lines.filter(({ commit }) => commit), ({ commit, path }) => commit! + path).values()];
  const involved = groups.map(([first]) => involvedIn(idsOf.get(first!.commit!)!, reports, first!.path!));
  const authorships = await authorshipsOf(records, involved.flat());
  const sources = new Map<string, Source & { index: number }>();
  const indexOf = (source: Source) => {
    const key = JSON.stringify(source);
    if (!sources.has(key)) sources.set(key, { ...source, index: sources.size });
    return sources.get(key)!.index;
  };
  const repeated = repeatedTexts(blamed);
  groups.forEach((group, index) => {
    const own = involved[index]!.map((involvement) => authorships.get(involvement)!);
    const writers = writersOf(group, own.flatMap(({ writes }) => writes), repeated);
    const candidates = own.flatMap(({ candidates }) => candidates);
    group.forEach((line, at) => {
      const written = writers[at]!.flatMap(({ sources }) => sources);
      line.evidence = written.length > 0 ? "line" : candidates.length > 0 ? "file" : null;
      line.sources = [...new Set((written.length > 0 ? written : candidates).map(indexOf))];
    });
  });
  return {
    file,
    lines,
    sources: Array.from(sources.values(), ({ index: _, ...source }) => source),
    missing_checkpoints: ids.filter((id) => !reports.has(id)),
    problems: [...unreadable.values()],
  };
}

/** A session that changed a file in a checkpoint. `parts` are its shares of that one and of some before, oldest first. */
interface Involvement {
  path: string;
  parts: { id: string; session: CheckpointReport["sessions"][number] }[];
}

function involvedIn(ids: string[], reports: Map<string, CheckpointReport>, path: string): Involvement[] {
  return withoutRepeats(ids.flatMap((id) => reports.get(id) ?? [])).flatMap(({ checkpoint_id: id, sessions }) =>
    sessions.filter(({ files_touched }) => files_touched.includes(path))
      .map((session) => ({ path, parts: [{ id, session }] }))
  );
}

async function authorshipsOf(records: Records, involved: Involvement[]): Promise<Map<Involvement, Authorship>> {
  await lookBack(records, involved);
  const ids = new Set(involved.flatMap(({ parts }) => parts.map(({ id }) => id)));
  const conversations = await checkpointConversations(records, [...ids]);
  return new Map(involved.map((involvement) => {
    const pieces = involvement.parts.map(({ id, session }) => ({
      session,
      conversations: conversations.get(id)?.filter(({ session_id }) => session_id === session.session_id) ?? [],
    }));
    return [involvement, authorshipOf(involvement.parts.at(-1)!.id, pieces, involvement.path)];
  }));
}

/** Adds each session's earlier checkpoints, back to the last one that committed the file. */
async function lookBack(records: Records, involved: Involvement[]): Promise<void> {
  const previous = ({ parts }: Involvement) => parts[0]!.session.previous_checkpoint;
  let open = involved.filter(previous);
  for (let step = 0; step < MAX_LOOK_BACK && open.length > 0; step++) {
    const { reports } = await readableReports(records, [...new Set(open.map((each) => previous(each)!))]);
    open = open.filter((involvement) => {
      const { path, parts } = involvement;
      const id = previous(involvement)!;
      const session = reports.get(id)?.sessions.find(({ session_id }) => session_id === parts[0]!.session.session_id);
      if (!session || session.files_touched.includes(path)) return false;
      parts.unshift({ id, session });
      return session.previous_checkpoint;
    });
  }
}

/** The trimmed texts that do not identify a line: the empty one, and those that the file has more than once. */
function repeatedTexts(lines: BlamedLine[]): Set<string> {
  const seen = new Set([""]);
  return new Set(lines.map(({ text }) => text.trim()).filter((text) => seen.has(text) || !seen.add(text)));
}

/**
 * The tool calls behind each of one commit's lines. A later call may write the whole file again, so a line is the first
 * writer's. A repeated line, such as a closing brace, goes with the lines around it if they agree, and is otherwise
 * anybody's who wrote such a line.
 */
function writersOf(lines: BlameLine[], all: Write[], repeated: Set<string>): Write[][] {
  const writes = all.every(({ at }) => at !== null) ? all.toSorted((a, b) => a.at! - b.at!) : all;
  const texts = lines.map(({ text }) => text.trim());
  const first = texts.map((text) => repeated.has(text) ? undefined : writes.find(({ lines }) => lines.has(text)));
  const carried = (order: number[]) => {
    let last: Write | undefined;
    return order.map((index) => last = repeated.has(texts[index]!) ? last : first[index]);
  };
  const above = carried([...texts.keys()]);
  const below = carried([...texts.keys()].reverse()).reverse();
  return texts.map((text, index) => {
    const write = above[index];
    if (write && write === below[index] && write.lines.has(text)) return [write];
    return repeated.has(text) ? writes.filter(({ lines }) => lines.has(text)) : [];
  });
}
