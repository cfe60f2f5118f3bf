import { randomBytes } from "node:crypto";
import { resolve } from "node:path";
import type { Tokens } from "../../../machines/usage.ts";
import type { Cli } from "./cli.ts";
import { AUX, Ledger, type ToolResult } from "./ledger.ts";
import { marker, type Script, scriptNamedIn, type Step } from "./script.ts";
import type { Entry, ModelRequest, Reply, ToolCall } from "./wire.ts";

const NO_TOKENS: Tokens = { input: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 0 };

interface Plan {
  who: string;
  step: number | null;
  steps: Step[];
}

/** A model that follows scripts. Its place in one comes from the request, so any number of agents can share a script. */
export class ScriptedModel {
  readonly ledger = new Ledger();
  /** Call ids must differ between models, or two sessions in one repository would seem to share calls. */
  readonly #idPrefix = randomBytes(4).toString("hex");
  #count = 0;
  readonly #toolCalls = new Map<string, Omit<ToolResult, "text"> & { awaited: boolean; answered?: true }>();

  constructor(readonly cli: Cli, readonly scripts: Record<string, Script>) {}

  /** The next response in a conversation, noted in the ledger. Relative paths start from `cwd`. */
  async answer(request: ModelRequest, cwd: string): Promise<Reply> {
    this.#noteResults(request.history);
    const { who, step, steps } = this.#plan(request);
    for (const each of steps) if ("until" in each) await each.until();

    const number = ++this.#count;
    const id = `${this.#idPrefix}n${number}`;
    const text = steps.flatMap((each) => "say" in each ? each.say : []).join("\n");
    const calls = steps.flatMap((each, index) => {
      const call = this.#toolCall(each, cwd);
      if (!call) return [];
      const callId = `call_${id}s${index}`;
      this.#toolCalls.set(callId, { who, step, tool: call.tool, awaited: "delegate" in each && !each.background });
      return [{ ...call, id: callId }];
    });
    const finish = calls.length === 0 && this.cli.finish?.(text, request);
    if (finish) calls.push({ ...finish, id: `call_${id}` });

    const tokens = this.#tokens(number, steps);
    this.ledger.calls.push({ id, who, step, model: request.model, tokens });
    return { id, model: request.model, text, calls, tokens, reasoning: Math.floor(tokens.output / 4) };
  }

  #plan(request: ModelRequest): Plan {
    const { history, tools } = request;
    const named = history.map((entry) => entry.from === "user" ? scriptNamedIn(entry.text) : undefined);
    const start = named.findLastIndex(Boolean);
    const who = named[start];
    if (!who || tools.length === 0) return { who: AUX, step: null, steps: [{ say: "<summary>Some work</summary>" }] };
    const script = this.scripts[who];
    if (!script) throw new Error(`There is no script named ${who}`);

    const responses = responsesIn(history.slice(start));
    const wait = this.cli.wait?.(responses.flat().filter((id) => this.#toolCalls.get(id)?.awaited), request);
    if (wait) return { who, step: null, steps: [wait] };

    const step = responses.filter((ids) => !ids.some((id) => this.#toolCalls.get(id)?.step === null)).length;
    return { who, step, steps: [script[step] ?? { say: "Done." }].flat() };
  }

  #toolCall(step: Step, cwd: string): ToolCall | null {
    if ("write" in step) return this.cli.write(resolve(cwd, step.write), step.content);
    if ("shell" in step) return this.cli.shell(step.shell);
    if ("delegate" in step) return this.cli.delegate(`${step.description} ${marker(step.delegate)}`, step);
    return "tool" in step ? step : null;
  }

  /** Every figure of every call differs, so a call that is lost, doubled or misread changes a sum. */
  #tokens(number: number, steps: Step[]): Tokens {
    const given = steps.find((step) => "tokens" in step);
    const tokens = given ? { ...NO_TOKENS, ...given.tokens } : {
      input: 1000 + 7 * number,
      cacheRead: 5000 + 13 * number,
      cacheWrite: 300 + 3 * number,
      cacheWrite1h: 600 + 5 * number,
      output: 100 + 11 * number,
    };
    for (const kind of ["cacheWrite", "cacheWrite1h"] as const) {
      if (!this.cli.cacheWrites.includes(kind)) tokens[kind] = 0;
    }
    return tokens;
  }

  #noteResults(history: Entry[]): void {
    for (const entry of history) {
      if (entry.from !== "tool") continue;
      const call = this.#toolCalls.get(entry.callId);
      if (!call || call.answered) continue;
      call.answered = true;
      this.ledger.results.push({ who: call.who, step: call.step, tool: call.tool, text: entry.text });
    }
  }
}

/** The tool call ids of each of the model's responses. Some formats split one response into adjacent entries. */
function responsesIn(history: Entry[]): string[][] {
  const responses: string[][] = [];
  history.forEach((entry, index) => {
    if (entry.from !== "model") return;
    if (history[index - 1]?.from !== "model") responses.push([]);
    responses.at(-1)!.push(...entry.callIds);
  });
  return responses;
}
