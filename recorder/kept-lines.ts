import type { FactOf } from "../adapters/agents/facts.ts";
import { addPart } from "../adapters/store/checkpoints.ts";
import { mark } from "../adapters/store/marks.ts";
import { type Session, sessionByRef, updateSession } from "../adapters/store/sessions.ts";
import { addText } from "../adapters/store/transcripts.ts";
import { joinedCheckpoint } from "../adapters/store/turns.ts";
import { digest } from "../machines/digest.ts";
import type { Recorder } from "./recorder.ts";

/** Bounds the memory that a long read takes. */
const BATCH_CHARACTERS = 1 << 20;

/** The key of the mark that says that a line was kept. */
export function lineKey(id: string): string {
  return digest(id).toString(36);
}

/**
 * Copies transcript lines into the store in batches, each line once. They wait there for a checkpoint, because agents
 * rewrite and delete their transcripts.
 */
export class KeptLines {
  #batch: { session: Session; turn: number; lines: string[]; size: number } | null = null;

  constructor(private readonly recorder: Recorder) {}

  add(session: Session, turn: number, { id, text }: FactOf<"line">): void {
    if (!mark(this.recorder.store, session.ref, "line", lineKey(id))) return;
    if (this.#batch?.session.ref !== session.ref || this.#batch.turn !== turn || this.#batch.size > BATCH_CHARACTERS) {
      this.flush();
    }
    this.#batch ??= { session, turn, lines: [], size: 0 };
    this.#batch.lines.push(text);
    this.#batch.size += text.length;
  }

  flush(): void {
    if (!this.#batch) return;
    const { store, keepsText } = this.recorder;
    const { turn, lines } = this.#batch;
    const session = sessionByRef(store, this.#batch.session.ref);
    this.#batch = null;
    if (!keepsText) return;
    const checkpoint = joinedCheckpoint(store, session.root, turn);
    addText(store, session.ref, turn, checkpoint, `${lines.join("\n")}\n`);
    if (checkpoint) addPart(store, checkpoint, session.ref);
    updateSession(store, session, { lineCount: session.lineCount + lines.length });
  }
}
