import { expect, test } from "bun:test";
import { fittedTable } from "../../commands/output/table.ts";

const dim = (text) => `\x1b[2m${text}\x1b[0m`;
const ROWS = [["ID", "COST", "PROMPT"], ["a1", "$10.00", dim("Add discount codes to the cart")]];

test("a table's last column is cut to the terminal, and keeps its colour", () => {
  expect(fittedTable(ROWS, [1], 26)).toEqual(["ID    COST  PROMPT", `a1  $10.00  ${dim("Add discount …")}`]);
});

test("in a pipe, and in a terminal with no room for the last column, nothing is cut", () => {
  for (const columns of [Infinity, 15]) expect(fittedTable(ROWS, [1], columns)[1]).toContain("to the cart");
});
