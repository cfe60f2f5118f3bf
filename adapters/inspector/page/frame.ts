import type { TimeScale } from "./time-scale.ts";

/** Room at both ends of the plot, so that a mark on the first or last moment is whole. */
const MARGIN = 12;

/** The part of the session that the timeline shows, in pixels. */
export class Frame {
  constructor(readonly scale: TimeScale, readonly width: number, readonly from: number, readonly span: number) {}

  xOfPlace(place: number): number {
    const x = MARGIN + (place - this.from) / this.span * (this.width - 2 * MARGIN);
    // Far outside the plot, shapes only cost time to draw.
    return Math.round(Math.max(-50, Math.min(this.width + 50, x)));
  }

  xOf(at: number): number {
    return this.xOfPlace(this.scale.placeOf(at));
  }

  timeAt(x: number): number {
    return this.scale.timeAt(this.from + (x - MARGIN) / (this.width - 2 * MARGIN) * this.span);
  }
}
