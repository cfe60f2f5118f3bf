/** Rows as aligned lines. `right` lists the columns of numbers. Cells may be coloured. */
export function table(rows: string[][], right: number[] = []): string[] {
  const widthOf = (cell: string) => [...cell.replace(/\x1b\[\d+m/g, "")].length;
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => widths[column] = Math.max(widths[column] ?? 0, widthOf(cell)));
  return rows.map((row) =>
    row.map((cell, column) => {
      const padding = " ".repeat(widths[column]! - widthOf(cell));
      return right.includes(column) ? padding + cell : cell + padding;
    }).join("  ").trimEnd()
  );
}
