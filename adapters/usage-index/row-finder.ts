/** Finds a table's rows by their ids, which are hashes already. A `Map` of them takes ten times as long to fill. */
export class RowFinder {
  /** Open addressing. A slot holds a row's number plus one, or 0. */
  #slots = new Int32Array(0);
  #known = 0;

  constructor(private readonly idOf: (row: number) => number) {}

  /** The row with this id among the first `length`, or -1. Rows may be added between calls, and keep their ids. */
  find(id: number, length: number): number {
    if (2 * length >= this.#slots.length) {
      this.#slots = new Int32Array(2 ** Math.ceil(Math.log2(4 * length + 1024)));
      this.#known = 0;
    }
    while (this.#known < length) this.#slots[this.#slotOf(this.idOf(this.#known))] = ++this.#known;
    return this.#slots[this.#slotOf(id)]! - 1;
  }

  #slotOf(id: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let slot = id & mask;
    while (slots[slot] !== 0 && this.idOf(slots[slot]! - 1) !== id) slot = (slot + 1) & mask;
    return slot;
  }
}
