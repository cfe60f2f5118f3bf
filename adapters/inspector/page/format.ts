/** Figures and times in the reader's own conventions. What is unknown never reads as zero. */
import { totalTokens, type Usage } from "../../../machines/usage.ts";

const whole = new Intl.NumberFormat();
const short = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 3 });
const money = (digits: number) =>
  new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", minimumFractionDigits: digits });
const [cents, fractions] = [money(2), money(4)];
const time = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });
const date = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

export const count = (value: number): string => whole.format(value);

/** Such as `1.2M`. */
export const compact = (value: number): string => short.format(value);

/** Small amounts get more digits, so that none reads as nothing. */
export function dollars(usd: number): string {
  if (usd > 0 && usd < 0.0001) return "<$0.0001";
  return (usd > 0 && usd < 0.01 ? fractions : cents).format(usd);
}

export const clock = (at: number): string => time.format(at);

export const day = (at: number): string => date.format(at);

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** The time for today, and otherwise the day. */
export function moment(at: number): string {
  return day(at) === day(Date.now()) ? clock(at).slice(0, -3) : day(at);
}

function marked(figure: string, estimated: boolean, missing: number): string {
  return (estimated ? "~" : "") + figure + (missing > 0 ? "+" : "");
}

/** All tokens, with `~` for an estimate and `+` where some calls are of unknown size. */
export function tokens(usage: Usage | null, write = count): string {
  return usage ? marked(write(totalTokens(usage)), usage.estimated, usage.unknown_calls) : "unknown";
}

/** The cost at list prices, marked like {@link tokens}. */
export function cost(usage: Usage | null): string {
  if (!usage) return "unknown";
  if (usage.cost_usd === null) return "unpriced";
  return marked(dollars(usage.cost_usd), usage.estimated, usage.unknown_calls + usage.unpriced_calls);
}
