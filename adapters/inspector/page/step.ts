/** The selected lane's latest entry at the cursor: its event, the guards that were asked, and what came of it. */
import { type Reason, refusalMessage } from "../../../machines/budget/refusals.ts";
import { GUARD_SENTENCES } from "../guard-sentences.ts";
import type { Entry } from "../view.ts";
import { card, type Child, html, show } from "./dom.ts";
import { clock, count } from "./format.ts";
import { type Focus, latestOf, type Model, type StepEntry, type Track } from "./model.ts";
import type { Panel } from "./panel.ts";
import { stateLabel } from "./state-label.ts";
import { headline, whyIgnored } from "./wording.ts";

const LONGEST_VALUE = 600;

export function stepPanel(): Panel {
  const aside = html("span.aside");
  const body = html("div.body", { tabindex: 0 });
  let shown: Entry | undefined | null = null;

  function point(model: Model, { track, cursor }: Focus): void {
    const index = latestOf(track.entries, cursor) ?? -1;
    const entry = model.view.entries[index];
    aside.textContent = entry ? `${count(index + 1)} · ${clock(entry.at)} · ${track.name}` : track.name;
    if (entry === shown) return;
    shown = entry;
    show(
      body,
      entry
        ? [html("h3", { "data-kind": entry.kind }, headline(entry)), ...details(model, track, entry)]
        : [html("p.nothing", {}, "Nothing had happened in this lane yet.")],
    );
  }

  return { element: card("step", "Step", [aside], body), point };
}

function details(model: Model, track: Track, entry: Entry): Child[] {
  switch (entry.kind) {
    case "step":
      return stepDetails(entry);
    case "hook":
      return hookDetails(model, track, entry.payload);
    case "commit":
      return [quote(entry.text), fields([["commit", entry.commit], ["checkpoint", entry.checkpoint]])];
    case "refusal":
      return [html("h4", {}, "The agent was told"), html("p.callout.bad", {}, refusalMessage(entry.reason as Reason))];
  }
}

function stepDetails(step: StepEntry): Child[] {
  const { event: { type, at: _at, ...data }, from, to, turn, asked, ignored } = step;
  const outcome = from === to ? ["stays", stateLabel(to)] : [stateLabel(from), "→", stateLabel(to)];
  const eventFields = flattened(data);
  return [
    html("p.outcome", {}, html("code", {}, type), ...outcome, turn > 0 && html("span.turn", {}, `Turn ${turn}`)),
    ignored ? html("p.callout", {}, html("strong", {}, "Ignored. "), whyIgnored(step)) : quote(step.text),
    html("h4", {}, asked.length > 0 ? "Guards asked" : "No guards were asked"),
    html("ol.guards", {}, ...asked.map(guardRow)),
    eventFields.length > 0 && html("h4", {}, "Event"),
    fields(eventFields),
  ];
}

function guardRow([guard, answer]: StepEntry["asked"][number]): HTMLElement {
  return html(
    "li",
    { "data-answer": answer },
    html("span.badge", {}, answer ? "yes" : "no"),
    html("span", {}, GUARD_SENTENCES[guard], " ", html("code", {}, guard)),
  );
}

/** Fields that every hook of the lane repeats, such as its ids, go last. */
function hookDetails({ view }: Model, { entries }: Track, payload: unknown): Child[] {
  if (payload === null) return [html("p.nothing", {}, "The payload was not kept.")];
  const isHook = (index: number) => view.entries[index]!.kind === "hook";
  const ends = [entries.find(isHook)!, entries.findLast(isHook)!].map((index) =>
    new Map(flattened((view.entries[index] as Entry & { kind: "hook" }).payload))
  );
  const isRepeated = ([name, value]: [string, string]) => Number(ends.every((end) => end.get(name) === value));
  return [html("h4", {}, "Payload"), fields(flattened(payload).sort((a, b) => isRepeated(a) - isRepeated(b)))];
}

function quote(text: string | undefined): Child {
  return text && html("blockquote", {}, text);
}

function flattened(value: unknown, path = ""): [name: string, value: string][] {
  if (value === null || value === undefined) return [];
  if (typeof value !== "object") return [[path, String(value)]];
  return Object.entries(value).flatMap(([name, inner]) => flattened(inner, path ? `${path}.${name}` : name));
}

function fields(pairs: [name: string, value: string][]): HTMLElement {
  const clipped = (text: string) => text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
  return html(
    "dl.fields",
    {},
    ...pairs.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, clipped(value))]),
  );
}
