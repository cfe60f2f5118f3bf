/** The time for lifecycle rules. `replay` moves it forward with `TURNBOOK_CLOCK_OFFSET_MS`. */
export function now(): number {
  return Date.now() + (Number(process.env.TURNBOOK_CLOCK_OFFSET_MS) || 0);
}
