import { promptTokens, textOf, type Wire } from "../wire.ts";

/** OpenAI's Chat Completions API. */
export const chatCompletions: Wire = {
  endpoint: /^\/v1\/chat\/completions$/,

  read: ({ model, tools = [], messages }) => ({
    model,
    tools: tools.map((tool) => tool.function?.name),
    history: messages.flatMap(({ role, content, tool_calls, tool_call_id }) => {
      if (role === "assistant") return [{ from: "model", callIds: (tool_calls ?? []).map(({ id }) => id) }];
      if (role === "tool") return [{ from: "tool", callId: tool_call_id, text: textOf(content) }];
      return role === "user" ? [{ from: "user", text: textOf(content) }] : [];
    }),
  }),

  events({ id, model, text, calls, tokens, reasoning }) {
    const toolCalls = calls.map((call, index) => ({
      index,
      id: call.id,
      type: "function",
      function: { name: call.tool, arguments: JSON.stringify(call.input) },
    }));
    const delta = { role: "assistant", content: text || null, tool_calls: calls.length > 0 ? toolCalls : undefined };
    const usage = {
      prompt_tokens: promptTokens(tokens),
      prompt_tokens_details: { cached_tokens: tokens.cacheRead, cache_write_tokens: tokens.cacheWrite },
      completion_tokens: tokens.output,
      completion_tokens_details: { reasoning_tokens: reasoning },
      total_tokens: promptTokens(tokens) + tokens.output,
    };
    const chunks = [
      { choices: [{ index: 0, delta, finish_reason: null }] },
      { choices: [{ index: 0, delta: {}, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }] },
      { choices: [], usage },
    ];
    const header = { id, object: "chat.completion.chunk", created: Math.floor(Date.now() / 1000), model };
    return [...chunks.map((chunk) => ({ data: { ...header, ...chunk } })), { data: "[DONE]" }];
  },
};
