/** Paths in `~/.cursor/projects/<workspace>/agent-transcripts`. */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { home } from "../../user-folders.ts";

/** Cursor's folder for this user. */
export function cursorFolder(): string {
  return join(home(), ".cursor");
}

/** Where a workspace's conversation has its transcript. Older builds keep it one folder up; see {@link onDisk}. */
export function transcriptIn(workspace: string, id: string): string {
  const slug = workspace.replace(/^\//, "").replace(/[^A-Za-z0-9]/g, "-");
  return join(cursorFolder(), "projects", slug, "agent-transcripts", id, `${id}.jsonl`);
}

/** The transcript in whichever of the two layouts it was written. */
export function onDisk(transcript: string): string {
  const flat = `${dirname(transcript)}.jsonl`;
  return basename(flat) === basename(transcript) && !existsSync(transcript) ? flat : transcript;
}

/** The folder that holds the transcripts of all of a conversation's subagents. */
export function subagentFolder(transcript: string): string {
  const own = basename(transcript, ".jsonl");
  const folder = dirname(transcript);
  return join(folder, basename(folder) === own ? "" : own, "subagents");
}

/** The conversation in whose folder a subagent's transcript lies, or null for any other transcript. */
export function ownerOf(transcript: string): { id: string; transcript: string } | null {
  const [, folder, id] = transcript.match(/^(.*\/(\w[\w.-]*))\/subagents\/[^/]+$/) ?? [];
  return folder && id ? { id, transcript: join(folder, `${id}.jsonl`) } : null;
}
