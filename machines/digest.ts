/** A running 53-bit hash. It is not cryptographic; loading `node:crypto` would cost a hook a quarter of its time. */
export class Digest {
  #low = 0x811c9dc5 | 0;
  #high = 0x2545f491 | 0;

  add(unit: number): void {
    this.#low = Math.imul(this.#low ^ unit, 0x01000193);
    this.#high = Math.imul((this.#high << 5 | this.#high >>> 27) ^ unit, 0x9e3779b1);
  }

  /** A positive integer that a JSON number and an SQLite integer both hold exactly. */
  value(): number {
    return (this.#high >>> 12) * 2 ** 32 + (this.#low >>> 0) + 1;
  }
}

/** The hash of a text or of bytes. */
export function digest(data: string | Uint8Array): number {
  const hash = new Digest();
  if (typeof data === "string") { for (let i = 0; i < data.length; i++) hash.add(data.charCodeAt(i)); }
  else for (let i = 0; i < data.length; i++) hash.add(data[i]!);
  return hash.value();
}
