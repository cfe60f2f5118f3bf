/** Reads the files of Entire's checkpoints, in three runs of git however many are asked for. */
import { readObjects } from "../git/objects.ts";
import type { Repository } from "../git/repository.ts";
import { ENTIRE_ID, type EntireFile, parseFile } from "./format.ts";
import { entireRefs, placesOf } from "./refs.ts";

export interface EntireSession extends EntireFile<"session"> {
  session_id: string;
  /** The start of an object name for its files. */
  place: string;
  prompts: string[];
}

export interface EntireTree extends Omit<EntireFile<"checkpoint">, "sessions"> {
  id: string;
  sessions: EntireSession[];
  tasks: (EntireFile<"task"> & { folder: string })[];
}

/** The checkpoints with these ids. One that this clone lacks, or whose metadata is unreadable, is left out. */
export function readEntireTrees(repository: Repository, wanted: string[]): EntireTree[] {
  const ids = wanted.filter((id) => ENTIRE_ID.test(id));
  if (ids.length === 0) return [];
  const refs = entireRefs(repository, ids);
  const read = (names: string[]) =>
    new Map(readObjects(names, { cwd: repository.root }).map((content, index) => [names[index]!, content]));

  const tops = read(ids.flatMap((id) => placesOf(refs, id)).flatMap((at) => [`${at}metadata.json`, `${at}tasks`]));
  const found = ids.flatMap((id) =>
    placesOf(refs, id).flatMap((place) => {
      const metadata = parseFile("checkpoint", tops.get(`${place}metadata.json`));
      if (!metadata) return [];
      const tasks = foldersIn(tops.get(`${place}tasks`), place.indexOf(":") / 2);
      return [{ id, place, metadata, sessions: sessionFolders(metadata), tasks }];
    }).slice(0, 1)
  );

  const files = read(found.flatMap(({ place, sessions, tasks }) => [
    ...sessions.flatMap((folder) => [`${place}${folder}/metadata.json`, `${place}${folder}/prompt.txt`]),
    ...tasks.map((folder) => `${place}tasks/${folder}/task.json`),
  ]));
  return found.map(({ id, place, metadata, sessions, tasks }) => ({
    ...metadata,
    id,
    sessions: sessions.map((folder) => {
      const session = parseFile("session", files.get(`${place}${folder}/metadata.json`)) ?? parseFile("session", "{}")!;
      const prompts = files.get(`${place}${folder}/prompt.txt`)?.toString().split(/\r?\n\r?\n---\r?\n\r?\n/) ?? [];
      return {
        ...session,
        session_id: session.session_id || `${id}/${folder}`,
        place: `${place}${folder}/`,
        prompts: prompts.map((prompt) => prompt.trim()).filter(Boolean),
      };
    }),
    tasks: tasks.flatMap((folder) => {
      const task = parseFile("task", files.get(`${place}tasks/${folder}/task.json`));
      return task ? [{ ...task, folder }] : [];
    }),
  }));
}

/** Only the number is taken from a listed path, so that it cannot lead out of the checkpoint. */
function sessionFolders({ sessions }: EntireFile<"checkpoint">): string[] {
  const paths = sessions.map(({ metadata, prompt, transcript }) => metadata || prompt || transcript);
  return [...new Set(paths.flatMap((path) => path?.match(/(?:^|\/)(\d{1,6})\/[\w.]+$/)?.[1] ?? []))];
}

/** The plainly named folders in a tree object, whose entries are `<mode> <name>\0<id>`. */
function foldersIn(tree: Buffer | null | undefined, idBytes: number): string[] {
  const entries = tree?.toString("latin1").matchAll(new RegExp(`(\\d+) ([^\\0]*)\\0[^]{${idBytes}}`, "gy")) ?? [];
  return Array.from(entries).flatMap(([, mode, name]) => mode === "40000" && /^\w[\w.:@-]*$/.test(name!) ? name! : []);
}
