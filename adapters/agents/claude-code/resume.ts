/** Rebuilds the files from which Claude Code continues a session. */
import { join } from "node:path";
import type { AgentHistory } from "../agent.ts";
import { configFolder } from "./folders.ts";
import { resumableSchema } from "./schemas.ts";

/** A longer folder name is cut there and ends in a hash. */
const LONGEST_NAME = 200;

export const resume: NonNullable<AgentHistory["resume"]> = ({ id, lines, tasks }, root) => {
  const folder = join(configFolder(), "projects");
  const session = join(folder, projectName(root), id);
  const files = tasks.flatMap((task) => {
    const stem = join(session, "subagents", `agent-${task.id}`);
    const parentAgentId = task.parentId === id ? undefined : task.parentId;
    const meta = { agentType: task.type ?? undefined, description: task.description ?? undefined, parentAgentId };
    return [
      { path: `${stem}.jsonl`, content: mended(task.lines, id, root), thread: task.id },
      { path: `${stem}.meta.json`, content: JSON.stringify(meta) },
    ];
  });
  return {
    folder,
    files: [{ path: `${session}.jsonl`, content: mended(lines, id, root), thread: id }, ...files],
    command: ["claude", "--resume", id],
  };
};

/**
 * Claude Code finds the conversation by walking up from its last row. Where a row's parent was not kept, the kept row
 * before it takes that place.
 */
function mended(lines: unknown[], sessionId: string, cwd: string): string {
  const seen = new Set<unknown>();
  let previous: string | null = null;
  return lines.flatMap((line) => {
    const row = resumableSchema.safeParse(line).data;
    if (!row || seen.has(row.uuid)) return [];
    const parentUuid = row.type === "system" ? null : seen.has(row.parentUuid) ? row.parentUuid : previous;
    seen.add(previous = row.uuid);
    const content = row.type === "user" ? { message: withoutMedia(row.message) } : {};
    return `${JSON.stringify({ ...row, ...content, parentUuid, sessionId, cwd, permissionMode: undefined })}\n`;
  }).join("");
}

/** The API refuses a whole request for one image whose data was left out. */
function withoutMedia(message: object): unknown {
  return JSON.parse(
    JSON.stringify(message),
    (_, value) =>
      value?.source?.type === "base64" ? { type: "text", text: "[An attachment was left out here.]" } : value,
  );
}

function projectName(root: string): string {
  const name = root.normalize("NFC").replace(/[^a-zA-Z0-9]/g, "-");
  if (name.length <= LONGEST_NAME) return name;
  const hash = root.split("").reduce((hash, character) => Math.imul(hash, 31) + character.charCodeAt(0) | 0, 0);
  return `${name.slice(0, LONGEST_NAME)}-${Math.abs(hash).toString(36)}`;
}
