/** A 53-bit hash. It is not cryptographic; loading `node:crypto` would cost a hook a quarter of its time. */

/** A hash under way is two numbers. Kept in an object's fields instead of variables, they take ten times as long. */
export const LOW_START: number = 0x811c9dc5 | 0;
export const HIGH_START: number = 0x2545f491 | 0;

export const mixLow = (low: number, unit: number): number => Math.imul(low ^ unit, 0x01000193);
export const mixHigh = (high: number, unit: number): number => Math.imul((high << 5 | high >>> 27) ^ unit, 0x9e3779b1);

/** The finished hash: a positive integer that a JSON number and an SQLite integer both hold exactly. */
export const hashOf = (low: number, high: number): number => (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;

/** The hash of a text or of bytes. */
export function digest(data: string | Uint8Array): number {
  let low = LOW_START;
  let high = HIGH_START;
  for (let i = 0, length = data.length; i < length; i++) {
    const unit = (typeof data === "string" ? data.charCodeAt(i) : data[i]!) | 0;
    low = mixLow(low, unit);
    high = mixHigh(high, unit);
  }
  return hashOf(low, high);
}
