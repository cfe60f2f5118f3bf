/** The index of the last item whose value is at most `limit`, in a list that rises by that value; -1 for none. */
export function lastUpTo<Item>(items: readonly Item[], limit: number, value: (item: Item) => number = Number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (value(items[middle]!) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
