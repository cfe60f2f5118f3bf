import { oneLine } from "./terminal.ts";

const COLOUR = /\x1b\[\d+m/g;

/** A last column that would be narrower than this is left to wrap. */
const NARROWEST = 10;

const widthOf = (cell: string): number => [...cell.replace(COLOUR, "")].length;

/** Rows as aligned lines. `right` lists the columns of numbers. Cells may be coloured. */
export function table(rows: string[][], right: number[] = []): string[] {
  const widths = columnWidths(rows);
  return rows.map((row) =>
    row.map((cell, column) => {
      const padding = " ".repeat(widths[column]! - widthOf(cell));
      return right.includes(column) ? padding + cell : cell + padding;
    }).join("  ").trimEnd()
  );
}

/** Like {@link table}, with the last column cut to what the terminal has room for. Its cells have at most one colour. */
export function fittedTable(rows: string[][], right: number[], columns = process.stdout.columns ?? Infinity): string[] {
  const room = columnWidths(rows).slice(0, -1).reduce((left, width) => left - width - 2, columns);
  const cut = (cell: string) => {
    const text = cell.replace(COLOUR, "");
    return widthOf(text) > room ? cell.replace(text, () => oneLine(text, room)) : cell;
  };
  return table(room < NARROWEST ? rows : rows.map((row) => row.with(-1, cut(row.at(-1)!))), right);
}

function columnWidths(rows: string[][]): number[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => widths[column] = Math.max(widths[column] ?? 0, widthOf(cell)));
  return widths;
}
