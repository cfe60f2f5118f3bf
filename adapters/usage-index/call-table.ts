/** Calls as rows of numbers, so that hundreds of thousands are saved, loaded and passed between processes as bytes. */
import { digest } from "../../machines/digest.ts";
import { type Call, raiseTokens, type Tokens } from "../../machines/usage.ts";
import { Column } from "./columns.ts";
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

/** A cost that is not worked out yet. */
const NOT_PRICED = -2;

export class CallTable {
  #numbers: Float64Array;
  #length: number;
  readonly names: string[];
  #nameIndex: Map<string, number> | undefined;
  readonly #finder = new RowFinder((row) => this.#numbers[row * Column.width]!);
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
    this.#length = Math.floor(numbers.length / Column.width);
    this.names = names;
  }

  get length(): number {
    return this.#length;
  }

  get numbers(): Float64Array {
    return this.#numbers.subarray(0, this.#length * Column.width);
  }

  /** A call's id in a table. */
  static idOf(key: string): number {
    return digest(key);
  }

  /** The call in a row. The object is the same each time, and holds that call only until the table is next used. */
  at(row: number): Readonly<LoggedCall> {
    const n = this.#numbers;
    const i = row * Column.width;
    const call = this.#call;
    const tokens = this.#tokens;
    const cost = n[i + Column.cost]!;
    call.id = n[i + Column.id]!;
    call.rank = n[i + Column.rank]!;
    call.at = n[i + Column.at]!;
    call.session = this.#name(n[i + Column.session]!) ?? "";
    call.task = this.#name(n[i + Column.task]!);
    call.branch = this.#name(n[i + Column.branch]!);
    call.model = this.#name(n[i + Column.model]!);
    call.estimated = n[i + Column.estimated] === 1;
    call.apiCalls = n[i + Column.apiCalls]! < 0 ? null : n[i + Column.apiCalls]!;
    call.cost = cost === NOT_PRICED ? undefined : cost < 0 ? null : cost;
    call.tokens = n[i + Column.input]! < 0 ? null : tokens;
    tokens.input = n[i + Column.input]!;
    tokens.cacheRead = n[i + Column.cacheRead]!;
    tokens.cacheWrite = n[i + Column.cacheWrite]!;
    tokens.cacheWrite1h = n[i + Column.cacheWrite1h]!;
    tokens.output = n[i + Column.output]!;
    return call;
  }

  /** The models that the calls name. */
  models(): string[] {
    const n = this.numbers;
    const isModel = new Uint8Array(this.names.length);
    for (let i = Column.model; i < n.length; i += Column.width) if (n[i]! >= 0) isModel[n[i]! | 0] = 1;
    return this.names.filter((_, index) => isModel[index]);
  }

  /** Gives its cost to each call that is not priced yet, or with `again` to all. */
  price(costOf: (call: Readonly<LoggedCall>) => number | null, { again }: { again: boolean }): void {
    const n = this.#numbers;
    for (let row = 0; row < this.#length; row++) {
      const cell = row * Column.width + Column.cost;
      if (again || n[cell] === NOT_PRICED) n[cell] = costOf(this.at(row)) ?? -1;
    }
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
      if (this.#finder.find(theirs[row * Column.width]!, this.#length) >= 0) {
        this.add(other.at(row));
        continue;
      }
      const i = this.#length++ * Column.width;
      for (let column = 0; column < Column.width; column++) {
        const value = theirs[row * Column.width + column]!;
        n[i + column] = column >= Column.session && column <= Column.model && value >= 0 ? renamed[value | 0]! : value;
      }
    }
  }

  #makeRoom(rows: number): void {
    if (rows * Column.width <= this.#numbers.length) return;
    // Memory that is never written to costs nothing.
    const larger = new Float64Array(Math.max(2 * rows, 1 << 16) * Column.width);
    larger.set(this.numbers);
    this.#numbers = larger;
  }

  #put(row: number, call: LoggedCall, tokens: Tokens | null): void {
    const i = row * Column.width;
    const n = this.#numbers;
    n[i + Column.id] = call.id;
    n[i + Column.rank] = call.rank;
    n[i + Column.at] = call.at;
    n[i + Column.session] = this.#indexOf(call.session);
    n[i + Column.task] = this.#indexOf(call.task);
    n[i + Column.branch] = this.#indexOf(call.branch);
    n[i + Column.model] = this.#indexOf(call.model);
    n[i + Column.estimated] = Number(call.estimated);
    n[i + Column.apiCalls] = call.apiCalls ?? -1;
    n[i + Column.cost] = NOT_PRICED;
    n[i + Column.input] = tokens ? tokens.input : -1;
    n[i + Column.cacheRead] = tokens ? tokens.cacheRead : 0;
    n[i + Column.cacheWrite] = tokens ? tokens.cacheWrite : 0;
    n[i + Column.cacheWrite1h] = tokens ? tokens.cacheWrite1h : 0;
    n[i + Column.output] = tokens ? tokens.output : 0;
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
