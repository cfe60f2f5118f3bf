/** Calls as rows of numbers, so that hundreds of thousands are saved, loaded and passed between processes as bytes. */
import { digest } from "../../machines/digest.ts";
import { type Call, raiseTokens, type Tokens } from "../../machines/usage.ts";
import { RowFinder } from "./row-finder.ts";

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
const FIRST_NAME = 3;
const LAST_NAME = 6;
const NOT_PRICED = -2;

export class CallTable {
  #numbers: Float64Array;
  #length: number;
  readonly names: string[];
  #nameIndex: Map<string, number> | undefined;
  readonly #finder = new RowFinder((row) => this.#numbers[row * WIDTH]!);
  /** What {@link at} fills, since making an object for each row is most of the cost of going through them. */
  readonly #tokens: Tokens = { input: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 0 };
  readonly #call: LoggedCall = {
    id: 0,
    rank: 0,
    at: 0,
    session: "",
    task: null,
    branch: null,
    model: null,
    estimated: false,
    apiCalls: null,
    cost: undefined,
    tokens: null,
  };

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

  /** The call in a row. The object is the same each time, and holds that call only until the table is next used. */
  at(row: number): Readonly<LoggedCall> {
    const n = this.#numbers;
    const i = row * WIDTH;
    const call = this.#call;
    const tokens = this.#tokens;
    const cost = n[i + 9]!;
    call.id = n[i]!;
    call.rank = n[i + 1]!;
    call.at = n[i + 2]!;
    call.session = this.#name(n[i + 3]!) ?? "";
    call.task = this.#name(n[i + 4]!);
    call.branch = this.#name(n[i + 5]!);
    call.model = this.#name(n[i + 6]!);
    call.estimated = n[i + 7] === 1;
    call.apiCalls = n[i + 8]! < 0 ? null : n[i + 8]!;
    call.cost = cost === NOT_PRICED ? undefined : cost < 0 ? null : cost;
    call.tokens = n[i + 10]! < 0 ? null : tokens;
    tokens.input = n[i + 10]!;
    tokens.cacheRead = n[i + 11]!;
    tokens.cacheWrite = n[i + 12]!;
    tokens.cacheWrite1h = n[i + 13]!;
    tokens.output = n[i + 14]!;
    return call;
  }

  isPriced(row: number): boolean {
    return this.#numbers[row * WIDTH + 9] !== NOT_PRICED;
  }

  setCost(row: number, cost: number | null): void {
    this.#numbers[row * WIDTH + 9] = cost ?? -1;
  }

  /** Adds a call, or lets a copy of one raise its row and, with a higher rank, take it over. */
  add(call: LoggedCall): void {
    const row = this.#finder.find(call.id, this.#length);
    if (row < 0) {
      this.#makeRoom(this.#length + 1);
      return this.#put(this.#length++, call, call.tokens);
    }
    const known = this.at(row);
    const tokens = raiseTokens(known.tokens, call.tokens);
    if (call.rank > known.rank || tokens !== known.tokens) {
      this.#put(row, call.rank > known.rank ? call : known, tokens);
    }
  }

  /** Adds another table's calls. */
  addAll(other: CallTable): void {
    this.#makeRoom(this.#length + other.#length);
    const renamed = other.names.map((name) => this.#indexOf(name));
    const [n, theirs] = [this.#numbers, other.#numbers];
    for (let row = 0; row < other.#length; row++) {
      if (this.#finder.find(theirs[row * WIDTH]!, this.#length) >= 0) {
        this.add(other.at(row));
        continue;
      }
      const i = this.#length++ * WIDTH;
      for (let column = 0; column < WIDTH; column++) {
        const value = theirs[row * WIDTH + column]!;
        n[i + column] = column >= FIRST_NAME && column <= LAST_NAME && value >= 0 ? renamed[value | 0]! : value;
      }
    }
  }

  #makeRoom(rows: number): void {
    if (rows * WIDTH <= this.#numbers.length) return;
    // Memory that is never written to costs nothing.
    const larger = new Float64Array(Math.max(2 * rows, 1 << 16) * WIDTH);
    larger.set(this.numbers);
    this.#numbers = larger;
  }

  #put(row: number, call: LoggedCall, tokens: Tokens | null): void {
    const i = row * WIDTH;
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
    return index < 0 ? null : this.names[index | 0] ?? null;
  }

  #indexOf(name: string | null): number {
    if (name === null) return -1;
    const known = this.#nameIndex ??= new Map(this.names.map((name, index) => [name, index]));
    let index = known.get(name);
    if (index === undefined) known.set(name, index = this.names.push(name) - 1);
    return index;
  }
}
