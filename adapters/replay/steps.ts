import * as z from "zod/mini";

/** The name of an agent, event, actor, repository or variable. It can never be taken for an option or a path. */
export const Name = z.string().check(z.regex(/^[A-Za-z_][\w.-]*$/, "must be a name of letters, digits, _, . and -"));
export const Mapping = z.record(z.string(), z.unknown());

const Line = z.union([z.string(), Mapping]);
const Lines = z.union([Line, z.array(Line)], "must be a line (a mapping or text) or a list of lines");
const Word = z.union([z.string(), z.number()], "must be text");
const Words = z.array(z.pipe(Word, z.transform(String)), "must be a command line or a list of its words")
  .check(z.minLength(1));
const Path = z.string().check(z.minLength(1));
const Count = z.int().check(z.gte(0));
const pattern = z.optional(z.unknown());
const folder = z.optional(Path);

const MILLISECONDS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION_RULE = "must be a duration such as 500ms, 90s, 5m, 2h or 1d";
const Duration = z.pipe(
  z.string(DURATION_RULE).check(z.regex(/^\d{1,6}(ms|s|m|h|d)$/, DURATION_RULE)),
  z.transform((text) => parseInt(text) * MILLISECONDS[text.replace(/\d+/, "")]!),
);

/** Each built-in step's own keys, under the key that names it. Any step also takes `as` and `times`. */
export const STEPS = {
  append: z.strictObject({ append: Lines, to: z.optional(Path), half: z.optional(z.boolean()) }),
  rewrite: z.strictObject({ rewrite: Lines, to: z.optional(Path) }),
  hook: z.strictObject({
    hook: Name,
    payload: z.optional(Mapping),
    stdin: z.optional(z.string()),
    in: folder,
    refused: pattern,
  }),
  write: z.strictObject({ write: Path, content: z.union([Line, z.array(z.unknown())], "must be text or JSON") }),
  remove: z.strictObject({ remove: Path }),
  rename: z.strictObject({ rename: Path, to: Path }),
  git: z.strictObject({
    git: Words,
    in: folder,
    editor: z.optional(z.union([z.string(), z.literal(false)], "must be the text to type, or false")),
    fails: z.optional(z.boolean()),
    output: pattern,
  }),
  turnbook: z.strictObject({ turnbook: Words, in: folder, exit: z.optional(Count), output: pattern, json: pattern }),
  advance: z.strictObject({ advance: Duration }),
  kill: z.strictObject({ kill: Name }),
  expect_sessions: z.strictObject({ expect_sessions: z.unknown(), in: folder }),
  expect_checkpoints: z.strictObject({ expect_checkpoints: z.unknown(), of: z.optional(Path), in: folder }),
  set: z.strictObject({ set: z.record(Name, z.unknown()) }),
  count: z.strictObject({ count: Name }),
  together: z.strictObject({ together: z.array(z.unknown()).check(z.minLength(1)), refusals: z.optional(Count) }),
  steps: z.strictObject({ steps: z.array(z.unknown()) }),
  given_steps: z.strictObject({ given_steps: z.null("takes no value") }),
};

/** The keys that every step takes. */
export const Modifiers = z.object({ as: z.optional(Name), times: z.optional(z.int().check(z.gte(0), z.lte(10_000))) });

export type StepName = keyof typeof STEPS;
/** A built-in step as the script wrote it, with its placeholders filled in. */
export type Written<N extends StepName> = z.infer<(typeof STEPS)[N]>;
