import { promptTokens, textOf, type Wire } from "../wire.ts";

/** Google's `streamGenerateContent`. */
export const geminiContent: Wire = {
  endpoint: /^\/v1beta\/models\/([^/:]+):streamGenerateContent$/,

  read: ({ tools = [], contents }, path) => ({
    model: path.replace(geminiContent.endpoint, "$1"),
    tools: tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
    history: contents.flatMap(({ role, parts }) => {
      if (role === "model") return [{ from: "model", callIds: parts.flatMap((part) => part.functionCall?.id ?? []) }];
      const results = parts.flatMap((part) => part.functionResponse ?? []).map(({ id, response }) => ({
        from: "tool",
        callId: id,
        text: response.error ?? response.output ?? "",
      }));
      return [...results, { from: "user", text: textOf(parts) }];
    }),
  }),

  events({ id, model, text, calls, tokens, reasoning }) {
    const parts = [
      ...text ? [{ text }] : [],
      ...calls.map((call) => ({ functionCall: { id: call.id, name: call.tool, args: call.input } })),
    ];
    return [{
      data: {
        responseId: id,
        modelVersion: model,
        candidates: [{ index: 0, finishReason: "STOP", content: { role: "model", parts } }],
        usageMetadata: {
          promptTokenCount: promptTokens(tokens),
          cachedContentTokenCount: tokens.cacheRead,
          candidatesTokenCount: tokens.output - reasoning,
          thoughtsTokenCount: reasoning,
          totalTokenCount: promptTokens(tokens) + tokens.output,
        },
      },
    }];
  },
};
