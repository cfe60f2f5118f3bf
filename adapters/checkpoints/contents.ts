/** A checkpoint as a whole, and the tree that holds it. */
import type { Tree, TreeFile } from "./archive.ts";
import type { Metadata } from "./format.ts";

export interface Contents {
  metadata: Metadata;
  /** `calls.jsonl`. */
  calls: TreeFile;
  /** By path in the tree. */
  transcripts: Map<string, TreeFile>;
}

/** The files of a checkpoint. */
export function treeOf({ metadata, calls, transcripts }: Contents): Tree {
  const json = (value: object) => ({ content: `${JSON.stringify(value, null, 2)}\n` });
  const tree: Tree = new Map([["metadata.json", json(metadata)], ["calls.jsonl", calls], ...transcripts]);
  for (const session of metadata.sessions) {
    tree.set(`${session.folder}/metadata.json`, json({ checkpoint_id: metadata.checkpoint_id, ...session }));
    for (const task of session.tasks) tree.set(`${task.folder}/task.json`, json(task));
  }
  return tree;
}

/** The metadata without prompts and descriptions, and with `why` as the reason. */
export function withoutProse(metadata: Metadata, why: Exclude<Metadata["text"], "included">): Metadata {
  const sessions = metadata.sessions.map((session) => ({
    ...session,
    prompts: [],
    tasks: session.tasks.map((task) => ({ ...task, task_description: null })),
  }));
  return { ...metadata, text: why, sessions };
}

/** The checkpoint without any of its text: the same object if that is how it already is. */
export function withoutText(contents: Contents, why: "pruned" | "metadata_only"): Contents {
  const metadata = withoutProse(contents.metadata, contents.metadata.text === "pruned" ? "pruned" : why);
  const isSame = contents.transcripts.size === 0 && JSON.stringify(metadata) === JSON.stringify(contents.metadata);
  return isSame ? contents : { metadata, calls: contents.calls, transcripts: new Map() };
}

/**
 * The checkpoint as belonging to these commits too: the same object if it already does. Its revision stays, so that
 * whatever its author writes next is still the newer.
 */
export function withCommits(contents: Contents, more: string[]): Contents {
  const known = new Set(contents.metadata.commits);
  if (more.every((commit) => known.has(commit))) return contents;
  return { ...contents, metadata: { ...contents.metadata, commits: [...known.union(new Set(more))].sort() } };
}
