import { findRepository } from "../adapters/git/repository.ts";
import { type ModelPrices, modelPrices, type Prices } from "../recorder/reports/prices.ts";
import { openForReport } from "./open-records.ts";
import type { JsonOption } from "./options.ts";
import { count, dollars, plural } from "./output/figures.ts";
import { table } from "./output/table.ts";
import { oneLine, paint, print, printJson } from "./output/terminal.ts";

const HEADER = ["MODEL", "INPUT", "CACHE READ", "CACHE WRITE", "1H WRITE", "OUTPUT", "SOURCE"];

/** `prices [MODEL...]`. Named models need no repository. */
export async function run(named: string[], { json }: JsonOption): Promise<void> {
  const records = named.length > 0 && !findRepository(process.cwd()) ? null : await openForReport();
  const models = await modelPrices(records, named);
  if (json) return printJson({ models });
  if (models.length === 0) return print("No model has been used here yet; `turnbook prices MODEL` looks one up.");
  const ownPrices = records ? ` or add it to "prices" in ${oneLine(records.paths.personalSettings)}` : "";
  print([
    ...table([HEADER.map((title) => paint("bold", title)), ...models.flatMap(rows)], [1, 2, 3, 4, 5]),
    "",
    "List prices in US dollars per million tokens.",
    ...models.some(({ rates }) => !rates) ? [`To price a model, run \`turnbook prices update\`${ownPrices}.`] : [],
  ]);
}

/** `prices update [FILE|URL]` */
export async function update(source: string | undefined, { json }: JsonOption): Promise<void> {
  const result = await (await import("../adapters/prices/update.ts")).updatePrices(source);
  if (json) printJson(result);
  else print(`Saved the prices of ${plural(result.models, "model")}.`);
}

function rows({ model, source, rates, long_context, per_request }: ModelPrices): string[][] {
  if (!rates) return [[oneLine(model), "-", "-", "-", "-", "-", paint("red", "unpriced")]];
  return [
    [oneLine(model), ...cells(rates), oneLine(source + (per_request ? `, plus ${dollars(per_request)} a call` : ""))],
    ...long_context.map(({ above, rates }) => [paint("dim", `  over ${count(above)} in`), ...cells(rates)]),
  ];
}

/** At least cents, and every further digit that the rate has. */
function cells(prices: Prices): string[] {
  return Object.values(prices).map((price) => price?.toFixed(6).replace(/0{1,4}$/, "") ?? "-");
}
