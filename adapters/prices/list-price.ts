import { findProvider } from "@pydantic/genai-prices";
import type { RateCard } from "../../machines/cost.ts";
import { readText } from "../text-file.ts";
import { accepts, type Reading, readingsOf, releaseStems, spellsOut } from "./model-names.ts";
import { inFastMode, isPriced, type ListedProvider, periodsOf, tableSchema } from "./table-format.ts";
import { BUNDLED_VERSION, savedTablePath, tableStamp } from "./table.ts";

/** A model's list prices from the saved table or else the bundled one; null if neither has it. */
export function listPrice(model: string): RateCard | null {
  const saved = savedTable();
  for (const reading of readingsOf(model)) {
    const card = fromProvider("updated table", savedProvider(saved, reading), reading) ??
      fromProvider(`genai-prices ${BUNDLED_VERSION}`, bundledProvider(reading), reading);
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

function fromProvider(table: string, provider: ListedProvider | undefined, { name, isFast }: Reading): RateCard | null {
  const model = provider?.models.find(({ match }) => accepts(match, name));
  if (!provider || !model) return null;
  const isSameModel = releaseStems(name).some((stem) =>
    stem === model.id.toLowerCase() || spellsOut(model.match, stem)
  );
  const priced = isFast ? inFastMode(model) : model;
  const [first, ...later] = periodsOf(priced);
  const source = `${table} (${provider.id})`;
  return isSameModel && first && isPriced(priced) ? { source, periods: [first, ...later] } : null;
}
