/** A lane for the session and each subagent, with the cursor that scrubs through the journal. */
import { card, html, markCurrent, reveal, show, svg } from "./dom.ts";
import { count } from "./format.ts";
import { Frame } from "./frame.ts";
import { lanePlot, MARKS } from "./lane-plot.ts";
import type { Focus, Model, Track } from "./model.ts";
import type { Navigation } from "./navigation.ts";
import type { Panel } from "./panel.ts";
import { spendRow } from "./spend.ts";
import { stateLabel } from "./state-label.ts";
import { axisLabels } from "./time-axis.ts";
import { headline } from "./wording.ts";

const NARROWEST_SPAN = 1 / 4096;

export interface Timeline extends Panel {
  /** Magnifies around the cursor, or with a factor below 1 shows more. */
  zoom(factor: number): void;
}

export function timeline(navigation: Navigation): Timeline {
  const axis = svg("svg.plot", { "aria-hidden": true });
  const position = html("span.position");
  const lanes = html("div.lanes", { tabindex: -1 });
  const spend = spendRow();
  const folds = html("div");
  const playhead = html("div.playhead");
  const overlay = html("div.overlay", {}, folds, playhead);
  const slider = html(
    "div.scrubber",
    { role: "slider", tabindex: 0, "aria-label": "Journal step", "aria-valuemin": 1 },
    html("div.row.axis", {}, position, axis),
    lanes,
    spend.element,
    overlay,
  );
  const button = (label: string, text: string, click: () => void) =>
    html("button", { click, title: label, "aria-label": label }, text);
  const latest = button("Follow the latest step (End)", "Latest", () => navigation.follow());
  const controls = html(
    "div.controls",
    {},
    html("div", {}, button("Zoom out (-)", "−", () => zoom(1 / 2)), button("Zoom in (+)", "+", () => zoom(2))),
    html(
      "div",
      {},
      button("Previous step (←)", "←", () => navigation.step(-1)),
      button("Next step (→)", "→", () => navigation.step(1)),
      latest,
    ),
  );
  let rows = new Map<number, HTMLElement>();
  let frame: Frame | undefined;
  let [from, span, session] = [0, 1, -1];
  let selected: number | undefined;

  function draw(model: Model): void {
    // The newest lanes are the ones at the cursor, so the list starts at its end and stays there until it is scrolled.
    const isAtEnd = session !== model.session.ref || lanes.scrollHeight - lanes.scrollTop - lanes.clientHeight < 1;
    const top = lanes.scrollTop;
    if (session !== model.session.ref) [from, span, session] = [0, 1, model.session.ref];
    from = Math.max(0, Math.min(1 - span, from));
    const drawn = frame = new Frame(model.scale, overlay.clientWidth, from, span);
    rows = new Map(model.tracks.map((track) => [track.ref, laneRow(model, track, drawn)]));
    show(lanes, [...rows.values()]);
    lanes.scrollTop = isAtEnd ? lanes.scrollHeight : top;
    show(axis, axisLabels(drawn));
    show(folds, model.scale.folds.map((fold) => foldBand(drawn, fold)));
    spend.draw(model, drawn);
  }

  function point(model: Model, focus: Focus): void {
    const { cursor, track, following } = focus;
    const place = placeOfCursor(model, focus);
    if (place < from || place > from + span) {
      from = place - span / 2;
      draw(model);
    }
    playhead.style.transform = `translateX(${frame!.xOfPlace(place)}px)`;
    const entry = model.view.entries[cursor];
    position.textContent = entry ? `Step ${count(cursor + 1)} of ${count(model.times.length)}` : "No steps yet";
    slider.ariaValueMax = String(model.times.length);
    slider.ariaValueNow = String(cursor + 1);
    slider.ariaValueText = position.textContent + (entry ? `: ${headline(entry)}` : "");
    latest.ariaPressed = String(following);
    markCurrent(lanes, rows.get(track.ref));
    if (selected !== track.ref && track.depth > 0) reveal(lanes, rows.get(track.ref)!, lanes.children[0]!.clientHeight);
    selected = track.ref;
    spend.point(model, focus);
  }

  function redraw(): void {
    draw(navigation.model);
    point(navigation.model, navigation.focus);
  }

  function zoom(factor: number): void {
    const place = placeOfCursor(navigation.model, navigation.focus);
    const next = Math.max(NARROWEST_SPAN, Math.min(1, span / factor));
    [from, span] = [place - (place - from) * next / span, next];
    redraw();
  }

  slider.addEventListener("pointerdown", (down) => {
    const target = down.target as Element;
    if (down.button !== 0 || target === lanes) return;
    const lane = Number(target.closest<HTMLElement>("[data-lane]")?.dataset.lane);
    if (lane) navigation.select(lane);
    if (!target.closest(".plot")) return;
    const scrub = ({ clientX }: PointerEvent) =>
      navigation.scrubTo(
        frame!.timeAt(clientX - overlay.getBoundingClientRect().left),
        navigation.model.byRef.get(lane),
      );
    slider.setPointerCapture(down.pointerId);
    slider.onpointermove = scrub;
    scrub(down);
  });
  slider.addEventListener("lostpointercapture", () => slider.onpointermove = null);
  slider.addEventListener("wheel", (event) => {
    // A pinch on a trackpad arrives like this too.
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.25 : 0.8);
  }, { passive: false });
  new ResizeObserver(() => {
    if (!frame || frame.width === overlay.clientWidth) return;
    // A change of layout can reset the scrolling, so the selected lane is brought into sight again.
    selected = undefined;
    redraw();
  }).observe(overlay);

  return { element: card("timeline", "Timeline", [legend(), controls], slider), draw, point, zoom };
}

function placeOfCursor({ scale, times }: Model, { cursor }: Focus): number {
  return cursor < 0 ? 0 : scale.placeOf(times[cursor]!);
}

function laneRow(model: Model, track: Track, frame: Frame): HTMLElement {
  const name = html("span.name", { title: track.name }, track.name);
  name.style.setProperty("--depth", String(track.depth));
  return html("div.row.lane", { "data-lane": track.ref }, name, lanePlot(model, track, frame));
}

function foldBand(frame: Frame, [from, to]: [number, number]): HTMLElement {
  const band = html("div.fold");
  band.style.left = `${frame.xOfPlace(from)}px`;
  band.style.width = `${frame.xOfPlace(to) - frame.xOfPlace(from)}px`;
  return band;
}

function legend(): HTMLElement {
  const mark = (name: keyof typeof MARKS, text: string) =>
    html(
      "span",
      {},
      svg("svg", { viewBox: "-9 -9 18 18" }, svg(`path.mark.${name}`, { d: `M0 0${MARKS[name]}` })),
      text,
    );
  return html(
    "div.legend",
    { "aria-hidden": true },
    stateLabel("active", "Working"),
    stateLabel("awaiting_subagents", "Paused"),
    stateLabel("wake_up", "Woken"),
    mark("turn", "Turn"),
    mark("commit", "Commit"),
    mark("refusal", "Refusal"),
    mark("ignored", "Ignored"),
  );
}
