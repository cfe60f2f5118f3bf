import { paint } from "./terminal.ts";

/** A label with one or more lines beside it. With no lines it prints nothing. */
export function field(label: string, value: string | string[]): string[] {
  return [value].flat().filter(Boolean).map((line, index) =>
    `  ${paint("dim", (index === 0 ? label : "").padEnd(13))}${line}`
  );
}
