/** Divides the reading of logs among processes. */

/** With fewer bytes than this to read, a process costs more to start than it saves. */
const LEAST_SHARE_BYTES = 16 << 20;

/** What the first process reads while the others start. */
const HEAD_START_BYTES = 24 << 20;

/** Each takes about 60 MB. */
const MOST_PROCESSES = 6;

/** The items in shares of about equal work: the first for this process, and one for each other that is worth starting. */
export function sharesOf<T>(items: T[], bytesOf: (item: T) => number, cores: () => number): T[][] {
  const worthwhile = Math.floor(items.reduce((sum, item) => sum + bytesOf(item), 0) / LEAST_SHARE_BYTES);
  if (worthwhile < 2) return [items];
  const shares = Array.from(
    { length: Math.min(worthwhile, cores(), MOST_PROCESSES) },
    (_, index) => ({ items: [] as T[], bytes: index === 0 ? 0 : HEAD_START_BYTES }),
  );
  for (const item of items.toSorted((a, b) => bytesOf(b) - bytesOf(a))) {
    const lightest = shares.reduce((least, share) => share.bytes < least.bytes ? share : least);
    lightest.items.push(item);
    lightest.bytes += bytesOf(item);
  }
  return shares.map(({ items }) => items).filter(({ length }) => length > 0);
}
