import { Failure } from "../failure.ts";
import { isMapping } from "./placeholders.ts";

/** One place where a value is not as its pattern says. A side is absent when it has nothing there. */
export interface Difference {
  path: string;
  expected?: unknown;
  actual?: unknown;
}

const OPERATORS = ["$in_order", "$includes", "$count", "$one_of", "$not"];

/**
 * Where `actual` differs from a pattern; none means that it matches. A mapping names only the keys that matter. A list
 * must have the same items, in any order. `$` operators say the rest.
 */
export function differences(pattern: unknown, actual: unknown, path = ""): Difference[] {
  const whole = [{ path, expected: pattern, actual }];
  if (Array.isArray(pattern)) return Array.isArray(actual) ? listDifferences(pattern, actual, path, true) : whole;
  if (!isMapping(pattern)) return pattern === actual ? [] : whole;
  const entries = Object.entries(pattern);
  if (!isMapping(actual) && !(entries.length && entries.every(([key]) => OPERATORS.includes(key)))) return whole;
  return entries.flatMap(([key, inner]) =>
    OPERATORS.includes(key)
      ? operatorDifferences(key, inner, actual, path)
      : differences(inner, (actual as Record<string, unknown>)[key], path ? `${path}.${key}` : key)
  );
}

function operatorDifferences(operator: string, operand: unknown, actual: unknown, path: string): Difference[] {
  const unless = (holds: boolean) => holds ? [] : [{ path, expected: { [operator]: operand }, actual }];
  const items: unknown[] = [operand].flat();
  switch (operator) {
    case "$not":
      return unless(actual !== undefined && !matches(operand, actual));
    case "$one_of":
      return unless(items.some((item) => matches(item, actual)));
    case "$count":
      return unless(Array.isArray(actual) && actual.length === operand);
    case "$includes":
      if (Array.isArray(actual)) return listDifferences(items, actual, path, false);
      return unless(typeof actual === "string" && items.every((item) => actual.includes(String(item))));
    default:
      if (!Array.isArray(actual) || actual.length !== items.length) return unless(false);
      return items.flatMap((item, index) => differences(item, actual[index], `${path}[${index}]`));
  }
}

function matches(pattern: unknown, actual: unknown): boolean {
  return differences(pattern, actual).length === 0;
}

function listDifferences(patterns: unknown[], items: unknown[], path: string, exact: boolean): Difference[] {
  const gaps = patterns.map((pattern) => items.map((item, index) => differences(pattern, item, `${path}[${index}]`)));
  const owners = new Map<number, number>();
  // A loose pattern may have taken the only item that a stricter one fits, so an owner is asked to move on.
  const seat = (pattern: number, tried: Set<number>): boolean =>
    gaps[pattern]!.some((gap, item) => {
      if (gap.length || tried.has(item)) return false;
      tried.add(item);
      if (owners.has(item) && !seat(owners.get(item)!, tried)) return false;
      owners.set(item, pattern);
      return true;
    });
  const unseated = [...patterns.keys()].filter((pattern) => !seat(pattern, new Set()));
  const spare = [...items.keys()].filter((item) => !owners.has(item));

  const missing = unseated.flatMap((pattern): Difference[] => {
    if (!isMapping(patterns[pattern]) || spare.length === 0) return [{ path, expected: patterns[pattern] }];
    spare.sort((a, b) => gaps[pattern]![a]!.length - gaps[pattern]![b]!.length);
    return gaps[pattern]![spare.shift()!]!;
  });
  return [...missing, ...(exact ? spare.map((item) => ({ path: `${path}[${item}]`, actual: items[item] })) : [])];
}

/** Throws if a pattern misspells or misuses an operator, which would otherwise only ever fail to match. */
export function requireValidPattern(pattern: unknown): void {
  if (typeof pattern !== "object" || pattern === null) return;
  for (const [key, inner] of Object.entries(pattern)) {
    if (key.startsWith("$") && !OPERATORS.includes(key)) {
      throw new Failure(`unknown operator ${key}; the operators are ${OPERATORS.join(", ")}`);
    }
    if (key === "$count" && !Number.isInteger(inner)) throw new Failure("$count takes a whole number");
    if ((key === "$in_order" || key === "$one_of") && !Array.isArray(inner)) throw new Failure(`${key} takes a list`);
    requireValidPattern(inner);
  }
}

/** Differences as a diff: each path, then `-` what was expected and `+` what was found. */
export function formatDifferences(found: Difference[]): string {
  const side = (sign: string, value: unknown, absent: string) => {
    const text = JSON.stringify(value) ?? absent;
    return `  ${sign} ${text.length > 600 ? `${text.slice(0, 600)}…` : text}`;
  };
  return found.flatMap(({ path, expected, actual }) => [
    path,
    side("- expected", expected, "nothing"),
    side("+ got     ", actual, "nothing"),
  ]).join("\n");
}
