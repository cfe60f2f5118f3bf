/** Numbers, dollars and times as people read them. */
import { totalTokens, type Usage } from "../../machines/usage.ts";

/** With thousands separators. */
export function count(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** Amounts under a cent get more digits, so that none reads as $0.00. */
export function dollars(usd: number): string {
  if (usd > 0 && usd < 0.0001) return "<$0.0001";
  const [whole, cents] = usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2).split(".");
  return `$${count(Number(whole))}.${cents}`;
}

/** All tokens together: `~` marks an estimate, and `+` that some calls are of unknown size. */
export function tokensOf(usage: Usage | null): string {
  if (!usage) return "unknown";
  return `${usage.estimated ? "~" : ""}${count(totalTokens(usage))}${usage.unknown_calls ? "+" : ""}`;
}

/** The list-price cost: `+` marks that some calls are unpriced or of unknown size. */
export function costOf(usage: Usage | null): string {
  if (!usage) return "unknown";
  if (usage.cost_usd === null) return usage.unpriced_calls ? "unpriced" : "-";
  return `${usage.estimated ? "~" : ""}${dollars(usage.cost_usd)}${
    usage.unpriced_calls || usage.unknown_calls ? "+" : ""
  }`;
}

/** Each kind of token, and the calls behind them. */
export function tokenDetail(usage: Usage | null): string {
  if (!usage) return "unknown";
  if (usage.api_call_count === 0) return "none";
  const kinds = [
    `${count(usage.input_tokens)} in`,
    `${count(usage.output_tokens)} out`,
    usage.cache_read_tokens && `${count(usage.cache_read_tokens)} cache read`,
    usage.cache_creation_tokens && `${count(usage.cache_creation_tokens)} cache write`,
  ];
  const notes = [
    usage.api_call_count !== null && plural(usage.api_call_count, "call"),
    usage.unknown_calls && `${count(usage.unknown_calls)} of unknown size`,
    usage.estimated && "estimated",
  ].filter(Boolean);
  return kinds.filter(Boolean).join(", ") + (notes.length > 0 ? ` (${notes.join(", ")})` : "");
}

/** The cost with what it leaves out. */
export function costDetail(usage: Usage | null): string {
  if (!usage || usage.cost_usd === null) return costOf(usage);
  const unpriced = usage.unpriced_calls ? `, plus ${plural(usage.unpriced_calls, "unpriced call")}` : "";
  return `${usage.estimated ? "about " : ""}${dollars(usage.cost_usd)} at list prices${unpriced}`;
}

/** Such as `5 minutes ago`. */
export function ago(at: string | number): string {
  const minutes = (Date.now() - new Date(at).getTime()) / 60_000;
  const units: [string, number][] = [["year", 525_600], ["month", 43_800], ["day", 1440], ["hour", 60], ["minute", 1]];
  const [unit, size] = units.find(([, size]) => minutes >= size) ?? [];
  return unit ? `${plural(Math.floor(minutes / size!), unit)} ago` : "just now";
}

/** The start of an id, which commands accept in its place. */
export function shortId(id: string): string {
  return /^[0-9a-f-]{16,}$/.test(id) ? id.slice(0, id[14] === "7" && id.startsWith("01") ? 18 : 8) : id;
}

/** The start of a commit's id. */
export function shortCommit(oid: string): string {
  return oid.slice(0, 8);
}
