/** The part of an agent's own total that no recorded call explains: compaction, titles and other side calls. */
import { costBetween, lastLeftAt, splitTasks } from "../../adapters/store/reported-cost.ts";
import { findSession, type Session } from "../../adapters/store/sessions.ts";
import type { Store } from "../../adapters/store/store.ts";
import { roundDollars } from "../../machines/usage.ts";

/** A subagent that went on in another session when its own was cleared, and was counted in that one's total from then. */
interface Move {
  ref: number;
  to: number;
  at: number;
}

/** Sums that differ by less than this are the same sum, rounded differently. */
const NOISE_USD = 1e-8;

/** A function from a family to its unattributed cost in US dollars: null where that cannot be known. */
export function unattributedCosts(store: Store): (family: Session[]) => number | null {
  let moves: Move[] | undefined;
  return (family) => {
    const root = family.find(({ parent }) => parent === null)!;
    const inherited = inheritedCost(store, root);
    if (root.reportedCost === null || inherited === null) return null;
    moves ??= movesIn(store);
    // The total says nothing of what a session has done since it was resumed.
    const until = root.state === "ended" ? Infinity : lastLeftAt(store, root.ref) ?? Infinity;
    const costs = [
      ...family.map(({ ref }) => costBetween(store, ref, 0, moves!.find((move) => move.ref === ref)?.at ?? until)),
      ...moves.filter(({ to }) => to === root.ref).map(({ ref, at }) => costBetween(store, ref, at, until)),
    ];
    if (costs.includes(null)) return null;
    const left = costs.reduce<number>((left, cost) => left - cost!, root.reportedCost - inherited);
    // The total can be the lower one: it leaves out a call that was cut off as the agent was terminated.
    return left < NOISE_USD ? 0 : roundDollars(left);
  };
}

/** A fork carries its source's total on only if it also keeps the time that the total counts from. */
function inheritedCost(store: Store, { agent, forkedFrom, reportedSince, sourceCost }: Session): number | null {
  if (forkedFrom === null) return 0;
  const sourceSince = findSession(store, agent, forkedFrom)?.reportedSince ?? null;
  if (sourceSince === null || reportedSince === null) return null;
  return sourceSince === reportedSince ? sourceCost : 0;
}

function movesIn(store: Store): Move[] {
  return splitTasks(store).flatMap(({ ref, root, agent, paths }) =>
    [...new Set(paths.flatMap((path) => path.split("/")))].flatMap((folder) => {
      const host = findSession(store, agent, folder);
      return host?.parent === null && host.ref !== root
        ? [{ ref, to: host.ref, at: host.reportedSince ?? host.startedAt }]
        : [];
    })
  );
}
