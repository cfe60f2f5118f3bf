/** The keyboard: what each key does, and the line at the foot of the page that says so. */
import { html } from "./dom.ts";
import type { Navigation } from "./navigation.ts";
import type { Timeline } from "./timeline.ts";

const HINTS: [keys: string[], meaning: string][] = [
  [["←", "→"], "step"],
  [["Shift", "←", "→"], "step in this lane"],
  [["[", "]"], "jump to a change"],
  [["↑", "↓"], "lane"],
  [["Home", "End"], "first, latest"],
  [["+", "−"], "zoom"],
];

/** These scroll a panel of text, so there they keep their usual meaning. */
const SCROLLING = ["ArrowUp", "ArrowDown", "Home", "End", "PageUp", "PageDown"];

/** Listens for keys while `isShown`, and gives the line of hints. */
export function keyboard(navigation: Navigation, timeline: Timeline, isShown: () => boolean): HTMLElement {
  const actions: Record<string, (shift: boolean) => void> = {
    ArrowLeft: (shift) => shift ? navigation.stepInLane(-1) : navigation.step(-1),
    ArrowRight: (shift) => shift ? navigation.stepInLane(1) : navigation.step(1),
    ArrowUp: () => navigation.changeLane(-1),
    ArrowDown: () => navigation.changeLane(1),
    PageUp: () => navigation.step(-50),
    PageDown: () => navigation.step(50),
    Home: () => navigation.goTo(0),
    End: () => navigation.follow(),
    "[": () => navigation.stepToLandmark(-1),
    "]": () => navigation.stepToLandmark(1),
    "+": () => timeline.zoom(2),
    "=": () => timeline.zoom(2),
    "-": () => timeline.zoom(1 / 2),
  };
  document.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    // Many layouts type brackets with Alt or AltGr, so only Alt with an arrow is left to the browser.
    const isBrowsers = event.metaKey ||
      (event.key.length > 1 ? event.altKey || event.ctrlKey : event.ctrlKey && !event.altKey);
    const scrolls = SCROLLING.includes(event.key) &&
      (event.target as Element).closest(".step, .transcript, footer, nav");
    if (!action || isBrowsers || scrolls || !isShown()) return;
    event.preventDefault();
    action(event.shiftKey);
  });
  const hints = HINTS.map(([keys, meaning]) => html("span", {}, ...keys.map((key) => html("kbd", {}, key)), meaning));
  return html("p.keys", {}, ...hints);
}
