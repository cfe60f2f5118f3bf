/** Groups of lines with a blank line between them. Empty groups are left out. */
export function paragraphs(groups: string[][]): string {
  return groups.filter((lines) => lines.length > 0).map((lines) => lines.join("\n")).join("\n\n");
}
