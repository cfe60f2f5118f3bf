/** The pieces that several agents' formats share. */
import * as z from "zod/mini";

/** An id that is safe as a file name and short enough to store. */
export const safeId = z.string().check(z.regex(/^\w[\w.:@-]{0,199}$/));

/** A string that may be null or left out. */
export const maybeText = z.nullish(z.string());

/** A token figure that may be null or left out. */
export const maybeCount = z.nullish(z.int().check(z.gte(0)));

/** Any object. */
export const fieldsSchema = z.record(z.string(), z.unknown());

/** One block of a message's content, in the shape of Anthropic's API. */
export const blockSchema = z.object({
  type: maybeText,
  text: maybeText,
  id: maybeText,
  name: maybeText,
  input: z.optional(z.unknown()),
  tool_use_id: maybeText,
  is_error: z.nullish(z.boolean()),
  content: z.optional(z.unknown()),
});

export type Block = z.infer<typeof blockSchema>;
