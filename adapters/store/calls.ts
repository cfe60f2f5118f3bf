/** The ledger: one row per model call. Every total is a sum over it, some of which `sums.ts` reads ready-made. */
import { type Call, NO_USAGE, roundDollars, type Tokens, type Usage } from "../../machines/usage.ts";
import type { AgentName } from "../agents/list.ts";
import type { Store } from "./store.ts";

/** Whose call it is, and where it stands. */
export interface Placement {
  agent: AgentName;
  /** Null for a call that came with a fetched checkpoint. */
  session: number | null;
  turn: number | null;
  /** 1 while it is known only from a copy. */
  suspected: number;
  branch: string | null;
  checkpoint: string | null;
}

export type StoredCall = Call & Placement & { cost: number | null };

type Row = Omit<StoredCall, "tokens" | "estimated"> & Record<keyof Tokens, number | null> & { estimated: number };

/** Rows as calls. */
export function selectCalls(store: Store, where: string, ...values: (string | number)[]): StoredCall[] {
  return store.all<Row>(`SELECT * FROM calls WHERE ${where}`, ...values).map((row) => {
    const { input, cacheRead, cacheWrite, cacheWrite1h, output, ...rest } = row;
    const tokens = input === null ? null : { input, cacheRead, cacheWrite, cacheWrite1h, output } as Tokens;
    return { ...rest, tokens, estimated: !!row.estimated };
  });
}

function figures(tokens: Tokens | null): (number | null)[] {
  return tokens
    ? [tokens.input, tokens.cacheRead, tokens.cacheWrite, tokens.cacheWrite1h, tokens.output]
    : Array(5).fill(null);
}

/** Adds a call, which without a `cost` waits to be priced. False when its key is already in the ledger. */
export function insertCall(store: Store, call: Call, place: Placement, cost?: number | null): boolean {
  const sql =
    `INSERT OR IGNORE INTO calls (key, agent, session, turn, suspected, branch, checkpoint, model, at, estimated,
    apiCalls, input, cacheRead, cacheWrite, cacheWrite1h, output, priced, cost) VALUES (${Array(18).fill("?")})`;
  const { agent, session, turn, suspected, branch, checkpoint } = place;
  const values = [call.model, call.at, Number(call.estimated), call.apiCalls, ...figures(call.tokens)];
  const price = [Number(cost !== undefined), cost ?? null];
  return store.run(sql, call.key, agent, session, turn, suspected, branch, checkpoint, ...values, ...price) > 0;
}

export function findCall(store: Store, agent: AgentName, key: string): StoredCall | undefined {
  return selectCalls(store, "key = ? AND agent = ?", key, agent)[0];
}

/** Writes a call's figures and owner again, and has it priced anew. */
export function replaceCall(store: Store, call: StoredCall): void {
  const sql = `UPDATE calls SET session = ?, suspected = ?, model = ?, priced = 0,
    input = ?, cacheRead = ?, cacheWrite = ?, cacheWrite1h = ?, output = ? WHERE key = ? AND agent = ?`;
  store.run(sql, call.session, call.suspected, call.model, ...figures(call.tokens), call.key, call.agent);
}

export type UsageRow = Omit<Usage, "estimated"> & { estimated: number };

/** A query's row as a usage, without its other columns. */
export function usageOfRow(row: UsageRow): Usage {
  const sums = Object.fromEntries(Object.keys(NO_USAGE).map((name) => [name, row[name as keyof Usage]])) as UsageRow;
  return { ...sums, cost_usd: row.cost_usd === null ? null : roundDollars(row.cost_usd), estimated: row.estimated > 0 };
}
