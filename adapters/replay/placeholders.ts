const NAME = String.raw`[a-z_][\w-]*(?:\.[a-z_][\w-]*)?`;
const PLACEHOLDER = new RegExp(String.raw`\{(\{${NAME}\})\}|\{(${NAME})\}`, "g");
const WHOLE = new RegExp(String.raw`^\{(${NAME})\}$`);

/**
 * A copy of `value` with each `{name}` in its texts and keys replaced, and each `{{name}}` turned into `{name}`.
 * A text that is only a placeholder takes the value's own type. What was filled in is not searched again.
 */
export function fill(value: unknown, lookUp: (name: string) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => fill(item, lookUp));
  if (isMapping(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [fillText(key, lookUp), fill(item, lookUp)]));
  }
  if (typeof value !== "string") return value;
  const whole = WHOLE.exec(value);
  return whole ? lookUp(whole[1]!) : fillText(value, lookUp);
}

/** Like {@link fill}, for a value that must stay text. */
export function fillText(text: string, lookUp: (name: string) => unknown): string {
  return text.replace(PLACEHOLDER, (_, escaped: string | undefined, name: string) => {
    const value = escaped ?? lookUp(name);
    return typeof value === "string" ? value : JSON.stringify(value);
  });
}

/** Text that {@link fill} turns back into exactly `text`. */
export function escapePlaceholders(text: string): string {
  return text.replace(new RegExp(String.raw`\{${NAME}\}`, "g"), "{$&}");
}

/** Whether a YAML or JSON value is a mapping. */
export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
