import type { Fact } from "../adapters/agents/facts.ts";
import type { Repository } from "../adapters/git/repository.ts";
import { asksForMetadataOnly } from "../adapters/settings.ts";
import { storePaths } from "../adapters/store/paths.ts";
import type { Delivery } from "./delivery.ts";

/** A hook as it may wait on disk: under `metadata_only`, without any of its text. */
export function spoolable({ commonDir, root }: Repository, delivery: Delivery): Delivery {
  if (!asksForMetadataOnly(storePaths(commonDir), root)) return delivery;
  const { observation } = delivery;
  const origin = observation.origin && { ...observation.origin, description: null };
  const facts = observation.facts.filter(({ kind }) => kind !== "line").map(withoutText);
  return { ...delivery, observation: { ...observation, origin, facts, payload: null } };
}

function withoutText(original: Fact): Fact {
  const fact = structuredClone(original);
  if (fact.about) fact.about.description = null;
  if (fact.kind === "prompt") fact.text = null;
  if ("prompt" in fact) fact.prompt = null;
  if ("tool" in fact && fact.tool.shell) fact.tool.shell.command = "";
  return fact;
}
