/**
 * Remembers which settings files held a budget, so that losing them or the store does not lift it. Each mark is an empty
 * file outside the store's folder, with no content to damage.
 */
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import type { StorePaths } from "./paths.ts";

/** The personal file, or the shared file of the worktree with that name. */
export type BudgetSource = "personal" | `shared-${string}`;

export function markedSources({ budgetMarks }: StorePaths): string[] {
  return existsSync(budgetMarks) ? readdirSync(budgetMarks) : [];
}

export function markSource({ budgetMarks }: StorePaths, source: BudgetSource, holdsBudget: boolean): void {
  if (!holdsBudget) return rmSync(`${budgetMarks}/${source}`, { force: true });
  mkdirSync(budgetMarks, { recursive: true });
  writeFileSync(`${budgetMarks}/${source}`, "");
}
