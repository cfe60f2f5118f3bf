import type { Conversation } from "../recorder/reports/conversations.ts";
import { type CheckpointReport, explain, type Explanation } from "../recorder/reports/explain.ts";
import { openForReport } from "./open-records.ts";
import type { JsonOption } from "./options.ts";
import { conversationLines } from "./output/conversation.ts";
import { field } from "./output/fields.ts";
import { ago, costDetail, shortCommit, tokenDetail } from "./output/figures.ts";
import { page } from "./output/pager.ts";
import { fileList, taskTree } from "./output/task-tree.ts";
import { oneLine, paint, print, printJson } from "./output/terminal.ts";

interface Options extends JsonOption {
  transcript?: boolean;
  full?: boolean;
}

/** `explain [REV|CHECKPOINT] [--transcript]` */
export async function run(target: string, { json, transcript, full }: Options): Promise<void> {
  const records = await openForReport({ goesOnWithoutStore: true });
  const explanation = await explain(records, target);
  if (!transcript) return json ? printJson(explanation) : print(describe(explanation, describeCheckpoint));

  const { checkpointConversations } = await import("../recorder/reports/conversations.ts");
  const found = await checkpointConversations(records, explanation.checkpoints.map(({ checkpoint_id: id }) => id));
  const transcriptsOf = ({ checkpoint_id }: CheckpointReport) => found.get(checkpoint_id) ?? [];
  if (json) {
    const checkpoints = explanation.checkpoints.map((report) => ({ ...report, transcripts: transcriptsOf(report) }));
    return printJson({ ...explanation, checkpoints });
  }
  page(describe(explanation, (checkpoint) => [
    ...describeCheckpoint(checkpoint),
    ...transcriptsOf(checkpoint).flatMap((conversation) => describeConversation(conversation, checkpoint, full)),
  ]));
}

function describe(
  { commit, subject, checkpoints, missing_checkpoints, reason }: Explanation,
  linesOf: (checkpoint: CheckpointReport) => string[],
): string[] {
  return [
    ...commit ? [`${paint("yellow", `commit ${shortCommit(commit)}`)}  ${oneLine(subject ?? "", 100)}`.trimEnd()] : [],
    ...checkpoints.flatMap(linesOf),
    ...reason
      ? ["", `No checkpoint. ${reason}`]
      : missing_checkpoints.map((id) => `\ncheckpoint ${id} is not in this clone`),
  ];
}

function describeCheckpoint(checkpoint: CheckpointReport): string[] {
  const { checkpoint_id, created_at, sessions, files_touched, token_usage, text } = checkpoint;
  return [
    "",
    `${paint("bold", `checkpoint ${checkpoint_id}`)}  ${paint("dim", ago(created_at))}`,
    ...sessions.flatMap((session) => [
      ...field("Session", `${oneLine(session.session_id)} (${oneLine(session.agent)})`),
      ...field(
        session.prompts.length > 1 ? "Prompts" : "Prompt",
        session.prompts.map((prompt) => `> ${oneLine(prompt, 200)}`),
      ),
      ...field("Subagents", taskTree(session.tasks, session.session_id)),
    ]),
    ...field("Files", fileList(files_touched)),
    ...field("Tokens", tokenDetail(token_usage)),
    ...field("Cost", costDetail(token_usage)),
    ...field("Text", text === "included" ? [] : `not stored (${text.replace("_", " ")})`),
  ];
}

function describeConversation(conversation: Conversation, checkpoint: CheckpointReport, full = false): string[] {
  const { agent, session_id, task_id, messages } = conversation;
  const session = checkpoint.sessions.find((session) => session.session_id === session_id);
  const task = session?.tasks.find((task) => task.task_id === task_id);
  const heading = task_id === null
    ? `session ${oneLine(session_id)} (${oneLine(agent)})`
    : `subagent ${oneLine(task_id)}  ${oneLine(task?.task_description ?? "", 80)}`.trimEnd();
  const earlier = task_id === null && session?.previous_checkpoint;
  const notes = [
    earlier && `Continues checkpoint ${earlier}.`,
    !messages && `This version of Turnbook cannot read the transcripts of ${oneLine(agent)}.`,
    messages?.length === 0 && "No messages in this checkpoint.",
  ];
  return [
    "",
    paint("bold", heading),
    ...notes.flatMap((note) => note ? `  ${paint("dim", note)}` : []),
    ...conversationLines(messages ?? [], { full, ofSubagent: task_id !== null }),
  ];
}
