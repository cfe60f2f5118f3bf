import { sumUsage, type Tokens, usageOfCall } from "../../../machines/usage.ts";

/** The `who` of a side call, such as a title or a summary, which may reach no transcript. */
export const AUX = "aux";

/** One call that the scripted API answered. */
export interface ServedCall {
  id: string;
  /** The script that answered, or `AUX`. */
  who: string;
  /** The response's place in its script; null for a side call, or a wait that the harness put in. */
  step: number | null;
  model: string;
  tokens: Tokens;
}

/** What a CLI told the model about one tool call. */
export interface ToolResult {
  who: string;
  step: number | null;
  tool: string;
  text: string;
}

/** What the scripted API served and was told: the right answer for any count. */
export class Ledger {
  readonly calls: ServedCall[] = [];
  readonly results: ToolResult[] = [];

  /** The calls of the named scripts; with no name, all but the side calls. */
  callsOf(...scripts: string[]): ServedCall[] {
    return this.calls.filter(({ who }) => scripts.length > 0 ? scripts.includes(who) : who !== AUX);
  }

  /** The sum of `callsOf`, as Turnbook's JSON names it, for `toMatchObject`. */
  usage(...scripts: string[]) {
    const { input_tokens, cache_read_tokens, cache_creation_tokens, output_tokens, api_call_count } = sumUsage(
      this.callsOf(...scripts).map(({ tokens }) => usageOfCall({ tokens, estimated: false, apiCalls: 1 }, null)),
    );
    return { input_tokens, cache_read_tokens, cache_creation_tokens, output_tokens, api_call_count };
  }

  /** The texts of the tool results that a script's model saw, in order. */
  resultsOf(script: string): string[] {
    return this.results.filter(({ who, step }) => who === script && step !== null).map(({ text }) => text);
  }
}
