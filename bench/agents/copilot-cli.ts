import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CopilotSession } from "../../tests/support/copilot-session.ts";
import { appendRows, freshSource } from "../turn-parts.ts";
import type { HookCall } from "../project.ts";

/** The hooks of one turn in which `create` writes a file. Each call is in the usage table and in the transcript. */
export function turn(place: { repo: string; home: string; id: string }): HookCall[] {
  const session = new CopilotSession(place);
  const log = (...rows: object[]) => appendRows(session.transcript, rows);
  const reply = (data: object) => {
    const call = session.call();
    session.enter(call);
    log(call, session.line("assistant.message", data));
  };
  const prompt = "Add the values";
  const toolCallId = randomUUID();
  const path = join(place.repo, "values.ts");
  const tool = { toolName: "create", toolArgs: { path, file_text: freshSource() } };
  return [
    { event: "userPromptSubmitted", payload: session.payload({ prompt }) },
    {
      event: "preToolUse",
      payload: session.payload(tool),
      before() {
        log(session.prompt(prompt));
        reply({ toolRequests: [{ toolCallId, name: "create", arguments: tool.toolArgs }] });
      },
    },
    {
      event: "postToolUse",
      payload: session.payload({ ...tool, toolResult: { resultType: "success", textResultForLlm: "Created." } }),
      before: () => writeFileSync(path, tool.toolArgs.file_text),
    },
    {
      event: "agentStop",
      payload: session.payload({ transcriptPath: session.transcript }),
      before() {
        log(session.line("tool.execution_complete", { toolCallId, success: true, fileEdits: [{ path }] }));
        reply({ content: "Done." });
      },
    },
  ];
}
