import { Failure } from "../../adapters/failure.ts";
import { CAP_NAMES } from "../../machines/budget/caps.ts";
import { budgetInForce } from "../../recorder/budget/in-force.ts";
import { removeBudget, setBudget } from "../../recorder/budget/set.ts";
import { currentRepository } from "../../recorder/records.ts";
import { warn } from "../output/terminal.ts";
import { parseCap } from "./amounts.ts";

interface SetOptions {
  maxCost?: string;
  maxTokens?: string;
  maxSpawns?: string;
  maxTaskCost?: string;
  letRunningFinish?: boolean;
}

/** `budget set` */
export function set(options: SetOptions): void {
  const changes = {
    max_total_cost: parseCap(options.maxCost, "--max-cost", "max_total_cost"),
    max_total_tokens: parseCap(options.maxTokens, "--max-tokens", "max_total_tokens"),
    max_total_spawns: parseCap(options.maxSpawns, "--max-spawns", "max_total_spawns"),
    max_task_cost: parseCap(options.maxTaskCost, "--max-task-cost", "max_task_cost"),
    let_running_finish: options.letRunningFinish,
  };
  if (Object.values(changes).every((value) => value === undefined)) {
    throw new Failure("name a cap: --max-cost, --max-tokens, --max-spawns or --max-task-cost", 2);
  }
  const repository = currentRepository();
  setBudget(repository, changes);
  const budget = budgetInForce(repository);
  if (budget instanceof Failure) return warn(`saved, but delegation is refused for now: ${budget.message}`);
  for (const name of CAP_NAMES.filter((name) => (budget?.[name] ?? Infinity) < (changes[name] ?? 0))) {
    warn(`.turnbook.json sets a lower budget.${name}, ${budget?.[name]}, and that one holds`);
  }
}

/** `budget off` */
export function off(): void {
  const repository = currentRepository();
  removeBudget(repository);
  const left = budgetInForce(repository);
  if (left instanceof Failure) warn(`delegation is still refused: ${left.message}`);
  else if (left) warn("the budget in .turnbook.json still holds; remove it there");
}
