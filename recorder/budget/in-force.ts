/** Which budget holds in a repository, even when its settings are broken or gone. */
import { Failure } from "../../adapters/failure.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { readSettings, type Settings, sharedSettingsFile } from "../../adapters/settings.ts";
import { type BudgetSource, markedSources, markSource } from "../../adapters/store/budget-marks.ts";
import { type StorePaths, storePaths } from "../../adapters/store/paths.ts";
import { readUserFile } from "../../adapters/user-file.ts";
import { type Budget, CAP_NAMES, hasCap, tightened } from "../../machines/budget/caps.ts";
import { mainWorktree } from "../main-worktree.ts";

/**
 * The budget, null where none is set, or a `Failure` where one is set and cannot be read. `known` spares reading the
 * settings again. What it finds is remembered outside the store.
 */
export function budgetInForce(repository: Repository, known?: Settings | Failure): Budget | Failure | null {
  const paths = storePaths(repository.commonDir);
  const marked = markedSources(paths);
  const worktrees = [repository, mainWorktree(repository) ?? []].flat();
  try {
    if (known instanceof Failure) throw known;
    const { personal, shared } = (known ?? readSettings(paths, repository.root)).budget;
    if (personal === null && marked.includes("personal")) {
      return new Failure(
        `${paths.personalSettings} held a budget and is now missing or empty; ` +
          "set it again with `turnbook budget set`, or run `turnbook budget off`",
      );
    }
    let budget = personal ?? {};
    remember(paths, marked, "personal", budget);
    for (const worktree of worktrees) {
      const own = worktree === repository ? shared : readSettings(paths, worktree.root).budget.shared;
      remember(paths, marked, sourceOf(worktree), own);
      budget = tightened(budget, own);
    }
    return hasCap(budget) ? budget : null;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const wasSet = ["personal", ...worktrees.map(sourceOf)].some((source) => marked.includes(source));
    const files = [paths.personalSettings, ...worktrees.map(({ root }) => sharedSettingsFile(root))];
    return wasSet || files.some(namesCap) ? error : null;
  }
}

function sourceOf({ worktree }: Repository): BudgetSource {
  return `shared-${encodeURIComponent(worktree)}`;
}

function remember(paths: StorePaths, marked: string[], source: BudgetSource, budget: Budget): void {
  if (marked.includes(source) === hasCap(budget)) return;
  try {
    markSource(paths, source, hasCap(budget));
  } catch {
    // In a read-only git directory the budget still holds for as long as its settings can be read.
  }
}

/** Somebody who wrote a cap into a file that is not valid meant to set a budget. */
function namesCap(file: string): boolean {
  try {
    const text = readUserFile(file);
    return CAP_NAMES.some((name) => text?.includes(`"${name}"`));
  } catch {
    return false;
  }
}
