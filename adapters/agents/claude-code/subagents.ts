/** Finds Claude Code's subagents on disk: `<session>/subagents/[workflows/<run>/]agent-<id>.jsonl`. */
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { parseJson } from "../../json-text.ts";
import { readText } from "../../text-file.ts";
import type { Agent } from "../agent.ts";
import { metaSchema } from "./schemas.ts";

const SUBAGENT_FILE = /^(.*)\/subagents\/(?:.*\/)?agent-([\w.-]+)\.jsonl$/;

/** Where a session keeps this subagent's transcript, whether or not it exists yet. */
export function subagentTranscript(sessionTranscript: string, id: string): string {
  const folder = folderOf(sessionTranscript);
  const name = `agent-${id}.jsonl`;
  const workflows = join(folder, "workflows");
  const runs = existsSync(workflows) ? readdirSync(workflows) : [];
  return runs.map((run) => join(workflows, run, name)).find(existsSync) ?? join(folder, name);
}

/** Whether this is a subagent's transcript. */
export function isSubagentTranscript(transcript: string | null): boolean {
  return !!transcript?.includes("/subagents/");
}

export const subagents: NonNullable<Agent["subagents"]> = ({ transcript }) => {
  const folder = folderOf(transcript);
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((name) => {
    const id = name.endsWith(".jsonl") && /(?:^|\/)agent-([\w.-]+)\.jsonl$/.exec(name)?.[1];
    return id ? { id, transcript: `${folder}/${name}` } : [];
  });
};

export const origin: NonNullable<Agent["origin"]> = ({ transcript }) => {
  const sessionFolder = transcript.match(SUBAGENT_FILE)?.[1];
  if (!sessionFolder) return null;
  const session = { id: basename(sessionFolder), transcript: `${sessionFolder}.jsonl` };
  // The file that names a nested subagent's parent is written a moment after the subagent starts.
  const { data } = metaSchema.safeParse(parseJson(readText(transcript.replace(/\.jsonl$/, ".meta.json")) ?? ""));
  if (!data) return { parent: session, provisional: true };
  const { parentAgentId: id } = data;
  return {
    parent: id ? { id, transcript: subagentTranscript(session.transcript, id) } : session,
    type: data.agentType,
    description: data.description,
    spawnKey: data.toolUseId,
  };
};

function folderOf(sessionTranscript: string): string {
  return join(sessionTranscript.replace(/\.jsonl$/, ""), "subagents");
}
