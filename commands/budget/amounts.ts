/** Reads amounts from the command line. One that is not valid is wrong usage, and the error names its setting. */
import { Failure } from "../../adapters/failure.ts";
import type { CapName } from "../../machines/budget/caps.ts";

/** A cap, or undefined for an option that was not given. */
export function parseCap(text: string | undefined, option: string, setting?: CapName): number | undefined {
  if (text === undefined) return undefined;
  const isCount = setting === "max_total_spawns" || setting === "max_total_tokens";
  const value = decimal(text);
  if (value > 0 && (isCount ? Number.isSafeInteger(value) : Number.isFinite(value))) return value;
  const name = setting ? `${option}: budget.${setting}` : option;
  throw new Failure(`${name} must be a positive ${isCount ? "whole " : ""}number, got ${JSON.stringify(text)}`, 2);
}

/** A cost in US dollars. */
export function parseCost(text: string): number {
  const value = decimal(text);
  if (Number.isFinite(value)) return value;
  throw new Failure(`the amount must be a finite number, 0 or more, got ${JSON.stringify(text)}; nothing was added`, 2);
}

/** `Number` alone would also take a blank, a sign and hexadecimal. */
function decimal(text: string): number {
  return /^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : NaN;
}
