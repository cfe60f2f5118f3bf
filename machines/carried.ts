/** Whether a commit took over a change that was committed before. One line in common is too little to say so. */
import type { Change, Difference } from "./change.ts";

/** Whether the change and the difference are mostly the same lines. Either may be a part of the other. */
export function sharesMost(change: Change, difference: Difference): boolean {
  const { added, gained, shared } = countLines(change, difference);
  return shared * 2 >= Math.min(added, gained);
}

/** Whether the difference has most of the lines that the change added. */
export function hasMost(change: Change, difference: Difference): boolean {
  const { added, shared } = countLines(change, difference);
  return added === 0 || shared * 2 > added;
}

/** Whether the difference has nearly all lines that the change added, which typing something similar does not give. */
export function hasNearlyAll(change: Change, difference: Difference): boolean {
  const { added, shared } = countLines(change, difference);
  return shared * 5 >= added * 4;
}

function countLines({ before, after }: Change, { base, result }: Difference) {
  const added = new Set(after.lines).difference(new Set((before ?? base).lines));
  const gained = new Set(result.lines).difference(new Set(base.lines));
  return { added: added.size, gained: gained.size, shared: added.intersection(gained).size };
}
