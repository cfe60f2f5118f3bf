/** Reads from a tool call which lines it put into a file. Agents name the arguments differently, but alike. */
import { basename } from "node:path";
import { parseJson } from "../json-text.ts";
import { addedLines } from "./patch-files.ts";

const PATH_ARGUMENT = /(path|file)$/i;
const REPLACED_ARGUMENT = /^(old|search|find|target(content)?$)/i;
/** These talk about code without writing it, as a subagent's instructions do. */
const PROSE_ARGUMENT = /prompt|message|description|instruction|explanation|pattern|query|plan|^task$/i;

/** The lines, trimmed, that a `tool_call` message adds to the file with this path from the repository's root. */
export function linesWritten(call: string, path: string): Set<string> {
  const name = basename(path);
  if (!call.includes(name) && !call.includes(JSON.stringify(name).slice(1, -1))) return new Set();
  const input = call.slice(call.indexOf(" ") + 1);
  const texts = textsIn(parseJson(input) ?? input, "", path, 0);
  const paths = texts.filter(({ key }) => PATH_ARGUMENT.test(key));
  if (paths.length > 0 && !paths.some(({ text }) => isSameFile(text, path))) return new Set();

  // An edit repeats its context on both sides, so only what one side has more of is new.
  const gains = new Map<string, number>();
  const count = (line: string, by: number) => gains.set(line.trim(), (gains.get(line.trim()) ?? 0) + by);
  for (const { key, text } of texts) {
    if (!text || PATH_ARGUMENT.test(key) || PROSE_ARGUMENT.test(key)) continue;
    for (const line of linesOf(key, text, path)) count(line, REPLACED_ARGUMENT.test(key) ? -1 : 1);
  }
  return new Set([...gains.keys()].filter((line) => gains.get(line)! > 0));
}

function linesOf(key: string, text: string, path: string): string[] {
  if (text.includes("*** Begin Patch")) {
    const files = text.split(/^\*\*\* (?:\w+ File|Move to): /m);
    return files.filter((file) => isSameFile(file.split("\n", 1)[0]!.trim(), path))
      .flatMap((file) => addedLines(file).split("\n"));
  }
  return (key.endsWith("diff") ? addedLines(text) : text).replace(/\n$/, "").split("\n");
}

function textsIn(value: unknown, key: string, path: string, depth: number): { key: string; text: string }[] {
  if (typeof value === "string") return [{ key, text: value }];
  if (typeof value !== "object" || value === null || depth > 4) return [];
  // A call that changes several files may list them by path.
  return Object.entries(value).filter(([name]) => !name.startsWith("/") || isSameFile(name, path)).flatMap((
    [name, item],
  ) => textsIn(item, Array.isArray(value) ? key : name, path, depth + 1));
}

/** A tool's path is absolute, or relative to a folder that the transcript does not name. */
function isSameFile(given: string, path: string): boolean {
  return `/${given}`.endsWith(`/${path}`) || `/${path}`.endsWith(`/${given.replace(/^(\.\.?\/)+/, "")}`);
}
