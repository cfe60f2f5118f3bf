/** The task tree: who did what, and where the money went. */
import { IN_TURN } from "../../../machines/session/events.ts";
import { totalTokens } from "../../../machines/usage.ts";
import { card, html, markCurrent, reveal, show } from "./dom.ts";
import { cost, count, tokens } from "./format.ts";
import type { Focus, Model, Track } from "./model.ts";
import type { Navigation } from "./navigation.ts";
import type { Panel } from "./panel.ts";
import { stateLabel } from "./state-label.ts";

const MOST_FILES = 200;

export function taskTree(navigation: Navigation): Panel {
  const titles = ["Task", "State", "Files", "Tokens", "Cost", "Share"];
  const head = html("thead", {}, html("tr", {}, ...titles.map((title) => html("th", { scope: "col" }, title))));
  const body = html("tbody");
  const scroller = html("div.body", { tabindex: -1 }, html("table", {}, head, body));
  const detail = html("footer", { tabindex: 0 });
  let rows = new Map<number, HTMLElement>();
  let shown: Track | undefined;

  function row(track: Track, share: number): HTMLElement {
    const { ref, name, type, depth, files, usage } = track;
    const label = html("button.name", { "data-key": ref, tabindex: -1, title: name }, name);
    if (type && type !== name) label.append(html("small", {}, type));
    label.style.setProperty("--depth", String(depth));
    const bar = html(depth === 0 ? "span.share.main" : "span.share.subagents");
    bar.style.width = `${share * 100}%`;
    const cells = [label, outcome(track), count(files.length), tokens(usage), cost(usage), bar];
    return html("tr", { click: () => navigation.select(ref) }, ...cells.map((cell) => html("td", {}, cell)));
  }

  function draw({ tracks, session }: Model): void {
    const isPriced = typeof session.usage?.cost_usd === "number";
    const size = ({ usage }: Track) => (isPriced ? usage?.cost_usd : usage && totalTokens(usage)) ?? 0;
    const largest = Math.max(...tracks.map(size)) || 1;
    rows = new Map(tracks.map((track) => [track.ref, row(track, size(track) / largest)]));
    show(body, [...rows.values()]);
  }

  function point(_model: Model, { track }: Focus): void {
    if (track === shown) return;
    const current = rows.get(track.ref)!;
    // One stop for Tab however many tasks there are; the arrow keys move between them.
    body.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    const button = current.querySelector("button")!;
    button.tabIndex = 0;
    if (body.contains(document.activeElement)) button.focus({ preventScroll: true });
    markCurrent(body, current);
    if (track.ref !== shown?.ref) reveal(scroller, current, head.clientHeight);
    shown = track;
    show(detail, [usageLine(track), fileList(track)]);
  }

  return { element: card("tasks", "Tasks", [], scroller, detail), draw, point };
}

function outcome({ state, parent, lost }: Track): HTMLElement {
  if (IN_TURN.includes(state)) return stateLabel(state, state === "awaiting_subagents" ? "paused" : "running");
  return stateLabel(state, parent === null ? state : lost ? "lost" : "finished");
}

function usageLine({ usage, model }: Track): HTMLElement {
  const parts = usage
    ? [
      `${count(usage.input_tokens)} in`,
      `${count(usage.output_tokens)} out`,
      `${count(usage.cache_read_tokens)} cache read`,
      `${count(usage.cache_creation_tokens)} cache write`,
    ]
    : ["The agent reported no tokens."];
  return html("p", {}, [model, ...parts].filter(Boolean).join(" · "));
}

function fileList({ files }: Track): HTMLElement {
  if (files.length === 0) return html("p", {}, "No files changed.");
  const more = files.length > MOST_FILES && html("li", {}, `and ${count(files.length - MOST_FILES)} more`);
  return html("ul.files", {}, ...files.slice(0, MOST_FILES).map((file) => html("li", {}, file)), more);
}
