/** Paths in `~/.factory`. */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { namesIn } from "../../folder-listing.ts";
import { realPath } from "../../git/repository.ts";
import { home } from "../../user-folders.ts";

/** Droid's folder for this user. */
export function factoryFolder(): string {
  return join(process.env.FACTORY_HOME_OVERRIDE || home(), ".factory");
}

/** A session's transcript. Hooks may name it with a `~`, in a folder that Droid no longer uses, or not at all. */
export function transcriptOf(id: string, named: string | null | undefined, cwd: string): string {
  const given = named?.replace(/^~(?=\/)/, home());
  if (given && existsSync(given)) return given;
  const sessions = join(factoryFolder(), "sessions");
  const usual = join(sessions, realPath(cwd).replaceAll("/", "-"), `${id}.jsonl`);
  return [usual, join(sessions, `${id}.jsonl`)].find(existsSync) ?? (given || usual);
}

/** The file beside a transcript that holds the session's running total. */
export function counterFile(transcript: string): string {
  return transcript.replace(/(\.jsonl)?$/, ".settings.json");
}

/** A parent's or a Worker's transcript. The two lie together, or the Worker one folder up. */
export function relativeOf(transcript: string, id: string): string | null {
  const folder = dirname(transcript);
  const among = (folders: string[]) => folders.map((place) => join(place, `${id}.jsonl`)).find(existsSync);
  const below = () => basename(folder) === "sessions" ? namesIn(folder).filter((name) => name[0] === "-") : [];
  return among([folder, dirname(folder)]) ?? among(below().map((name) => join(folder, name))) ?? null;
}
