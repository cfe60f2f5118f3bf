/** Puts the page together, and redraws it at most once a frame. */
import { type Boot, EMPTY_VIEW } from "../view.ts";
import { html, show } from "./dom.ts";
import { emptyState } from "./empty-state.ts";
import { keyboard } from "./keys.ts";
import { modelOf } from "./model.ts";
import { Navigation } from "./navigation.ts";
import { sessionList, titleOf } from "./session-list.ts";
import { type Connection, liveSource, snapshotSource } from "./source.ts";
import { statechart } from "./statechart.ts";
import { stepPanel } from "./step.ts";
import { summary } from "./summary.ts";
import { taskTree } from "./tasks.ts";
import { timeline } from "./timeline.ts";
import { transcript } from "./transcript.ts";

const { chart, snapshot } = JSON.parse(document.getElementById("boot")!.textContent) as Boot;

let view = EMPTY_VIEW;
let connection: Connection = "live";
let hasNewData = false;
let isScheduled = false;

function receive(next: typeof view, state: Connection): void {
  [view, connection, hasNewData] = [next, state, true];
  schedule();
}

const source = snapshot ? snapshotSource(snapshot, receive) : liveSource(receive);
const navigation = new Navigation(schedule);
const sessions = sessionList((session) => {
  history.replaceState(null, "", `#${session}`);
  source.open(session);
});
const lanes = timeline(navigation);
const panels = [summary(), lanes, statechart(chart), stepPanel(), taskTree(navigation), transcript(source)];
const board = html("div.board", {}, ...panels.map(({ element }) => element));
board.append(keyboard(navigation, lanes, () => board.isConnected));
const problem = html("pre.callout.bad.problem", { role: "alert", hidden: "" });
const content = html("div");
document.body.append(sessions.element, html("main", {}, problem, content));
source.open(Number(location.hash.slice(1)) || null);

function schedule(): void {
  if (isScheduled) return;
  isScheduled = true;
  requestAnimationFrame(() => {
    isScheduled = false;
    if (hasNewData) draw();
    hasNewData = false;
    if (board.isConnected) { for (const panel of panels) panel.point?.(navigation.model, navigation.focus); }
  });
}

function draw(): void {
  const model = modelOf(view);
  sessions.draw(view, connection);
  problem.textContent = connection === "disconnected"
    ? "The inspector has stopped. Run turnbook --inspect again and open its new URL."
    : view.heading.problem;
  problem.hidden = !problem.textContent;
  document.title = `${model ? titleOf(model.session).slice(0, 60) : view.heading.name} · Turnbook`;
  if (!model) return void show(content, [emptyState(view.heading, connection, chart)]);
  if (!board.isConnected) show(content, [board]);
  navigation.setModel(model);
  for (const panel of panels) panel.draw?.(model);
}
