/** The `title` slot of Antigravity's global settings, which holds one command. */
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { Failure } from "../../failure.ts";
import { namesIn } from "../../folder-listing.ts";
import { hookLine, shellWord } from "../../install/hook-line.ts";
import { parseJsonc, requireKind, valueAt, withoutValue, withValue } from "../../jsonc-text.ts";
import { readUserFile } from "../../user-file.ts";
import type { Finding, Slot } from "../agent.ts";
import { settingsFile } from "./brain.ts";

const HOOK = ["antigravity", "title"];
const COMMAND = ["title", "command"];
const WITHOUT_TURNBOOK = '[ -x "$HOME/.turnbook/bin/turnbook" ] || /bin/sh -c ';

export const titleSlot: Slot = {
  name: "title",
  purpose: "for token counts on versions whose transcripts have none",
  edit: () => ({ file: settingsFile(), add: withFeed, strip: withoutFeed }),
};

/** Our title command. It runs `original` too, with Turnbook or without. */
export function titleCommand(original: string | null): string {
  if (original === null) return hookLine(HOOK);
  return `${WITHOUT_TURNBOOK}${shellWord(original)}; ${hookLine([...HOOK, "--wrap", original])}`;
}

/** The command that one of ours wraps: null for none, undefined where the text is not exactly ours. */
export function wrappedBy(command: string): string | null | undefined {
  const word = command.slice(WITHOUT_TURNBOOK.length).match(/^(?:[\w./-]+|'[^']*'|\\')+/)?.[0] ?? "";
  const unquoted = word.replace(/'([^']*)'|\\(')/g, "$1$2");
  return [null, unquoted].find((original) => titleCommand(original) === command);
}

/** How the feed stands, for `doctor`. */
export function titleFinding(): Finding {
  if (feeds(valueAt(readUserFile(settingsFile()) ?? "", COMMAND))) {
    return { level: "ok", message: "title feed configured" };
  }
  if (!hasCli()) return { level: "ok", message: "no title feed is needed: agy is not installed" };
  return {
    level: "warning",
    message: "title feed missing, so versions whose transcripts have no token counts show none: " +
      "run `turnbook enable --agent antigravity`",
  };
}

/** The desktop app and the IDE run the hooks, but only the CLI has a title. */
function hasCli(): boolean {
  const isOnPath = process.env.PATH?.split(delimiter).some((folder) => existsSync(join(folder, "agy")));
  return isOnPath || namesIn(dirname(settingsFile())).length > 0;
}

/** Whether a command calls our hook, as we wrote it or inside somebody's own wrapping. */
function feeds(command: unknown): boolean {
  return typeof command === "string" && /turnbook\W+hook antigravity title\b/.test(command);
}

function withFeed(text: string | null): string {
  text ??= "";
  parseJsonc(text, settingsFile());
  const slot = valueAt(text, ["title"]) ?? null;
  requireKind(text, slot === null ? [] : ["title"], "object", settingsFile());
  if (slot === null) return withValue(text, ["title"], { type: "command", command: titleCommand(null) });

  const type = valueAt(text, ["title", "type"]);
  const command = valueAt(text, COMMAND) ?? "";
  if (feeds(command)) return text;
  if (typeof command !== "string" || type !== undefined && type !== "command") {
    throw new Failure(`${settingsFile()}: "title" is not a command; remove it, or pass --no-title`);
  }
  if (command.trim()) return withValue(text, COMMAND, titleCommand(command));
  return withValue(withValue(text, ["title", "type"], "command"), COMMAND, titleCommand(null));
}

function withoutFeed(text: string, before: string | null): string | null {
  parseJsonc(text, settingsFile());
  const command = valueAt(text, COMMAND);
  const original = typeof command === "string" ? wrappedBy(command) : undefined;
  if (original === undefined) return text;
  if (original !== null) return withValue(text, COMMAND, original);
  const rest = withoutValue(text, ["title"]);
  return before === null && rest.trim() === "{}" ? null : rest;
}
