/** The selected lane's conversation, kept at the message that the cursor has reached. */
import type { Message } from "../../agents/agent.ts";
import { card, html, markCurrent, reveal, show } from "./dom.ts";
import { clock, plural } from "./format.ts";
import { type Focus, type Model, timeAt } from "./model.ts";
import type { Panel } from "./panel.ts";
import type { Source } from "./source.ts";

/** How many messages are drawn on each side of the current one, and added by each "show more". */
const PAGE = 40;
/** A scrub crosses many lanes and messages; the transcript waits until it rests. */
const REST_MS = 80;

const ROLES: Record<Message["role"], string> = {
  user: "Prompt",
  assistant: "Agent",
  tool_call: "Tool",
  tool_result: "Result",
  system: "System",
};

export function transcript(source: Source): Panel {
  const aside = html("span.aside");
  const body = html("div.body", { tabindex: 0 });
  const items = new WeakMap<Message, HTMLElement>();
  let loaded = { lane: -1, lines: -1, messages: [] as Message[] };
  let [from, to] = [0, 0];
  let wanted: { lane: number; lines: number; at: number } | undefined;
  let loadMs = 0;
  let root = "";
  let reached: number | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let work = Promise.resolve();

  function drawRange(start: number, end: number): void {
    const { messages } = loaded;
    [from, to] = [Math.max(0, start), Math.min(messages.length, end)];
    const more = (key: string, hidden: number, click: () => void) =>
      hidden > 0 && html("button.more", { click, "data-key": key }, `Show more of ${plural(hidden, `${key} message`)}`);
    const itemOf = (message: Message) =>
      items.get(message) ?? items.set(message, messageItem(message, root)).get(message);
    show(body, [
      messages.length === 0 && html("p.nothing", {}, "No transcript is kept for this lane."),
      more("earlier", from, () => drawRange(from - PAGE, to)),
      ...messages.slice(from, to).map(itemOf),
      more("later", messages.length - to, () => drawRange(from, to + PAGE)),
    ]);
  }

  async function catchUp(): Promise<void> {
    const { lane, lines, at } = wanted!;
    const isOtherLane = lane !== loaded.lane;
    const isStale = isOtherLane || lines !== loaded.lines;
    // Someone who has scrolled back to read is left there when new lines arrive.
    const isReading = !isOtherLane && at === reached && body.scrollHeight - body.scrollTop - body.clientHeight > 40;
    if (isStale) {
      // A huge transcript takes the server long to read, so while it grows it is asked for less often.
      if (!isOtherLane) await new Promise((resume) => setTimeout(resume, 4 * loadMs));
      const started = performance.now();
      loaded = { lane, lines, messages: await source.transcript(lane) };
      loadMs = performance.now() - started;
    }
    const { messages } = loaded;
    const index = at === Infinity
      ? messages.length - 1
      : messages.findLastIndex((message) => (message.at ?? Infinity) <= at);
    reached = at;
    if (isReading) return drawRange(from, to);
    if (isStale || index < from || index >= to) drawRange(index - PAGE, index + PAGE);
    const current = messages[index] && items.get(messages[index]);
    markCurrent(body, current);
    if (current) reveal(body, current);
  }

  function fail(error: Error): void {
    loaded = { lane: -1, lines: -1, messages: [] };
    show(body, [html("p.nothing", {}, `The transcript could not be read: ${error.message}`)]);
  }

  function point(model: Model, focus: Focus): void {
    const next = { lane: focus.track.ref, lines: focus.track.lines, at: timeAt(model, focus) };
    root = model.view.heading.root;
    aside.textContent = focus.track.name;
    if (JSON.stringify(next) === JSON.stringify(wanted)) return;
    clearTimeout(timer);
    timer = setTimeout(() => work = work.then(catchUp).catch(fail), wanted ? REST_MS : 0);
    wanted = next;
  }

  return { element: card("transcript", "Transcript", [aside], body), point };
}

/** People's and the agent's words are shown whole; the rest is one line until it is opened. */
function messageItem({ role, text, at }: Message, root: string): HTMLElement {
  const content = role === "user" || role === "assistant"
    ? html("p", {}, text)
    : html("details", {}, html("summary", {}, gist(text, root)), html("pre", {}, text));
  return html(
    "article.message",
    { "data-role": role },
    html("span.role", {}, ROLES[role]),
    content,
    html("time", {}, at !== null && clock(at)),
  );
}

/** The start of a text, without the punctuation of a tool's JSON arguments or the folder that all paths share. */
function gist(text: string, root: string): string {
  const start = text.slice(0, 400).replaceAll(`${root}/`, "");
  const [, tool, json] = start.match(/^(\S+) (\{".*)$/) ?? [];
  const values = json?.replace(/[{,]"[^"]*":"?|"?\}$/g, "  ").replace(/" {2}/g, " · ").replaceAll("\\n", " ");
  return (tool ? `${tool}: ${values!.trim()}` : start).trim() || "(empty)";
}
