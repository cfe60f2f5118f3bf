/** Spend over time against the budget, on the timeline's own axis. */
import { html, show, svg } from "./dom.ts";
import { compact, dollars } from "./format.ts";
import type { Frame } from "./frame.ts";
import { type Focus, type Model, timeAt } from "./model.ts";
import { lastUpTo } from "./search.ts";

const HEIGHT = 84;
/** Room above the highest value for the budget's label. */
const TOP = 20;

interface Total {
  at: number;
  all: number;
  subagents: number;
}

/** The running total, of dollars unless only tokens are known or limited. */
export function spendRow() {
  const figures = html("dl");
  const plot = svg("svg.plot", { role: "img", height: HEIGHT });
  let totals: Total[] = [];
  let write = dollars;

  function draw({ view: { calls, heading: { limits } }, session }: Model, frame: Frame): void {
    const limitsOnlyTokens = !!limits && limits.cost === null && limits.tokens !== null;
    const inDollars = calls.some(([, , cost]) => cost !== null) && !limitsOnlyTokens;
    const limit = (inDollars ? limits?.cost : limits?.tokens)?.most ?? null;
    write = inDollars ? dollars : (value) => `${compact(value)} tokens`;
    let [all, subagents] = [0, 0];
    totals = calls.flatMap(([at, lane, cost, tokens]) => {
      const amount = inDollars ? cost : tokens;
      return amount === null
        ? []
        : { at, all: all += amount, subagents: subagents += lane === session.ref ? 0 : amount };
    });
    const y = (value: number) => Math.round(HEIGHT - 1 - value / (Math.max(all, limit ?? 0) || 1) * (HEIGHT - TOP));
    const area = (style: string, part: "all" | "subagents") => {
      const heights = new Map(totals.map((total) => [frame.xOf(total.at), y(total[part])]));
      const line = `M${frame.xOf(totals[0]!.at)} ${HEIGHT}${
        Array.from(heights, ([x, top]) => `H${x}V${top}`).join("")
      }`;
      const d = `${line}H${frame.xOfPlace(1)}`;
      return svg(`g.series.${style}`, {}, svg("path.area", { d: `${d}V${HEIGHT}z` }), svg("path.line", { d }));
    };
    plot.setAttribute("aria-label", `Spend over time: ${totals.length > 0 ? write(all) : "unknown"}`);
    show(plot, [
      ...totals.length > 0
        // The budget counts only subagents, so theirs is the part that rises from the axis.
        ? [area("main", "all"), subagents > 0 && area("subagents", "subagents")]
        : [svg("text", { x: 12, y: HEIGHT / 2 + 8 }, "No call with token figures has been recorded.")],
      limit !== null && svg("path.limit", { d: `M0 ${y(limit) + 0.5}H${frame.width}` }),
      limit !== null && svg("text.limit-label", { x: 20, y: y(limit) - 5 }, `Subagent budget ${write(limit)}`),
    ]);
  }

  function point(model: Model, focus: Focus): void {
    const { all, subagents } = totals[lastUpTo(totals, timeAt(model, focus), ({ at }) => at)] ??
      { all: 0, subagents: 0 };
    const line = (style: string, name: string, value: number) =>
      html(`div.${style}`, {}, html("dt", {}, name), html("dd", {}, totals.length > 0 ? write(value) : "unknown"));
    show(figures, [
      line("total", "Spent so far", all),
      line("main", "Main agent", Math.max(0, all - subagents)),
      line("subagents", "Subagents", subagents),
    ]);
  }

  return { element: html("div.row.spend", {}, figures, plot), draw, point };
}
