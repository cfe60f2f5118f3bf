/** What was read of one agent's logs: counts and read positions, and no text. It outlives the logs themselves. */
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { RateCard } from "../../machines/cost.ts";
import { digest } from "../../machines/digest.ts";
import type { Cursor } from "../agents/agent.ts";
import { Failure, unlessMissing } from "../failure.ts";
import { parseJsonOfAnyDepth } from "../json-text.ts";
import { writeAtomically } from "../text-file.ts";
import { cacheFolder, home } from "../user-folders.ts";
import { CallTable } from "./call-table.ts";
import { headerSchema, versionSchema } from "./schemas.ts";

/** How far a log was read. */
export interface LogPosition {
  size: number;
  cursor: Cursor | null;
  /** The latest row that was made from the log's running total, where it has one. */
  lastRise?: { key: string; at: number };
}

export interface LogIndex {
  logs: Record<string, LogPosition>;
  calls: CallTable;
  /** Stands for the prices that the calls' costs come from. */
  priceStamp: number;
  /** Those prices by model, so that pricing new calls needs no price table. Null for an unpriced model. */
  cards: Map<string, RateCard | null>;
}

const VERSION = 1;

export function emptyIndex(): LogIndex {
  return { logs: {}, calls: new CallTable(), priceStamp: 0, cards: new Map() };
}

/** Adds to an index what another one holds of other logs. */
export function addIndex({ logs, calls }: LogIndex, other: LogIndex): void {
  Object.assign(logs, other.logs);
  calls.addAll(other.calls);
}

/** The index of an agent's logs, for the place that these variables give them. */
export function indexFile(agent: string, variables: string[]): string {
  const place = digest(JSON.stringify([home(), ...variables.map((name) => process.env[name] || null)]));
  return join(cacheFolder(), "usage", `${agent}-${place.toString(36)}.index`);
}

/** One line of JSON, padded so that the numbers after it are aligned. */
export function encodeIndex({ logs, calls, priceStamp, cards }: LogIndex): Uint8Array[] {
  const { numbers, names } = calls;
  const fields = { version: VERSION, priceStamp, cards: [...cards], bytes: numbers.byteLength, names, logs };
  const header = Buffer.from(JSON.stringify(fields));
  const padding = Buffer.from("\n".padStart(8 - header.length % 8));
  return [header, padding, new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength)];
}

/** Null where the bytes are no whole index. */
export function decodeIndex(bytes: Buffer, name: string): LogIndex | null {
  const start = bytes.indexOf(10) + 1;
  const json = parseJsonOfAnyDepth(bytes.toString("utf8", 0, start));
  if ((versionSchema.safeParse(json).data?.version ?? 0) > VERSION) {
    throw new Failure(`${name} is from a newer version of Turnbook and was left untouched; upgrade Turnbook`);
  }
  const header = headerSchema.safeParse(json).data;
  if (header?.bytes !== bytes.length - start || start % 8 !== 0 || header.bytes % 8 !== 0) return null;
  const numbers = new Float64Array(bytes.buffer, bytes.byteOffset + start, header.bytes / 8);
  const { logs, priceStamp, cards, names } = header;
  return { logs, priceStamp, cards: new Map(cards), calls: new CallTable(numbers, names) };
}

/** Null where there is none yet. A damaged one is set aside, since it may hold calls whose logs are gone. */
export function loadIndex(file: string, warn: (message: string) => void): LogIndex | null {
  const bytes = unlessMissing(() => readFileSync(file));
  const index = bytes && decodeIndex(bytes, file);
  if (bytes && !index) {
    const kept = `${file}.damaged-${Date.now()}`;
    renameSync(file, kept);
    warn(`the usage index was damaged and is rebuilt from the logs that still exist; it is kept as ${kept}`);
  }
  return index;
}

export function saveIndex(file: string, index: LogIndex): void {
  writeAtomically(file, encodeIndex(index));
}
