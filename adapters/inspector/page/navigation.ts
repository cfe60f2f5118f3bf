/** Moves the cursor and the selected lane. */
import type { Focus, Model, Track } from "./model.ts";
import { lastUpTo } from "./search.ts";

export type Direction = 1 | -1;

export class Navigation {
  model!: Model;
  /** Null follows the newest entry. */
  #cursor: number | null = null;
  #lane: number | null = null;

  constructor(private readonly changed: () => void) {}

  /** Takes newer data. Another session starts at its end, on its main agent. */
  setModel(model: Model): void {
    if (model.session.ref !== this.model?.session.ref) this.#cursor = this.#lane = null;
    this.model = model;
  }

  get focus(): Focus {
    const { times, byRef, tracks } = this.model;
    const cursor = Math.min(this.#cursor ?? Infinity, times.length - 1);
    return { cursor, track: byRef.get(this.#lane ?? -1) ?? tracks[0]!, following: this.#cursor === null };
  }

  /** Goes to a journal entry and its lane. An index that names none changes nothing. */
  goTo(index: number | undefined): void {
    const entry = this.model.view.entries[index ?? -1];
    if (!entry) return;
    this.#cursor = index!;
    this.select(entry.session);
  }

  follow(): void {
    this.#cursor = null;
    this.changed();
  }

  select(lane: number): void {
    this.#lane = lane;
    this.changed();
  }

  step(by: number): void {
    this.goTo(Math.max(0, Math.min(this.model.times.length - 1, this.focus.cursor + by)));
  }

  stepInLane(direction: Direction): void {
    const { track: { entries }, cursor } = this.focus;
    this.goTo(entries[direction > 0 ? lastUpTo(entries, cursor) + 1 : lastUpTo(entries, cursor - 1)]);
  }

  /** Goes to the nearest change of state, commit, refusal or ignored event. */
  stepToLandmark(direction: Direction): void {
    const { entries } = this.model.view;
    for (let index = this.focus.cursor + direction, entry; (entry = entries[index]); index += direction) {
      if (entry.kind === "step" ? entry.from !== entry.to || wasTurnedAway(entry) : entry.kind !== "hook") {
        return this.goTo(index);
      }
    }
  }

  changeLane(direction: Direction): void {
    const { tracks } = this.model;
    const track = tracks[tracks.indexOf(this.focus.track) + direction];
    if (track) this.select(track.ref);
  }

  /** Goes to the entry nearest to a time: of one lane, or of any. */
  scrubTo(at: number, track?: Track): void {
    const { times } = this.model;
    const indexes = track?.entries ?? Array.from(times.keys());
    const before = lastUpTo(indexes, at, (index) => times[index]!);
    const distance = (index: number) => Math.abs(times[index]! - at);
    this.goTo(indexes.slice(Math.max(0, before), before + 2).sort((a, b) => distance(a) - distance(b))[0]);
  }
}

/** A guard said that the event must not count, as opposed to no rule having asked for it. */
export function wasTurnedAway({ ignored }: { ignored: string | null }): boolean {
  return ignored !== null && ignored !== "unhandled";
}
