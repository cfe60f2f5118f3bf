import type { SessionSummary, View } from "../view.ts";
import { html, show } from "./dom.ts";
import { cost, moment, plural } from "./format.ts";
import type { Connection } from "./source.ts";
import { stateLabel } from "./state-label.ts";

const CONNECTIONS: Record<Connection, string> = { live: "Live", disconnected: "Disconnected", snapshot: "Snapshot" };

/** A session's first prompt, or what stands in for one. */
export function titleOf({ title, id }: SessionSummary): string {
  return title || `Session ${id.slice(0, 8)}`;
}

/** The sidebar: what is being inspected, and its sessions, newest first. */
export function sessionList(open: (session: number) => void) {
  const status = html("span.connection", { role: "status" });
  const name = html("p.source");
  const list = html("ul");
  const brand = html("header", {}, html("strong", {}, "Turnbook"), status, name);

  function row(session: SessionSummary, isShown: boolean): HTMLElement {
    const { ref, state, agent, lastAt, usage } = session;
    const button = html(
      "button",
      { click: () => open(ref), "data-key": ref, "aria-current": isShown || null, title: `${session.id} (${state})` },
      html("span.title", {}, titleOf(session)),
      stateLabel(state, `${agent} · ${moment(lastAt)}`),
      html("span.figure", {}, usage && cost(usage)),
    );
    return html("li", {}, button);
  }

  function draw({ heading, sessions }: View, connection: Connection): void {
    status.dataset.connection = connection;
    if (status.textContent !== CONNECTIONS[connection]) status.textContent = CONNECTIONS[connection];
    name.textContent = name.title = heading.name;
    show(list, [
      ...sessions.toReversed().map((session) => row(session, session.ref === heading.shown)),
      heading.unlisted > 0 &&
      html("li.note", {}, `${plural(heading.unlisted, "older session")}: open one with turnbook --inspect ID`),
    ]);
  }

  return { element: html("nav.sessions", { "aria-label": "Sessions" }, brand, list), draw };
}
