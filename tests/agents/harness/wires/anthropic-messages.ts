import { textOf, type Wire } from "../wire.ts";

/** Anthropic's Messages API. */
export const anthropicMessages: Wire = {
  endpoint: /^\/v1\/messages$/,

  read: ({ model, tools = [], messages }) => ({
    model,
    tools: tools.map(({ name }) => name),
    history: messages.flatMap(({ role, content }) => {
      const blocks = (type) => Array.isArray(content) ? content.filter((block) => block.type === type) : [];
      if (role === "assistant") return [{ from: "model", callIds: blocks("tool_use").map(({ id }) => id) }];
      if (role !== "user") return [];
      return [
        ...blocks("tool_result").map((block) => ({
          from: "tool",
          callId: block.tool_use_id,
          text: textOf(block.content),
        })),
        { from: "user", text: textOf(content) },
      ];
    }),
  }),

  events({ id, model, text, calls, tokens }) {
    const usage = {
      input_tokens: tokens.input,
      cache_read_input_tokens: tokens.cacheRead,
      cache_creation_input_tokens: tokens.cacheWrite + tokens.cacheWrite1h,
      cache_creation: { ephemeral_5m_input_tokens: tokens.cacheWrite, ephemeral_1h_input_tokens: tokens.cacheWrite1h },
      output_tokens: 1,
    };
    const blocks = [
      ...text ? [{ start: { type: "text", text: "" }, delta: { type: "text_delta", text } }] : [],
      ...calls.map((call) => ({
        start: { type: "tool_use", id: call.id, name: call.tool, input: {} },
        delta: { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
      })),
    ];
    return [
      { type: "message_start", message: { id, type: "message", role: "assistant", model, content: [], usage } },
      ...blocks.flatMap(({ start, delta }, index) => [
        { type: "content_block_start", index, content_block: start },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      {
        type: "message_delta",
        delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" },
        usage: { output_tokens: tokens.output },
      },
      { type: "message_stop" },
    ].map((data) => ({ event: data.type, data }));
  },
};
