import type { Focus, Model } from "./model.ts";

/** A part of the page. Drawing is for new data; pointing runs on every frame of a scrub, so it must be cheap. */
export interface Panel {
  element: HTMLElement;
  draw?(model: Model): void;
  point?(model: Model, focus: Focus): void;
}
