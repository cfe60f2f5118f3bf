import { promptTokens, textOf, type Wire } from "../wire.ts";

/** OpenAI's Responses API. */
export const openaiResponses: Wire = {
  endpoint: /^\/v1\/responses$/,

  read: ({ model, tools = [], input }) => ({
    model,
    // Current models are offered their tools in an input item.
    tools: [...tools, ...input.flatMap((item) => item.tools ?? [])].map(({ name, type }) => name ?? type),
    history: input.flatMap((item) => {
      if (item.type?.endsWith("_call")) return [{ from: "model", callIds: [item.call_id] }];
      if (item.type?.endsWith("_output")) return [{ from: "tool", callId: item.call_id, text: textOf(item.output) }];
      if (item.role === "assistant") return [{ from: "model", callIds: [] }];
      if (item.role !== "user" && item.type !== "agent_message") return [];
      // A task for a subagent arrives in a field that the real service would encrypt.
      const parts = item.content.map((part) => ({ text: part.text ?? part.encrypted_content }));
      return [{ from: "user", text: textOf(parts) }];
    }),
  }),

  events({ id, model, text, calls, tokens, reasoning }) {
    const message = { type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text }] };
    const items = calls.map(({ id, tool, namespace, input }) => ({
      call_id: id,
      name: tool,
      namespace,
      ...typeof input === "string"
        ? { type: "custom_tool_call", input }
        : { type: "function_call", arguments: JSON.stringify(input) },
    }));
    const usage = {
      input_tokens: promptTokens(tokens),
      input_tokens_details: { cached_tokens: tokens.cacheRead, cache_write_tokens: tokens.cacheWrite },
      output_tokens: tokens.output,
      output_tokens_details: { reasoning_tokens: reasoning },
      total_tokens: promptTokens(tokens) + tokens.output,
    };
    return [
      { type: "response.created", response: { id, model } },
      ...[...text ? [message] : [], ...items].map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id, model, usage } },
    ].map((data) => ({ event: data.type, data }));
  },
};
