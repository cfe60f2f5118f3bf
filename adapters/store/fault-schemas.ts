/** A line of the fault log. */
import * as z from "zod/mini";

export const faultSchema = z.object({
  at: z.number(),
  /** The hook or reader that met it. */
  source: z.string(),
  /** Holds no prompt, transcript or payload text, and is redacted in case it quotes a setting, a path or git. */
  message: z.string(),
});

export type Fault = z.infer<typeof faultSchema>;
