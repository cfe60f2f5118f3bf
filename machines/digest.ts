/** A 53-bit hash. It is not cryptographic; loading `node:crypto` would cost a hook a quarter of its time. */

const LOW_START = 0x811c9dc5 | 0;
const HIGH_START = 0x2545f491 | 0;

const mixLow = (low: number, unit: number): number => Math.imul(low ^ unit, 0x01000193);
const mixHigh = (high: number, unit: number): number => Math.imul((high << 5 | high >>> 27) ^ unit, 0x9e3779b1);

/** A positive integer that a JSON number and an SQLite integer both hold exactly. */
const valueOf = (low: number, high: number): number => (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;

/** The hash of bytes that are given one at a time. */
export class Digest {
  #low = LOW_START;
  #high = HIGH_START;

  add(byte: number): void {
    this.#low = mixLow(this.#low, byte | 0);
    this.#high = mixHigh(this.#high, byte | 0);
  }

  value(): number {
    return valueOf(this.#low, this.#high);
  }
}

/** The hash of a text or of bytes. */
export function digest(data: string | Uint8Array): number {
  let low = LOW_START;
  let high = HIGH_START;
  for (let i = 0, length = data.length; i < length; i++) {
    const unit = (typeof data === "string" ? data.charCodeAt(i) : data[i]!) | 0;
    low = mixLow(low, unit);
    high = mixHigh(high, unit);
  }
  return valueOf(low, high);
}
