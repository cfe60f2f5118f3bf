import { type CheckpointReport, explain, type Explanation } from "../recorder/reports/explain.ts";
import { openForReport } from "./open-records.ts";
import type { JsonOption } from "./options.ts";
import { field } from "./output/fields.ts";
import { ago, costDetail, tokenDetail } from "./output/figures.ts";
import { fileList, taskTree } from "./output/task-tree.ts";
import { oneLine, paint, print, printJson } from "./output/terminal.ts";

/** `explain [REV|CHECKPOINT]` */
export async function run(target: string, { json }: JsonOption): Promise<void> {
  const explanation = await explain(await openForReport(), target);
  if (json) printJson(explanation);
  else print(describe(explanation));
}

function describe({ commit, subject, checkpoints, missing_checkpoints, reason }: Explanation): string[] {
  return [
    ...commit ? [`${paint("yellow", `commit ${commit.slice(0, 12)}`)}  ${oneLine(subject ?? "", 100)}`.trimEnd()] : [],
    ...checkpoints.flatMap(describeCheckpoint),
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
