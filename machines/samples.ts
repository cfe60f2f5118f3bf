/** Decides how calls from a sampled feed stand beside the same calls in a transcript, so that none counts twice. */
import type { Call } from "./usage.ts";

/** Starts the key of every sampled call. */
export const SAMPLE_PREFIX = "sample:";

type Row = Pick<Call, "key" | "tokens" | "apiCalls"> & { turn: number | null };

export interface Pairing<R> {
  /** Samples that the transcript's own figures replace. */
  replaced: R[];
  /** The transcript's calls without figures that a sample stands in for. */
  covered: Set<R>;
}

/** Pairs one thread's samples with its calls of unknown size. Takes the rows oldest first. */
export function pairSamples<R extends Row>(rows: R[]): Pairing<R> {
  const samples = rows.filter(isSample);
  const measured = new Set(rows.filter(isMeasured).map(({ turn }) => turn));
  const unknown = Map.groupBy(rows.filter((row) => !isSample(row) && !isMeasured(row)), ({ turn }) => turn);
  // An agent can be upgraded in mid-conversation, and then the samples of its earlier turns are all that is known.
  const stands = ({ turn }: R) => measured.size === 0 || unknown.has(turn) && !measured.has(turn);

  const covered = new Set<R>();
  for (const { turn } of samples.filter((sample) => stands(sample) && sample.apiCalls)) {
    // A turn's last sample can land after the next prompt.
    const call = unknown.get(turn)?.shift() ?? unknown.get((turn ?? 0) - 1)?.pop();
    if (call) covered.add(call);
  }
  return { replaced: samples.filter((sample) => !stands(sample)), covered };
}

export function isSample({ key }: Row): boolean {
  return key.startsWith(SAMPLE_PREFIX);
}

/** Whether the transcript gave this call figures. A covered call holds zeros, which are none. */
export function isMeasured(row: Row): boolean {
  return !isSample(row) && Object.values(row.tokens ?? {}).some((figure) => figure > 0);
}
