import { findProvider } from "@pydantic/genai-prices";
import type { RateCard } from "../../machines/cost.ts";
import { readText } from "../text-file.ts";
import { accepts, type Reading, readingsOf, releaseStems, spellsOut } from "./model-names.ts";
import { SUPPLEMENT, SUPPLEMENT_DATE } from "./supplement.ts";
import { isPriced, type ListedModel, type ListedProvider, periodsOf, tableSchema } from "./table-format.ts";
import { BUNDLED_VERSION, savedTablePath, tableStamp } from "./table.ts";

/** A model's list prices from the saved table, the bundled one or the supplement, in that order; null if none has it. */
export function listPrice(model: string): RateCard | null {
  const saved = savedTable();
  for (const reading of readingsOf(model)) {
    const card = fromProvider("updated table", savedProvider(saved, reading), reading.name) ??
      fromProvider(`genai-prices ${BUNDLED_VERSION}`, bundledProvider(reading), reading.name) ??
      fromSupplement(reading.name);
    if (card) return card;
  }
  return null;
}

let lastRead: { stamp: string; table: ListedProvider[] } | undefined;

function savedTable(): ListedProvider[] {
  const stamp = tableStamp();
  if (lastRead?.stamp !== stamp) lastRead = { stamp, table: readSavedTable() };
  return lastRead.table;
}

/** A damaged copy must not stop recording. The bundled table answers instead, as each card's source then shows. */
function readSavedTable(): ListedProvider[] {
  try {
    return tableSchema.parse(JSON.parse(readText(savedTablePath()) ?? "[]"));
  } catch {
    return [];
  }
}

function savedProvider(table: ListedProvider[], reading: Reading): ListedProvider | undefined {
  const id = bundledProvider(reading)?.id ?? reading.provider;
  return table.find((provider) =>
    id ? provider.id === id : provider.model_match && accepts(provider.model_match, reading.name)
  );
}

function bundledProvider({ provider, name }: Reading): ListedProvider | undefined {
  return findProvider(provider ? { providerId: provider } : { modelId: name });
}

function fromProvider(table: string, provider: ListedProvider | undefined, name: string): RateCard | null {
  const model = provider?.models.find(({ match }) => accepts(match, name));
  if (!provider || !model) return null;
  const isSameModel = releaseStems(name).some((stem) =>
    stem === model.id.toLowerCase() || spellsOut(model.match, stem)
  );
  return isSameModel ? cardOf(`${table} (${provider.id})`, model) : null;
}

function fromSupplement(name: string): RateCard | null {
  // Some agents write a version with a dot, others with a dash.
  const stems = releaseStems(name).map((stem) => stem.replaceAll(".", "-"));
  const entry = Object.entries(SUPPLEMENT).find(([id]) => stems.includes(id.replaceAll(".", "-")));
  return entry ? cardOf(`supplement of ${SUPPLEMENT_DATE}`, { id: entry[0], prices: entry[1] }) : null;
}

function cardOf(source: string, model: Pick<ListedModel, "id" | "prices">): RateCard | null {
  const [first, ...later] = periodsOf(model);
  return first && isPriced(model) ? { source, periods: [first, ...later] } : null;
}
