import { lastUpTo } from "./search.ts";

/** A silence longer than this is folded, so that a lunch break does not squeeze the work into a sliver. */
const LONGEST_SHOWN_MS = 5 * 60_000;

/** Maps times to places from 0 to 1 and back, evenly but for folded silences. */
export class TimeScale {
  readonly #knots: { at: number; place: number }[] = [];
  /** The folded silences, as places. */
  readonly folds: [from: number, to: number][] = [];

  /** `times` are all the moments at which something happened, in any order. */
  constructor(times: number[]) {
    const sorted = Float64Array.from(times.length > 0 ? times : [Date.now()]).sort();
    const stretches = [{ from: sorted[0]!, to: sorted[0]! }];
    for (const at of sorted) {
      if (at - stretches.at(-1)!.to > LONGEST_SHOWN_MS) stretches.push({ from: at, to: at });
      else stretches.at(-1)!.to = at;
    }
    const fold = Math.min(0.015, 0.2 / stretches.length);
    const lengths = stretches.map(({ from, to }) => to - from + 1);
    const perMs = (1 - fold * (stretches.length - 1)) / lengths.reduce((sum, length) => sum + length);
    let place = 0;
    stretches.forEach(({ from }, index) => {
      if (index > 0) this.folds.push([place, place += fold]);
      this.#knots.push({ at: from, place }, { at: from + lengths[index]!, place: place += lengths[index]! * perMs });
    });
  }

  placeOf(at: number): number {
    return this.#convert(at, "at", "place");
  }

  timeAt(place: number): number {
    return this.#convert(place, "place", "at");
  }

  #convert(value: number, from: "at" | "place", to: "at" | "place"): number {
    const index = Math.max(0, Math.min(this.#knots.length - 2, lastUpTo(this.#knots, value, (knot) => knot[from])));
    const [left, right] = [this.#knots[index]!, this.#knots[index + 1]!];
    return left[to] + (value - left[from]) / (right[from] - left[from]) * (right[to] - left[to]);
  }
}
