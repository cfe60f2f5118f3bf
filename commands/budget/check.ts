import { Failure } from "../../adapters/failure.ts";
import { type RangeCost, rangeCost } from "../../recorder/budget/range-cost.ts";
import { openForReport } from "../open-records.ts";
import type { JsonOption } from "../options.ts";
import { dollars, plural } from "../output/figures.ts";
import { print, printJson, warn } from "../output/terminal.ts";
import { parseCap } from "./amounts.ts";

/** `budget check [RANGE] --max-cost USD` */
export async function run(
  range: string,
  { maxCost, allowIncomplete, json }: JsonOption & { maxCost: string; allowIncomplete?: boolean },
): Promise<void> {
  const cap = parseCap(maxCost, "--max-cost")!;
  const cost = await rangeCost(await openForReport(), range);
  const gaps = gapsIn(cost);
  const exceeded = cost.cost_usd > cap;
  const passed = !exceeded && (gaps.length === 0 || !!allowIncomplete);
  if (json) printJson({ range, ...cost, max_cost: cap, exceeded, complete: gaps.length === 0, passed });
  else {
    print(
      `${plural(cost.commits, "commit")} with ${plural(cost.checkpoints, "checkpoint")}: ` +
        `${gaps.length > 0 ? "at least " : ""}${dollars(cost.cost_usd)} at list prices, of ${dollars(cap)} allowed`,
    );
  }
  gaps.forEach(warn);
  if (exceeded) throw new Failure(`${range} is over its budget by ${dollars(cost.cost_usd - cap)}`);
  if (!passed) throw new Failure("the whole cost is not known; --allow-incomplete checks the part that is");
}

function gapsIn(cost: RangeCost): string[] {
  const [missing, unmetered] = [cost.missing_checkpoints.length, cost.checkpoints_without_usage.length];
  return [
    missing && `this clone lacks ${plural(missing, "checkpoint")}; \`turnbook sync\` fetches those that were shared`,
    cost.unpriced_calls && `no price for ${plural(cost.unpriced_calls, "call")}; give one in .turnbook.json`,
    cost.unknown_calls && `no token figures for ${plural(cost.unknown_calls, "call")}`,
    unmetered && `no usage was reported for a session in ${plural(unmetered, "checkpoint")}`,
    cost.shallow && "this clone is shallow and cuts the range short; run `git fetch --unshallow`",
  ].filter((gap) => typeof gap === "string");
}
