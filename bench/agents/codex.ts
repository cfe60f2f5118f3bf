import { existsSync } from "node:fs";
import { CodexThread } from "../../tests/support/codex-session.ts";
import type { HookCall } from "../project.ts";
import { appendRows, editedFile, PROMPT as prompt, type Session } from "./turn-parts.ts";

/** The hooks of one turn in which a patch writes a file. */
export function turn(session: Session): HookCall[] {
  const thread = new CodexThread(session);
  const log = (...rows: object[]) => appendRows(thread.transcript, ...rows);
  const { path, content, write } = editedFile(session.repo);
  const command = `*** Begin Patch\n*** Add File: values.ts\n${content.replace(/^(?=.)/gm, "+")}*** End Patch\n`;
  const id = `exec-${thread.turnId}`;
  const tool = { tool_name: "apply_patch", tool_input: { command }, tool_use_id: id };
  return [
    {
      event: "UserPromptSubmit",
      payload: thread.payload({ prompt }),
      before: () => log(...existsSync(thread.transcript) ? [] : [thread.meta()], thread.event("task_started")),
    },
    {
      event: "PreToolUse",
      payload: thread.payload(tool),
      before: () =>
        log(
          thread.prompt(prompt),
          thread.line("response_item", { type: "custom_tool_call", name: "exec", call_id: id, input: command }),
          thread.call(),
        ),
    },
    {
      event: "PostToolUse",
      payload: thread.payload({ ...tool, tool_response: "Success." }),
      before() {
        write();
        log(thread.item("FileChange", { id, status: "completed", changes: { [path]: { type: "add", content } } }));
      },
    },
    {
      event: "Stop",
      payload: thread.payload(),
      before: () => log(thread.item("AgentMessage", { content: [{ type: "Text", text: "Done." }] }), thread.call()),
    },
  ];
}
