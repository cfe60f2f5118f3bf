/** The differences between two views, so that a live update carries only what changed. */
import type { Message } from "../agents/agent.ts";
import type { Heading, Lists, View } from "./view.ts";

/** A list's new length, and the items that differ by their index. */
export interface Patch<Item> {
  length: number;
  changed: [index: number, item: Item][];
}

export type Update = { heading?: Heading } & { [Name in keyof Lists]?: Patch<Lists[Name][number]> };

/** A transcript's changes since the version that the page named. Null for none. */
export interface TranscriptUpdate {
  version: number;
  patch: Patch<Message> | null;
}

const LISTS = ["sessions", "lanes", "entries", "calls"] as const satisfies (keyof Lists)[];

function isSame(a: unknown, b: unknown): boolean {
  return a === b || a !== undefined && JSON.stringify(a) === JSON.stringify(b);
}

/** What turns `before` into `after`, or null where they are equal. */
export function patchBetween<Item>(before: readonly Item[], after: readonly Item[]): Patch<Item> | null {
  const changed: Patch<Item>["changed"] = [];
  after.forEach((item, index) => isSame(before[index], item) || changed.push([index, item]));
  return changed.length > 0 || before.length !== after.length ? { length: after.length, changed } : null;
}

/** The list with a patch applied: the same list for none. */
export function patched<Item>(list: Item[], patch: Patch<Item> | null | undefined): Item[] {
  if (!patch) return list;
  const copy = list.slice(0, patch.length);
  for (const [index, item] of patch.changed) copy[index] = item;
  return copy;
}

/** What turns one view into the next, or null where they are equal. */
export function updateBetween(before: View, after: View): Update | null {
  const parts: [string, unknown][] = LISTS.map((name) => [name, patchBetween<unknown>(before[name], after[name])]);
  if (!isSame(before.heading, after.heading)) parts.push(["heading", after.heading]);
  const changed = parts.filter(([, part]) => part !== null);
  return changed.length > 0 ? Object.fromEntries(changed) : null;
}

/** The view with an update applied. Parts that did not change keep their identity. */
export function updated(view: View, update: Update): View {
  return {
    heading: update.heading ?? view.heading,
    sessions: patched(view.sessions, update.sessions),
    lanes: patched(view.lanes, update.lanes),
    entries: patched(view.entries, update.entries),
    calls: patched(view.calls, update.calls),
  };
}
