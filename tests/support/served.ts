/** The sum of a recording's ledger rows, whose `input` includes the cache and whose `output` includes reasoning. */
export function served(calls) {
  const sum = (name) => calls.reduce((total, call) => total + call[name], 0);
  return {
    input_tokens: sum("input") - sum("cached") - sum("cacheWrite"),
    cache_read_tokens: sum("cached"),
    cache_creation_tokens: sum("cacheWrite"),
    output_tokens: sum("output"),
    api_call_count: calls.length,
    unknown_calls: 0,
  };
}
