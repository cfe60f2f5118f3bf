import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { CopilotSession } from "../../tests/support/copilot-session.ts";
import type { HookCall } from "../project.ts";
import { appendRows, editedFile, PROMPT as prompt, type Session } from "./turn-parts.ts";

const databases = new Map<string, DatabaseSync>();

/** Keeps a connection to the usage table, as a running Copilot does. */
function holdOpen(file: string): void {
  if (!databases.has(file)) databases.set(file, new DatabaseSync(file)).get(file)!.exec("PRAGMA user_version");
}

/** The hooks of one turn in which `create` writes a file. Each call is in the usage table and in the transcript. */
export function turn(place: Session): HookCall[] {
  const session = new CopilotSession(place);
  const log = (...rows: object[]) => appendRows(session.transcript, ...rows);
  const reply = (data: object) => {
    const call = session.call();
    session.enter(call);
    holdOpen(join(session.folder, "session-store.db"));
    log(call, session.line("assistant.message", data));
  };
  const toolCallId = randomUUID();
  const { path, content, write } = editedFile(place.repo);
  const tool = { toolName: "create", toolArgs: { path, file_text: content } };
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
      before: write,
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
