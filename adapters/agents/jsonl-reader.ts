/** Follows a JSONL transcript that grows, may end in half a line, and may be rewritten. */
import { closeSync, openSync, statSync } from "node:fs";
import { basename } from "node:path";
import { digest } from "../../machines/digest.ts";
import { Failure, unlessMissing } from "../failure.ts";
import { eachLine, glimpse, MAX_LINE_BYTES } from "../file-lines.ts";
import { parseJson, parseJsonOfAnyDepth } from "../json-text.ts";
import type { Reader } from "./agent.ts";
import type { Fact, Thread } from "./facts.ts";

export interface JsonlCursor<Memo> {
  /** The first byte that was not read. */
  offset: number;
  /** Of the file's first bytes and those just before `offset`. */
  fingerprint: number;
  /** The file's size and change time when it was last read. */
  size: number;
  changedAt: number;
  memo: Memo;
}

export interface Line<Memo> {
  /** The line, parsed. */
  row: unknown;
  text: string;
  thread: Thread;
  /** What the format needs to remember from earlier lines. Change it in place; it must stay small, plain JSON. */
  memo: Memo;
  emit(fact: Fact): void;
  callsOnly: boolean;
}

export interface JsonlFormat<Memo> {
  start(): Memo;
  /** Emits a line's facts. A `Failure` skips the line and is reported as a fault. */
  read(line: Line<Memo>): void;
  /** Text that every line with a call contains, where calls can be read without the other lines. */
  callMarker?: string;
  /** A line without what its call does not depend on. Where that gives null or no JSON, the whole line is read. */
  abridge?(line: Buffer): Abridged | null;
}

export interface Abridged {
  text: string;
  /** Two lines share it only if they tell the same of one call, so that the second need not be parsed. */
  signature: string;
}

/** A row's `type`, by which a format chooses the schema to parse it with. */
export function typeOf(row: unknown): unknown {
  return typeof row === "object" && row !== null && "type" in row ? row.type : null;
}

/** The reader for one JSONL format. After a rewrite it starts again, which is safe because facts carry keys. */
export function jsonlReader<Memo>(format: JsonlFormat<Memo>): Reader {
  return (thread, stored, emit, { callsOnly = false, peek } = {}) => {
    const cursor = stored as JsonlCursor<Memo> | null;
    const stat = unlessMissing(() => statSync(thread.transcript, { throwIfNoEntry: false }));
    if (!stat) return stored;
    const { size, ctimeMs: changedAt } = stat;
    if (size === cursor?.size && changedAt === cursor.changedAt || !stat.isFile()) return stored;

    const file = openSync(thread.transcript, "r");
    try {
      if (peek) return { ...cursor };
      const intact = cursor && cursor.offset <= size && fingerprint(file, cursor.offset) === cursor.fingerprint;
      const memo = intact ? cursor.memo : format.start();
      const skip = (at: number, why: string) =>
        emit({ kind: "fault", message: `${basename(thread.transcript)}: skipped the line at byte ${at}: ${why}` });

      let lastSignature: string | undefined;
      const take = (bytes: Buffer | null, at: number, terminated: boolean): boolean => {
        if (bytes === null) {
          skip(at, `it is longer than ${MAX_LINE_BYTES >> 20} MB`);
          return true;
        }
        const abridged = callsOnly && terminated ? format.abridge?.(bytes) : null;
        if (abridged && abridged.signature === lastSignature) return true;
        // Of an abridged line, only the call's own fields are looked at.
        const call = abridged ? parseJsonOfAnyDepth(abridged.text) : undefined;
        const text = call ? abridged!.text : bytes.toString().trim();
        const row = call ?? (terminated || text.endsWith("}") ? parseJson(text) : undefined);
        if (row === undefined) {
          if (terminated && text) skip(at, "malformed JSON");
          return terminated;
        }
        try {
          format.read({ row, text, thread, memo, emit, callsOnly });
          lastSignature = call ? abridged!.signature : undefined;
        } catch (error) {
          if (!(error instanceof Failure)) throw error;
          skip(at, error.message);
        }
        return true;
      };

      const marker = callsOnly ? format.callMarker : undefined;
      const offset = eachLine(file, { from: intact ? cursor.offset : 0, to: size, marker }, take);
      return { offset, fingerprint: fingerprint(file, offset), size, changedAt, memo } satisfies JsonlCursor<Memo>;
    } finally {
      closeSync(file);
    }
  };
}

function fingerprint(file: number, offset: number): number {
  const tail = Math.min(offset, 1024);
  return digest(
    glimpse(file, { position: 0, length: Math.min(offset, 256) }, { position: offset - tail, length: tail }),
  );
}
