import type { AgentHistory, Log, Message } from "../agent.ts";
import { allSessionRows, databaseFile, storedIn } from "./database.ts";
import { messageSchema } from "./schemas.ts";

function messagesOf(line: unknown): Message[] {
  const { data } = messageSchema.safeParse(line);
  if (!data) return [];
  const { role, time: { created: at } } = data.info;
  return data.parts.flatMap(({ type, text, prompt, tool, state }): Message[] => {
    if (state) {
      return [
        { role: "tool_call", text: `${tool} ${JSON.stringify(state.input ?? {})}`, at },
        { role: "tool_result", text: state.output ?? state.error ?? "", at: state.time?.end ?? at },
      ];
    }
    const said = type !== "reasoning" && (text ?? prompt);
    return said ? [{ role: role === "user" ? "user" : "assistant", text: said, at }] : [];
  });
}

function logs(): Log[] {
  const file = databaseFile();
  const parents = new Map(allSessionRows(file).map(({ id, parent_id }) => [id, parent_id]));
  return Array.from(parents.keys(), (id) => {
    const chain = new Set([id]);
    for (const member of chain) chain.add(parents.get(member) ?? member);
    return { ...storedIn(file, id), sessionId: [...chain].at(-1)! };
  });
}

export const history: AgentHistory = {
  messages: (lines) => lines.flatMap(messagesOf),
  logVariables: ["XDG_DATA_HOME", "OPENCODE_DB"],
  logs,
};
