/** Finds the agent's process behind a hook, and tells later whether it still runs. */
import { readFileSync, readlinkSync } from "node:fs";
import type { Liveness } from "../machines/session/events.ts";
import { codeOf } from "./failure.ts";

interface ProcessEntry {
  pid: number;
  parent: number;
  name: string;
  /** Tells this process from a later one with the same pid. */
  started: string;
}

const SHELLS_AND_LAUNCHERS =
  /^-?(sh|ash|dash|bash|zsh|ksh|mksh|fish|csh|tcsh|busybox|env|timeout|nice|nohup|setsid|stdbuf|sudo|time|xargs|flock|npx|bunx|turnbook)$/;

const hasProc = process.platform === "linux";

/** The nearest ancestor that is not a shell or launcher, as an id for {@link liveness}. */
export function agentProcess(): string | null {
  const standIn = Number(process.env.TURNBOOK_AGENT_PID);
  for (const entry of ancestry(standIn || process.ppid)) {
    if (standIn || !SHELLS_AND_LAUNCHERS.test(entry.name)) return idOf(entry);
  }
  return null;
}

/** The ids of all of this process's ancestors, nearest first. */
export function ancestorProcesses(): string[] {
  return Array.from(ancestry(Number(process.env.TURNBOOK_AGENT_PID) || process.ppid), idOf);
}

/** The git process that runs this hook, with its arguments. */
export function callingGit(): { id: string; args: string[] } | null {
  for (const entry of ancestry(process.ppid)) {
    if (!/^git(-|$)/.test(entry.name)) continue;
    const args = hasProc
      ? readFileSync(`/proc/${entry.pid}/cmdline`, "utf8").split("\0")
      : ps("args=", entry.pid).split(" ");
    return { id: idOf(entry), args: args.slice(1) };
  }
  return null;
}

/** Whether the process with this id still runs. One from another pid namespace cannot be looked up. */
export function liveness(id: string | null): Liveness {
  const [pid, started, space] = id?.split("/") ?? [];
  if (!pid || space !== pidSpace()) return "unknown";
  return lookUp(Number(pid))?.started === started ? "alive" : "gone";
}

function idOf({ pid, started }: ProcessEntry): string {
  return `${pid}/${started}/${pidSpace()}`;
}

function* ancestry(pid: number): Generator<ProcessEntry> {
  for (let entry = lookUp(pid); entry; entry = entry.parent > 0 ? lookUp(entry.parent) : null) yield entry;
}

let space: string | undefined;

function pidSpace(): string {
  return space ??= hasProc ? readlinkSync("/proc/self/ns/pid") : "";
}

/** Null for a process that has exited, even one that its parent has not reaped. */
function lookUp(pid: number): ProcessEntry | null {
  return hasProc ? fromProc(pid) : fromPs(pid);
}

function fromProc(pid: number): ProcessEntry | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const nameEnd = stat.lastIndexOf(")");
    const fields = stat.slice(nameEnd + 2).split(" ");
    if (fields[0] === "Z" || fields[0] === "X") return null;
    return { pid, parent: Number(fields[1]), name: stat.slice(stat.indexOf("(") + 1, nameEnd), started: fields[19]! };
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ESRCH") return null;
    throw error;
  }
}

/** Reads a process from `ps`, as on macOS, which has no `/proc`. */
export function fromPs(pid: number): ProcessEntry | null {
  const row = ps("stat=,ppid=,lstart=,comm=", pid).match(/^(\S+)\s+(\d+)\s+(.{24})\s+(?:.*\/)?(.*)$/);
  if (!row || row[1]!.startsWith("Z")) return null;
  return { pid, parent: Number(row[2]), name: row[4]!, started: row[3]! };
}

function ps(columns: string, pid: number): string {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const args = [...columns.split(",").flatMap((column) => ["-o", column]), "-p", String(pid)];
  return spawnSync("/bin/ps", args, { encoding: "utf8", env: { LC_ALL: "C", TZ: "UTC" } }).stdout.trim();
}
