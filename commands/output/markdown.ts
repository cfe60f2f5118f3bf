/** GitHub-flavoured Markdown. */
import { oneLine } from "./terminal.ts";

/**
 * Somebody's text for a table cell, on one line. It goes in a code span, the only place where a forge makes nothing of
 * mentions, issue numbers, addresses and emoji names: escaping them does not stop that.
 */
export function literal(text: string, width = Infinity): string {
  const line = oneLine(text, width);
  if (!line) return "";
  const fence = "`".repeat(Math.max(0, ...Array.from(line.matchAll(/`+/g), ([run]) => run.length)) + 1);
  const padding = fence.length > 1 ? " " : "";
  // A table takes `\|` for a pipe even in a code span. Parsers differ on `\\|`, so a space parts the two.
  return fence + padding + line.replaceAll("\\|", "\\ |").replaceAll("|", "\\|") + padding + fence;
}

/** A table whose cells are already Markdown. `right` lists the columns of numbers. */
export function markdownTable(header: string[], rows: string[][], right: number[]): string[] {
  const rule = header.map((_, column) => right.includes(column) ? "--:" : ":--");
  return [header, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`);
}
