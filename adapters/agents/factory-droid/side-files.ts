import { sumUsage, usageOfCall } from "../../../machines/usage.ts";
import type { SideFiles } from "../agent.ts";
import { counterFile } from "./folders.ts";

/** The session's running total. */
export const sideFiles: SideFiles = ({ transcript, calls }) => {
  const rises = calls();
  if (rises.length === 0) return {};
  const total = sumUsage(rises.map((call) => usageOfCall(call, null)));
  const tokenUsage = {
    inputTokens: total.input_tokens,
    outputTokens: total.output_tokens,
    cacheCreationTokens: total.cache_creation_tokens,
    cacheReadTokens: total.cache_read_tokens,
  };
  return { [counterFile(transcript)]: { model: rises.at(-1)!.model, tokenUsage } };
};
