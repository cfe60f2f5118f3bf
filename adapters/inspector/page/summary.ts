import { refusalMessage } from "../../../machines/budget/refusals.ts";
import type { Cap } from "../view.ts";
import { type Child, html, show } from "./dom.ts";
import { clock, compact, cost, count, day, dollars, tokens } from "./format.ts";
import type { Model } from "./model.ts";
import type { Panel } from "./panel.ts";
import { titleOf } from "./session-list.ts";
import { stateLabel } from "./state-label.ts";

/** The session's name and its totals as they are now. */
export function summary(): Panel {
  const element = html("header.summary");

  function draw({ session, tracks, scale, view: { entries, heading: { limits } } }: Model): void {
    const started = scale.timeAt(0);
    const facts = [session.agent, session.branch, `${day(started)}, ${clock(started)}`, session.id.slice(0, 8)];
    show(element, [
      html(
        "div.identity",
        {},
        html("h1", { title: titleOf(session) }, titleOf(session)),
        html(
          "p",
          {},
          stateLabel(session.state),
          limits?.refusing && html("span.badge.bad", { title: refusalMessage(limits.refusing) }, "Refusing subagents"),
          html("span", { title: session.id }, facts.filter(Boolean).join(" · ")),
        ),
      ),
      html(
        "dl",
        {},
        figure("Turns", count(tracks[0]!.turns)),
        capped("Subagents", limits?.spawns, count) ?? figure("Subagents", count(tracks.length - 1)),
        figure("Commits", count(entries.filter(({ kind }) => kind === "commit").length)),
        figure("Tokens", tokens(session.usage, compact)),
        figure("Cost", cost(session.usage)),
        capped("Subagent tokens", limits?.tokens, compact),
        capped("Subagent budget", limits?.cost, dollars),
      ),
    ]);
  }

  return { element, draw };
}

function figure(name: string, ...value: Child[]): HTMLElement {
  return html("div", {}, html("dt", {}, name), html("dd", {}, ...value));
}

function capped(name: string, cap: Cap | null | undefined, write: (value: number) => string): HTMLElement | null {
  if (!cap) return null;
  const element = figure(name, write(cap.used), html("small", {}, ` of ${write(cap.most)}`));
  element.classList.toggle("spent", cap.used >= cap.most);
  return element;
}
