/** Each of Entire's checkpoints holds the whole session so far. This reads the part that is its own. */
import { readObjects } from "../git/objects.ts";
import type { Repository } from "../git/repository.ts";
import { agentName, parseFile } from "./format.ts";
import type { EntireSession } from "./trees.ts";

/** A file can have 50 MB, so only this many are in memory at once. */
const BATCH = 16;

export interface EntireLines {
  /** The agent whose format the lines have. */
  agent: string;
  lines: string[];
}

/** The lines of each session's part, in the sessions' order. */
export function readEntireLines({ root }: Repository, sessions: EntireSession[]): EntireLines[] {
  const parts: EntireLines[] = [];
  for (let start = 0; start < sessions.length; start += BATCH) {
    const batch = sessions.slice(start, start + BATCH).map((session) => ({ session, chunks: [] as string[] }));
    for (let open = batch, number = 0; open.length > 0; number++) {
      const name = number === 0 ? "full.jsonl" : `full.jsonl.${String(number).padStart(3, "0")}`;
      const chunks = readObjects(open.map(({ session }) => session.place + name), { cwd: root });
      open = open.filter((entry, index) => chunks[index] && entry.chunks.push(chunks[index].toString()));
    }
    parts.push(...batch.map(({ session, chunks }) => ownPart(session, chunks)));
  }
  return parts;
}

function ownPart(session: EntireSession, chunks: string[]): EntireLines {
  const documents = chunks.map((chunk) => parseFile("document", chunk));
  const lines = chunks.flatMap((chunk, index) =>
    documents[index]?.messages.map((message) => JSON.stringify(message)) ?? chunk.replace(/\n$/, "").split("\n")
  );
  const named = agentName(session.agent);
  return {
    // Entire named no agent while it supported only these two.
    agent: named !== "unknown" ? named : documents[0] ? "gemini-cli" : "claude-code",
    lines: lines.slice(session.checkpoint_transcript_start || session.transcript_lines_at_start).filter(Boolean),
  };
}
