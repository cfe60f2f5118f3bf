/** Looks up models' prices, loading the price table only when there is a model to look up. */
import type { Settings } from "../settings.ts";
import type { RateCard } from "../../machines/cost.ts";

/** The models' cards, from the price table and the user's own prices. Null for an unpriced model. */
export async function lookUpCards(models: string[], prices: Settings["prices"]): Promise<Map<string, RateCard | null>> {
  if (models.length === 0) return new Map();
  const { rateCard } = await import("./rate-card.ts");
  return new Map(models.map((model) => [model, rateCard(model, prices)]));
}
