/** A generator that gives the same numbers for the same seed. */
export function seeded(seed) {
  let state = seed >>> 0;
  const fraction = () => (state = Math.imul(state, 1664525) + 1013904223 >>> 0) / 2 ** 32;
  const below = (limit) => Math.floor(fraction() * limit);
  return { fraction, below, chance: (share) => fraction() < share, pick: (items) => items[below(items.length)] };
}
