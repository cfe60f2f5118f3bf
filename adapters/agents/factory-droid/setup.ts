import { existsSync } from "node:fs";
import { join } from "node:path";
import { holdsEntries } from "../../install/config-entries.ts";
import type { ConfigEntry, ConfigFile } from "../../install/config-file.ts";
import { valueAt } from "../../jsonc-text.ts";
import { readJsonc } from "../../jsonc-file.ts";
import { readUserFile } from "../../user-file.ts";
import type { AgentSetup, Finding } from "../agent.ts";
import { hookGroups } from "../hook-entries.ts";
import { factoryFolder } from "./folders.ts";
import { EDIT_TOOLS } from "./tools.ts";

const EVENTS = {
  SessionStart: null,
  UserPromptSubmit: null,
  // Every tool, because a Worker that is out of budget is refused whichever it tries next.
  PreToolUse: "*",
  PostToolUse: [...EDIT_TOOLS, "Execute", "Task", "TaskStop"].join("|"),
  Stop: null,
  SubagentStop: null,
  Notification: null,
  SessionEnd: null,
};

/** A file that can hold hooks. */
interface Place {
  file: string;
  entries: ConfigEntry[];
  /** Droid reads hooks from it, unless a place before it is in use. */
  isInUse: boolean;
  hasOurs: boolean;
}

/** The places in a `.factory` folder, in the order in which Droid prefers them. */
function placesIn(folder: string): Place[] {
  return ["hooks.json", "hooks/hooks.json", "settings.json"].map((name) => {
    const file = join(folder, name);
    const readable = readableText(file);
    const text = readable ?? "";
    const isSettings = name === "settings.json";
    const wrapped = valueAt(text, ["hooks"]);
    // Today a hooks.json has the events at its root. One that an older Droid reads has them under `hooks`.
    const isBare = wrapped === undefined || Object.keys(EVENTS).some((event) => valueAt(text, [event]));
    const entries = hookGroups("factory-droid", EVENTS, { root: !isSettings && isBare ? [] : ["hooks"] });
    // Settings that cannot be read may hold hooks.
    const isInUse = isSettings && readable !== null
      ? Object.values(wrapped ?? {}).some(Array.isArray)
      : existsSync(file);
    return { file, entries, isInUse, hasOurs: holdsEntries(text, entries) };
  });
}

/** Null for a file that cannot be read. The cause is told when it is the one to be edited. */
function readableText(file: string): string | null {
  try {
    readJsonc(file);
    return readUserFile(file) ?? "";
  } catch {
    return null;
  }
}

/** Our hooks join the file that Droid reads, since a new hooks.json would hide the others. */
function configsIn(folder: string): ConfigFile[] {
  const places = placesIn(folder);
  const current = places.find(({ isInUse }) => isInUse) ?? places[0]!;
  return places.filter((place) => place === current || place.hasOurs).map(({ file, entries }) => ({ file, entries }));
}

function hiddenHooks(folder: string): Finding[] {
  const [current, ...others] = placesIn(folder).filter(({ isInUse }) => isInUse);
  return others.filter(({ hasOurs }) => current?.hasOurs && !hasOurs).map(({ file }) => ({
    level: "warning",
    message: `${current!.file} may hide the hooks in ${file}; keep them all in one file`,
  }));
}

function switchedOff(folders: string[]): Finding[] {
  const files = folders.flatMap((folder) => ["settings.local.json", "settings.json"].map((name) => join(folder, name)));
  return ["hooksDisabled", "allowManagedHooksOnly"].flatMap((key): Finding[] => {
    const nearest = files.map((file) => ({ file, value: valueAt(readableText(file) ?? "", [key]) }))
      .find(({ value }) => value !== undefined);
    if (nearest?.value !== true) return [];
    return [{ level: "problem", message: `it skips the hooks while ${nearest.file} sets ${key}; remove that key` }];
  });
}

export const setup: AgentSetup = {
  signs: () => ({ programs: ["droid"], repositoryFolders: [".factory"], userFolders: [factoryFolder()] }),
  repositoryConfigs: ({ root }) => configsIn(join(root, ".factory")),
  userConfigs: () => configsIn(factoryFolder()),
  check({ root }) {
    const folders = [join(root, ".factory"), factoryFolder()];
    return [
      ...switchedOff(folders),
      ...folders.flatMap(hiddenHooks),
      { level: "ok", message: "a Droid that is already running needs a restart, or a review in /hooks, to use them" },
    ];
  },
};
