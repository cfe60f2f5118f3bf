import type * as z from "zod/mini";
import { BadScript, type Place } from "./yaml-source.ts";

const KINDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a mapping",
  record: "a mapping",
};

/** `value` as its schema types it. Otherwise a {@link BadScript} names the line, the key and what it must be. */
export function checked<T>(schema: z.ZodMiniType<T>, value: unknown, place: Place): T {
  const result = schema.safeParse(value, { reportInput: true, error: describe });
  if (result.success) return result.data;
  // A misspelt key also leaves the right one missing, and the misspelling is the cause.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0]!;
  if (issue.code === "unrecognized_keys") throw new BadScript(place.at(...issue.path, issue.keys[0]!), issue.message);
  const name = issue.path.join(".") || "the script";
  const got = JSON.stringify(issue.input)?.slice(0, 60);
  throw new BadScript(place.at(...issue.path), got ? `${name} ${issue.message}, got ${got}` : `${name} is missing`);
}

function describe(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "unrecognized_keys": {
      const known = Object.keys((issue.inst as z.ZodMiniObject).shape);
      return `unknown key "${issue.keys[0]}"; the keys here are ${known.join(", ")}`;
    }
    case "invalid_type":
      return `must be ${KINDS[issue.expected] ?? issue.expected}`;
    case "too_small":
      return issue.origin === "number" ? `must be at least ${issue.minimum}` : "must not be empty";
    case "too_big":
      return `must be at most ${issue.maximum}`;
    case "invalid_key":
      return issue.issues[0]!.message;
    default:
      return "is not valid";
  }
}
