/** Takes what a reader remembered of a tool call out of its memo, now that the result has come. */
export function takeOpenCall<T>(open: Record<string, T>, id: string): T | undefined {
  const call = Object.hasOwn(open, id) ? open[id] : undefined;
  delete open[id];
  return call;
}
