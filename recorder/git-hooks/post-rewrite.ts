import { readFileSync } from "node:fs";
import { readCommits } from "../../adapters/git/commits.ts";
import { reflogLength } from "../../adapters/git/reflog.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { staleCheckpoints } from "../../adapters/store/checkpoints.ts";
import { drainSpool } from "../spooled.ts";
import { linksOf, passOn } from "../commits/links.ts";
import { followRewrites } from "../commits/rewrites.ts";
import { withRecorder } from "./with-recorder.ts";

/** Passes links on after an amend or a rebase. Git lists the old and new commits on stdin. */
export function postRewrite(repository: Repository, [command]: string[]): Promise<void> {
  const input = readFileSync(0, "utf8");
  const pairs = new Map(Array.from(input.matchAll(/^(\w+) (\w+)/gm), ([, old, next]) => [old!, next!]));
  return withRecorder(repository, async (recorder) => {
    const { store } = recorder;
    await drainSpool(recorder);
    followRewrites(recorder, repository, command === "rebase" ? pairs : null);
    // An amend is in the reflog only where git keeps one.
    if (command === "amend" && reflogLength(repository) === 0) {
      for (const [old, next] of pairs) passOn(store, linksOf(store, ...readCommits(repository, [old])), next);
    }
    if (staleCheckpoints(store).length > 0) {
      await (await import("../checkpoints/write.ts")).writeStaleCheckpoints(recorder);
    }
  });
}
