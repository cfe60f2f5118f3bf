import { readdirSync } from "node:fs";
import { basename, join, sep } from "node:path";
import * as z from "zod/mini";
import { unlessMissing } from "../../failure.ts";
import { home } from "../../user-folders.ts";
import { resume } from "./resume.ts";
import type { AgentHistory, Message } from "../agent.ts";
import { maybeText, timeOf } from "../payload.ts";
import { configFolder } from "./folders.ts";
import { reportingTask } from "./tools.ts";

const text = z.union([z.string(), z.array(z.object({ text: maybeText }))]);

const block = z.object({
  type: z.string(),
  text: maybeText,
  name: maybeText,
  input: z.optional(z.unknown()),
  content: z.nullish(text),
});

const row = z.object({
  type: z.enum(["user", "assistant"]),
  timestamp: maybeText,
  isMeta: z.nullish(z.boolean()),
  message: z.object({ content: z.union([z.string(), z.array(block)]) }),
});

function messagesOf(line: unknown): Message[] {
  const { data } = row.safeParse(line);
  if (!data) return [];
  const at = timeOf(data.timestamp) ?? null;
  const { content } = data.message;
  const blocks: z.infer<typeof block>[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
  return blocks.flatMap(({ type, text, name, input, content }): Message[] => {
    if (type === "tool_use") return [{ role: "tool_call", text: `${name} ${JSON.stringify(input ?? {})}`, at }];
    if (type === "tool_result") {
      const output = typeof content === "string" ? content : content?.map((part) => part.text ?? "").join("\n");
      return [{ role: "tool_result", text: output ?? "", at }];
    }
    if (!text) return [];
    return [{ role: data.isMeta || reportingTask(text) !== undefined ? "system" : data.type, text, at }];
  });
}

/** `CLAUDE_CONFIG_DIR` may list several folders, and some builds used the XDG folder. */
function projectFolders(): string[] {
  const xdg = join(process.env.XDG_CONFIG_HOME || join(home(), ".config"), "claude");
  const folders = process.env.CLAUDE_CONFIG_DIR ? configFolder().split(",") : [configFolder(), xdg];
  return folders.map((folder) => join(folder.trim(), "projects"));
}

export const history: AgentHistory = {
  resume,
  messages: (lines) => lines.flatMap(messagesOf),
  logVariables: ["CLAUDE_CONFIG_DIR", "XDG_CONFIG_HOME"],
  logs: () =>
    projectFolders().flatMap((folder) =>
      (unlessMissing(() => readdirSync(folder, { recursive: true, encoding: "utf8" })) ?? [])
        .filter((name) => name.endsWith(".jsonl"))
        .map((name) => ({
          id: basename(name, ".jsonl").replace(/^agent-/, ""),
          transcript: join(folder, name),
          sessionId: basename(name.split(sep)[1] ?? name, ".jsonl"),
        }))
    ),
};
