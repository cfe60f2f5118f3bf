import type { ListedPrices } from "./table-format.ts";

/** When the supplement was last checked against its sources. */
export const SUPPLEMENT_DATE = "2027-01-02";

/** OpenAI's price, with the one that holds above 272,000 input tokens. */
function longContext(base: number, price: number) {
  return { base, tiers: [{ start: 272_000, price }] };
}

/** Current models that the bundled table lacks, in the table's format. A table that has the model wins. */
export const SUPPLEMENT: Record<string, ListedPrices> = {
  // Fitted to the costs that Claude Code 2.1.358 reports.
  "claude-opus-5-6": {
    input_mtok: 4,
    cache_read_mtok: 0.2,
    cache_write_mtok: 5,
    cache_write_1h_mtok: 8,
    output_mtok: 20,
  },
  // https://developers.openai.com/api/docs/models/gpt-6.2-sol
  "gpt-6.2-sol": {
    input_mtok: longContext(2, 4),
    cache_read_mtok: longContext(0.1, 0.2),
    cache_write_mtok: longContext(2.5, 5),
    output_mtok: longContext(10, 15),
  },
  // https://apidog.com/blog/gemini-4-neon-api, which quotes Google's documentation.
  "gemini-4-neon": { input_mtok: 3, cache_read_mtok: 0.15, output_mtok: 15 },
  // https://github.com/BerriAI/litellm/discussions/51436, which gives no cache price.
  "gemini-4-hydrogen": { input_mtok: 1.5, output_mtok: 7.5 },
};
