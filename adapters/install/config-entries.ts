import { isDeepStrictEqual } from "node:util";
import { isEmptyAt, type JsonPath, parseJsonc, requireKind, valueAt, withoutValue, withValue } from "../jsonc-text.ts";
import { isOurs } from "./hook-line.ts";

/** One thing that an agent's settings file must hold. */
export interface ConfigEntry {
  path: string[];
  value: unknown;
  /**
   * - `append`: the array at `path` holds `value`, in place of our older elements. Entries may share a path.
   * - `set`: the key is ours entirely. A value that it replaced comes back on removal.
   * - `default`: written only when the key is absent.
   */
  mode: "append" | "set" | "default";
}

/** The settings text with our entries. A broken or wrongly typed file is a Failure. */
export function withEntries(text: string, entries: ConfigEntry[], file: string): string {
  parseJsonc(text, file);
  for (const { path, value, mode } of entries) {
    if (mode === "append") {
      requireKind(text, path, "array", file);
      const wanted = entries.filter((entry) => isDeepStrictEqual(entry.path, path)).map((entry) => entry.value);
      text = withElements(text, path, wanted);
    } else {
      requireKind(text, path.slice(0, -1), "object", file);
      const found = valueAt(text, path);
      if (mode === "set" ? !sameJson(found, value) : found === undefined) text = withValue(text, path, value);
    }
  }
  return text;
}

/** The settings text without our entries, or null when the file was made for them and holds nothing else. */
export function withoutEntries(
  text: string,
  entries: ConfigEntry[],
  file: string,
  before: string | null,
): string | null {
  parseJsonc(text, file);
  let rest = text;
  for (const entry of entries) {
    const stripped = withoutEntry(rest, entry, before ?? "");
    if (stripped !== rest) rest = withoutEmptied(stripped, entry.path, before ?? "");
  }
  if (rest === text || before !== null) return rest;
  // A default stays while anything else does, since the agent needs it to read the rest.
  const bare = entries.reduce((left, { mode, path }) => mode === "default" ? withoutValue(left, path) : left, rest);
  return bare.trim() === "{}" ? null : rest;
}

/** Whether any of the entries' places holds one of our commands, current or not. */
export function holdsEntries(text: string, entries: ConfigEntry[]): boolean {
  return entries.some(({ path }) => holdsOurCommand(valueAt(text, path)));
}

function withoutEntry(text: string, { path, value, mode }: ConfigEntry, before: string): string {
  if (mode === "append") return withElements(text, path, []);
  const found = valueAt(text, path);
  if (mode === "default" || !(holdsOurCommand(found) || sameJson(found, value))) return text;
  const replaced = valueAt(before, path);
  return replaced === undefined ? withoutValue(text, path) : withValue(text, path, replaced);
}

/** Drops the containers along `path` that are now empty, unless the user had them before. */
function withoutEmptied(text: string, path: JsonPath, before: string): string {
  for (let place = path; place.length > 0; place = place.slice(0, -1)) {
    if (isEmptyAt(text, place) && valueAt(before, place) === undefined) text = withoutValue(text, place);
  }
  return text;
}

/** Makes `wanted` our only elements of an array. They keep their places, because Codex trusts a hook by its index. */
function withElements(text: string, path: JsonPath, wanted: unknown[]): string {
  const missing = [...wanted];
  const stale: number[] = [];
  const elements = elementsAt(text, path);
  for (const [index, element] of elements.entries()) {
    const match = missing.findIndex((value) => sameJson(ourShare(element), value));
    if (match >= 0) missing.splice(match, 1);
    else if (holdsOurCommand(element)) stale.push(index);
  }
  for (const index of stale.reverse()) {
    const place = [...path, index];
    const shared = handlersOf(elements[index]).some((handler) => !holdsOurCommand(handler));
    if (shared) text = withElements(text, [...place, "hooks"], []);
    else text = missing.length > 0 ? withValue(text, place, missing.pop()) : withoutValue(text, place);
  }
  for (const value of missing) text = withValue(text, [...path, elementsAt(text, path).length], value);
  return text;
}

function elementsAt(text: string, path: JsonPath): unknown[] {
  const found = valueAt(text, path);
  return Array.isArray(found) ? found : [];
}

/** The handlers of a matcher group. Every agent that has groups keeps them under `hooks`. */
function handlersOf(element: unknown): unknown[] {
  return element instanceof Object && "hooks" in element && Array.isArray(element.hooks) ? element.hooks : [];
}

/** An element without the handlers that the user added to it. */
function ourShare(element: unknown): unknown {
  const ours = handlersOf(element).filter(holdsOurCommand);
  return ours.length > 0 ? Object.assign({}, element, { hooks: ours }) : element;
}

function holdsOurCommand(value: unknown): boolean {
  return typeof value === "string"
    ? isOurs(value)
    : value instanceof Object && Object.values(value).some(holdsOurCommand);
}

/** Keys that `wanted` leaves undefined are never written, so they do not count. */
function sameJson(found: unknown, wanted: unknown): boolean {
  return isDeepStrictEqual(found, JSON.parse(JSON.stringify(wanted)));
}
