import { CHECKPOINT_ID } from "../../adapters/checkpoints/format.ts";
import { Failure } from "../../adapters/failure.ts";
import { readCommit } from "../../adapters/git/commits.ts";
import type { Records } from "../records.ts";
import { linksOf } from "./links.ts";

/** The checkpoint that the user named by its id, or those of the revision. Entire's are left out: they are only read. */
export function checkpointsOfTarget({ recorder, repository }: Records, target: string): string[] {
  const ids = CHECKPOINT_ID.test(target) ? [target] : linksOf(recorder?.store, readCommit(repository, target));
  if (ids.length === 0) {
    throw new Failure(`${target} has no checkpoint that Turnbook recorded; see \`turnbook explain\``);
  }
  return ids;
}
