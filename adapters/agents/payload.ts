/** The pieces that every adapter uses to read what an agent wrote. */
import type * as z from "zod/mini";
import { printOf } from "../../machines/print.ts";
import { Failure } from "../failure.ts";
import { fieldsSchema } from "./schemas.ts";

/** An object's fields, and none for any other value. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return fieldsSchema.safeParse(value).data ?? {};
}

/** Parses agent input. The error names the field and none of the content, because it goes into the fault log. */
export function parseInput<T>(schema: z.ZodMiniType<T>, input: unknown, what: string): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const field = result.error.issues[0]?.path.join(".");
  throw new Failure(`${what}: ${field ? `${field} is missing or invalid` : "expected a JSON object"}`);
}

/** A timestamp as milliseconds, or undefined where it is missing or no date. */
export function timeOf(timestamp: string | null | undefined): number | undefined {
  return timestamp ? Date.parse(timestamp) || undefined : undefined;
}

/** Hashes of the first lines that an edit tool wrote, for `Edit.wrote`. */
export function writtenLines(text: string | null | undefined): number[] {
  return text ? printOf(Buffer.from(text.slice(0, 4000))).lines.slice(0, 50) : [];
}
