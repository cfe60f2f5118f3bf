/** Further processes of this program, each of which reads its share of the logs on another core. */
import { writeSync } from "node:fs";
import { readStdin } from "../../adapters/agents/hook-input.ts";
import type { AgentName } from "../../adapters/agents/list.ts";
import { ownCommand } from "../../adapters/install/executable.ts";
import { decodeIndex, emptyIndex, encodeIndex, type LogIndex } from "../../adapters/usage-index/log-index.ts";
import { type Job, scanLogs, sourceOf } from "./scan.ts";

/** Starts reading these logs. Its `result` is what they hold, or null where the process did not get through. */
export async function scanElsewhere(agent: AgentName, jobs: Job[]): Promise<{ result: Promise<LogIndex | null> }> {
  const [program, ...args] = ownCommand();
  const child = process.getBuiltinModule("node:child_process")
    .spawn(program!, [...args, "--scan-logs"], { stdio: ["pipe", "pipe", "inherit"] });
  // Its answer is whole when its output ends, some milliseconds before it has given back its memory.
  child.unref();
  const chunks: Buffer[] = [];
  child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
  const result = new Promise<LogIndex | null>((done) => {
    child.on("error", () => done(null));
    child.stdout.on("end", () => done(decodeIndex(Buffer.concat(chunks), "the reading process")));
  });
  // The caller goes on to read its own share, during which nothing would be sent.
  await new Promise<void>((done) => child.stdin.on("error", () => done()).end(JSON.stringify({ agent, jobs }), done));
  return { result };
}

/** The other end of {@link scanElsewhere}. */
export async function serve(): Promise<void> {
  const { agent, jobs } = JSON.parse(readStdin().toString()) as { agent: AgentName; jobs: Job[] };
  const index = emptyIndex();
  scanLogs(await sourceOf(agent), jobs, index, {
    warn: (message) => writeSync(2, `turnbook: ${JSON.stringify(message).slice(1, -1)}\n`),
  });
  for (const piece of encodeIndex(index)) process.stdout.write(piece);
  process.stdout.end();
}
