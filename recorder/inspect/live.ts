/** Keeps open pages up to date. With no page open it does nothing at all. */
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../adapters/failure.ts";
import { type TranscriptUpdate, type Update, updateBetween } from "../../adapters/inspector/delta.ts";
import type { LiveSource } from "../../adapters/inspector/server.ts";
import { EMPTY_VIEW, type View } from "../../adapters/inspector/view.ts";
import { dataVersion } from "../../adapters/store/inspection.ts";
import { openRecords, type Records } from "../records.ts";
import { TranscriptReader } from "./transcript-reader.ts";
import { unreadSigns } from "./unread-signs.ts";
import { ViewReader } from "./view-reader.ts";

const POLL_MS = 250;
/** Nothing on disk shows that an agent was killed, so this often the inspector catches up without a sign. */
const REVIEW_MS = 30_000;
/** Catching up takes the write lock. After it, hooks have the store to themselves for this many times as long. */
const REST_FACTOR = 20;

interface Follower {
  reader: ViewReader;
  /** What its page has. */
  view: View;
  send(update: Update): void;
}

export class LiveRecords implements LiveSource {
  readonly #followers = new Set<Follower>();
  readonly #transcripts = new TranscriptReader();
  #records: Records;
  #isPolling = false;
  /** The store's version at the last read, and the signs at the last catching up. */
  #version: number | null | undefined;
  #signs: string | undefined;
  #caughtUpAt = performance.now();
  #restUntil = 0;
  /** The records are replaced when they catch up, so one job uses them at a time. */
  #queue: Promise<unknown> = Promise.resolve();

  /** `records` have just caught up. `session` is the ref to show by default, or null for the most recently active. */
  constructor(records: Records, private readonly session: number | null) {
    this.#records = records;
  }

  follow(session: number | null, send: Follower["send"]): () => void {
    const follower = { reader: new ViewReader(session ?? this.session), view: EMPTY_VIEW, send };
    this.#followers.add(follower);
    void this.#inTurn(() => this.#update(follower));
    if (!this.#isPolling) void this.#poll();
    return () => this.#followers.delete(follower);
  }

  transcript(lane: number, version: number | null): Promise<TranscriptUpdate> {
    return this.#inTurn(() => this.#transcripts.read(this.#records, lane, version));
  }

  #inTurn<T>(job: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(job);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #poll(): Promise<void> {
    this.#isPolling = true;
    for (let tookMs = 0; this.#followers.size > 0;) {
      await sleep(Math.max(POLL_MS, 2 * tookMs));
      const started = performance.now();
      // A store that fails between two polls is opened again, and the page then says what is wrong with it.
      await this.#inTurn(() => this.#look().catch(() => this.#catchUp().then(() => this.#updateAll())));
      tookMs = performance.now() - started;
    }
    this.#isPolling = false;
  }

  async #look(): Promise<void> {
    const now = performance.now();
    if (now >= this.#restUntil) {
      const signs = unreadSigns(this.#records);
      if (signs !== this.#signs || now - this.#caughtUpAt > REVIEW_MS) {
        this.#signs = signs;
        await this.#catchUp();
      }
    }
    const { recorder } = this.#records;
    const version = recorder && dataVersion(recorder.store);
    if (version === this.#version) return;
    this.#version = version;
    await this.#updateAll();
  }

  /** Opening the records anew also takes in changed settings, and a store that was created or replaced. */
  async #catchUp(): Promise<void> {
    const started = performance.now();
    this.#records.recorder?.store.close();
    this.#records = await openRecords(this.#records.repository);
    this.#caughtUpAt = performance.now();
    this.#restUntil = this.#caughtUpAt + Math.min(REVIEW_MS, REST_FACTOR * (this.#caughtUpAt - started));
    this.#version = undefined;
  }

  async #updateAll(): Promise<void> {
    for (const follower of this.#followers) await this.#update(follower);
  }

  async #update(follower: Follower): Promise<void> {
    const known = follower.view;
    follower.view = await follower.reader.read(this.#records)
      .catch((error) => ({ ...known, heading: { ...known.heading, problem: messageOf(error) } }));
    const update = updateBetween(known, follower.view);
    if (update && this.#followers.has(follower)) follower.send(update);
  }
}
