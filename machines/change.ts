/** Whether a commit, or the working tree, still holds what an agent did to a file. */
import { type Print, sameContent } from "./print.ts";

/** An agent's net change to one file. */
export interface Change {
  /** Null where the file was not seen beforehand; its committed version then stands in. */
  before: Print | null;
  after: Print;
}

/** A file's passage from a committed version to a later one. */
export interface Difference {
  base: Print;
  result: Print;
  /** The stems (see `stemsOf`) of both versions, computed only when whole lines do not settle the question. */
  stems?: () => { base: number[]; result: number[] };
}

/** Whether the difference contains at least part of the change. */
export function holds({ before: seen, after }: Change, { base, result, stems }: Difference): boolean {
  const before = seen ?? base;
  if (after.whole !== 0 && sameContent(before, after)) return false;
  if (after.size < 0 || result.size < 0) return after.size === result.size && base.size >= 0;
  const added = without(after.lines, before.lines);
  if (added.length > 0) {
    const gained = without(result.lines, base.lines);
    if (overlaps(added, gained, gained.length)) return true;
    const extended = stems?.();
    return !!extended && overlaps(added, without(extended.result, extended.base), gained.length);
  }
  // Only a pure deletion is known by what it removed: whoever rewrites a line also removes it.
  const removed = without(before.lines, after.lines);
  const lost = without(base.lines, result.lines);
  if (removed.length > 0) return overlaps(removed, lost, lost.length);
  return sameContent(after, result);
}

/** The net change after one more edit. What somebody else did between the two edits is left out of it. */
export function extend(earlier: Change, next: Change): Change {
  const { before } = earlier;
  if (!before || !next.before || sameContent(earlier.after, next.before)) return { before, after: next.after };
  const kept = without(before.lines, without(earlier.after.lines, next.before.lines));
  const theirs = without(next.before.lines, earlier.after.lines);
  const restored = without(theirs, without(before.lines, earlier.after.lines));
  return { before: { ...next.before, lines: [...kept, ...restored] }, after: next.after };
}

/** The change of a tool that wrote these lines into a file that now has this print, or null if it has none of them. */
export function changeThatWrote(lines: number[], now: Print): Change | null {
  const others = without(now.lines, lines);
  return others.length === now.lines.length ? null : { before: { size: 0, whole: 1, lines: others }, after: now };
}

/** A few short lines in common, such as `return null`, are chance unless they are much of the smaller change. */
function overlaps(ours: number[], theirs: number[], theirSize: number): boolean {
  const shared = without(ours, without(ours, theirs));
  return shared.some((hash) => hash < 0) || shared.length > 0 && shared.length * 4 >= Math.min(ours.length, theirSize);
}

/** Multiset difference. */
function without(lines: number[], taken: number[]): number[] {
  const counts = new Map<number, number>();
  for (const hash of taken) counts.set(hash, (counts.get(hash) ?? 0) + 1);
  return lines.filter((hash) => {
    const left = counts.get(hash) ?? 0;
    if (left > 0) counts.set(hash, left - 1);
    return left === 0;
  });
}

/** Whether a file that differs from its commit certainly has none of the change left. */
export function isDiscarded({ before, after }: Change, now: Print, stems: () => number[]): boolean {
  // A missing file may have been renamed, with the change in it.
  if (!before || now.size < 0) return false;
  if (now.whole !== 0 && now.whole === before.whole) return true;
  const added = without(after.lines, before.lines);
  const isMissingFrom = (lines: number[]) => without(added, lines).length === added.length;
  return added.length > 0 && isMissingFrom(now.lines) && isMissingFrom(stems());
}
