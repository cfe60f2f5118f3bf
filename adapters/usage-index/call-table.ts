/** Calls as rows of numbers, so that hundreds of thousands are saved, loaded and passed between processes as bytes. */
import { digest } from "../../machines/digest.ts";
import { type Call, raiseTokens, type Tokens } from "../../machines/usage.ts";

export interface LoggedCall extends Omit<Call, "key"> {
  /** A hash of the call's key. */
  id: number;
  /** Of two logs that show one call, it belongs to the one with the higher rank. */
  rank: number;
  session: string;
  task: string | null;
  branch: string | null;
  /** Undefined until it is priced. */
  cost: number | null | undefined;
}

/** The numbers in a row. Null is -1, and a text is its index among the table's names. */
const WIDTH = 15;
const NOT_PRICED = -2;

export class CallTable {
  #numbers: Float64Array;
  #length: number;
  readonly names: string[];
  #nameIndex: Map<string, number> | undefined;
  #rowOf: Map<number, number> | undefined;

  constructor(numbers: Float64Array = new Float64Array(0), names: string[] = []) {
    this.#numbers = numbers;
    this.#length = Math.floor(numbers.length / WIDTH);
    this.names = names;
  }

  get length(): number {
    return this.#length;
  }

  get numbers(): Float64Array {
    return this.#numbers.subarray(0, this.#length * WIDTH);
  }

  /** A call's id in a table. */
  static idOf(key: string): number {
    return digest(key);
  }

  get(row: number): LoggedCall {
    const n = this.#numbers;
    const i = row * WIDTH;
    const tokens: Tokens | null = n[i + 10]! < 0 ? null : {
      input: n[i + 10]!,
      cacheRead: n[i + 11]!,
      cacheWrite: n[i + 12]!,
      cacheWrite1h: n[i + 13]!,
      output: n[i + 14]!,
    };
    const cost = n[i + 9]!;
    return {
      id: n[i]!,
      rank: n[i + 1]!,
      at: n[i + 2]!,
      session: this.#name(n[i + 3]!) ?? "",
      task: this.#name(n[i + 4]!),
      branch: this.#name(n[i + 5]!),
      model: this.#name(n[i + 6]!),
      estimated: n[i + 7] === 1,
      apiCalls: n[i + 8]! < 0 ? null : n[i + 8]!,
      cost: cost === NOT_PRICED ? undefined : cost < 0 ? null : cost,
      tokens,
    };
  }

  setCost(row: number, cost: number | null): void {
    this.#numbers[row * WIDTH + 9] = cost ?? -1;
  }

  /** Adds a call, or lets a copy of one raise its row and, with a higher rank, take it over. */
  add(call: LoggedCall): void {
    const rows = this.#rowOf ??= new Map(
      Array.from({ length: this.#length }, (_, row) => [this.#numbers[row * WIDTH]!, row]),
    );
    const row = rows.get(call.id);
    if (row === undefined) {
      rows.set(call.id, this.#length);
      return this.#put(this.#length++, call, call.tokens);
    }
    const known = this.get(row);
    const tokens = raiseTokens(known.tokens, call.tokens);
    if (call.rank > known.rank || tokens !== known.tokens) {
      this.#put(row, call.rank > known.rank ? call : known, tokens);
    }
  }

  #put(row: number, call: LoggedCall, tokens: Tokens | null): void {
    const i = row * WIDTH;
    if (i + WIDTH > this.#numbers.length) {
      const larger = new Float64Array(Math.max(2 * i, 4096 * WIDTH));
      larger.set(this.#numbers);
      this.#numbers = larger;
    }
    const n = this.#numbers;
    n[i] = call.id;
    n[i + 1] = call.rank;
    n[i + 2] = call.at;
    n[i + 3] = this.#indexOf(call.session);
    n[i + 4] = this.#indexOf(call.task);
    n[i + 5] = this.#indexOf(call.branch);
    n[i + 6] = this.#indexOf(call.model);
    n[i + 7] = Number(call.estimated);
    n[i + 8] = call.apiCalls ?? -1;
    n[i + 9] = NOT_PRICED;
    n[i + 10] = tokens ? tokens.input : -1;
    n[i + 11] = tokens ? tokens.cacheRead : 0;
    n[i + 12] = tokens ? tokens.cacheWrite : 0;
    n[i + 13] = tokens ? tokens.cacheWrite1h : 0;
    n[i + 14] = tokens ? tokens.output : 0;
  }

  #name(index: number): string | null {
    return index < 0 ? null : this.names[index] ?? null;
  }

  #indexOf(name: string | null): number {
    if (name === null) return -1;
    const known = this.#nameIndex ??= new Map(this.names.map((name, index) => [name, index]));
    let index = known.get(name);
    if (index === undefined) known.set(name, index = this.names.push(name) - 1);
    return index;
  }
}
