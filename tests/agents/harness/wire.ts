import type { Tokens } from "../../../machines/usage.ts";

/** A tool call. Its input is a text for a free-form tool. */
export interface ToolCall {
  tool: string;
  input: object | string;
  namespace?: string;
}

/** One part of a request's history, in any wire format. */
export type Entry =
  | { from: "user"; text: string }
  | { from: "model"; callIds: string[] }
  | { from: "tool"; callId: string; text: string };

/** What a request asks for. */
export interface ModelRequest {
  model: string;
  /** The names of the tools on offer. */
  tools: string[];
  history: Entry[];
}

/** What the model answers. */
export interface Reply {
  id: string;
  model: string;
  text: string;
  calls: (ToolCall & { id: string })[];
  tokens: Tokens;
  /** The part of `tokens.output` that is reported as reasoning. */
  reasoning: number;
}

/** One model API's format. */
export interface Wire {
  /** The paths that are model calls. */
  endpoint: RegExp;
  // deno-lint-ignore no-explicit-any
  read(body: any, path: string): ModelRequest;
  /** The server-sent events of a reply. */
  events(reply: Reply): { event?: string; data: object | string }[];
}

/** The text of a message's content, which is a string or a list of parts. */
export function textOf(content: string | { text?: string }[] | null | undefined): string {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");
}

/** The whole prompt, which is how OpenAI and Google count input. */
export function promptTokens({ input, cacheRead, cacheWrite, cacheWrite1h }: Tokens): number {
  return input + cacheRead + cacheWrite + cacheWrite1h;
}
