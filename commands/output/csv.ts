/** Rows as CSV. Text that a spreadsheet would run as a formula is marked as text. */
export function csv(rows: (string | number | boolean | null)[][]): string[] {
  return rows.map((row) =>
    row.map((cell) => {
      if (typeof cell !== "string") return String(cell ?? "");
      const text = /^\s*[=+\-@]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
      return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
    }).join(",")
  );
}
