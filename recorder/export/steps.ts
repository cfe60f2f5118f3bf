/** A family's journal and kept lines as the steps of a replay script, still with this machine's paths and secrets. */
import type { Agent, AgentHistory, SideFiles } from "../../adapters/agents/agent.ts";
import { Failure } from "../../adapters/failure.ts";
import { parseJson } from "../../adapters/json-text.ts";
import { findCall, selectCalls, type StoredCall } from "../../adapters/store/calls.ts";
import type { JournalRow } from "../../adapters/store/journal.ts";
import type { Session } from "../../adapters/store/sessions.ts";
import type { Store } from "../../adapters/store/store.ts";
import { transcriptsOf } from "../../adapters/store/transcripts.ts";

export type Step = Record<string, unknown>;

export interface Recording {
  store: Store;
  agent: Agent;
  callKey: AgentHistory["callKey"];
  sideFiles: SideFiles | undefined;
  /** The root first. */
  family: Session[];
  journal: JournalRow[];
  lines: Map<number, string[]>;
}

/** A session or task, and how far the script has got with it. */
interface Part {
  session: Session;
  /** The actor's name in the script, and that of the process that it lives in. */
  actor: string;
  process: string;
  transcripts: string[];
  /** Where its next lines go. */
  transcript: string | undefined;
  appended: number;
  calls?: StoredCall[];
}

/** Shorter waits matter to no rule, and would only make the script longer. */
const NOTABLE_WAIT_MS = 5000;

/** Writes the script's steps in the order in which things happened. */
export class StepWriter {
  readonly steps: Step[] = [];
  /** The folders that the agent worked in, in order. */
  readonly folders = new Set<string>();
  readonly #parts = new Map<number, Part>();
  readonly #running = new Set<string>();
  readonly #sideFiles = new Map<string, string>();
  readonly #refusedCalls = new Set<string>();
  #clock: number | undefined;

  constructor(private readonly recording: Recording) {
    const { store, family, journal } = recording;
    for (const [index, session] of family.entries()) {
      // Hooks can name a file that never came to be.
      const named = transcriptsOf(store, session.ref);
      const read = named.filter(({ cursor }) => cursor !== null);
      const transcripts = (read.length > 0 ? read : named).map(({ path }) => path);
      const actor = index === 0 ? "main" : `task${index}`;
      const process = session.process === family[0]!.process ? "main" : actor;
      this.#parts.set(session.ref, { session, actor, process, transcripts, transcript: transcripts[0], appended: 0 });
    }
    const moments = Map.groupBy(journal, ({ at }) => at);
    for (const row of journal) {
      if (row.kind === "hook") this.#hook(row, moments.get(row.at)!);
      else if (row.kind === "step" && row.event.type === "review" && !row.ignored) {
        this.#review(row, row.event.process === "gone", moments.get(row.at)!);
      }
    }
    for (const part of this.#parts.values()) this.#catchUp(part, Infinity, Infinity);
  }

  /** The script's `actors`. */
  get actors(): Record<string, object> {
    return Object.fromEntries(
      Array.from(this.#parts.values(), ({ actor, session: { agent }, process, transcripts: [transcript] }) => [
        actor,
        { agent, process, transcript },
      ]),
    );
  }

  #hook({ id, session, at, event, payload, lines }: JournalRow & { kind: "hook" }, moment: JournalRow[]): void {
    const part = this.#parts.get(session)!;
    const { thread, cwd, gate } = this.recording.agent.observe(event, payload) ?? {};
    if (cwd) this.folders.add(cwd);
    if (thread?.transcript && part.transcripts.includes(thread.transcript)) part.transcript = thread.transcript;
    this.#advance(at);
    this.#catchUp(part, lines, at);
    // The script has no budget, and a call that was refused never ran. Only a call's first refusal is journalled.
    const call = gate && "key" in gate && gate.key ? `${session}:${gate.key}` : `hook ${id}`;
    if (moment.some((row) => row.kind === "refusal" && row.session === session)) this.#refusedCalls.add(call);
    if (this.#refusedCalls.has(call)) return;
    this.#add(part, { hook: event, payload });
    this.#running.add(part.process);

    const root = this.recording.family[0]!;
    const steps = moment.flatMap((row) => row.kind === "step" && row.session === root.ref ? row : []);
    const state = steps.at(-1)?.to;
    const isLast = !moment.some((row) => row.kind === "hook" && row.id > id);
    // Looking at a paused session can end its turn, sooner than the recording did.
    if (isLast && state && state !== steps[0]!.from && state !== "awaiting_subagents") {
      this.steps.push({ expect_sessions: { $includes: { session_id: root.id, state } } });
    }
  }

  /** A session was found dead, stuck or done waiting: by a hook, or by a command that the script has to run too. */
  #review({ session, at }: JournalRow, isGone: boolean, moment: JournalRow[]): void {
    const part = this.#parts.get(session)!;
    const byHook = moment.some(({ kind }) => kind === "hook");
    const isLast = !this.recording.journal.some((row) =>
      row.kind === "hook" && row.session === session && row.at >= at
    );
    const written = this.steps.length;
    if (isLast) this.#catchUp(part, Infinity, at);
    // Silence counts from when a thread's last line was read.
    if (this.steps.length > written) this.#look();
    this.#advance(at);
    if (isGone && this.#running.delete(part.process)) this.steps.push({ kill: part.actor });
    if (!byHook) this.#look();
  }

  /** Any command reads what is new and reviews the sessions. */
  #look(): void {
    if (!this.steps.at(-1)?.turnbook) this.steps.push({ turnbook: "status" });
  }

  #advance(to: number): void {
    const seconds = Math.floor((to - (this.#clock ??= to)) / 1000);
    if (seconds * 1000 < NOTABLE_WAIT_MS) return;
    // A duration has at most six digits.
    this.steps.push({ advance: seconds < 1e6 ? `${seconds}s` : `${Math.round(seconds / 3600)}h` });
    this.#clock += seconds * 1000;
  }

  /** Brings the thread's files to where they were at that time, when its transcript had `count` kept lines. */
  #catchUp(part: Part, count: number, at: number): void {
    const lines = this.recording.lines.get(part.session.ref)!.slice(part.appended, count);
    part.appended += lines.length;
    const append = lines.map((line) => parseJson(line) ?? line).filter((row) => !this.#isOthersCall(part, row));
    if (append.length > 0) {
      const to = this.#fileOf(part);
      this.#add(part, { append, ...to !== part.transcripts[0] && { to } });
    }
    for (const [path, content] of Object.entries(this.#sideFilesOf(part, at))) {
      if (this.#sideFiles.get(path) !== JSON.stringify(content)) this.steps.push({ write: path, content });
      this.#sideFiles.set(path, JSON.stringify(content));
    }
  }

  /** A copy of a call that a session outside the script made. Without that session, a replay would count it here. */
  #isOthersCall({ session }: Part, row: unknown): boolean {
    const key = this.recording.callKey?.(row);
    const call = key && findCall(this.recording.store, session.agent, key);
    return !!call && (call.session === null || !this.#parts.has(call.session));
  }

  /** A subagent without a transcript of its own writes into its parent's. */
  #fileOf({ transcript, session: { id, parent } }: Part): string {
    if (transcript) return transcript;
    if (parent === null) throw new Failure(`the transcript of ${id} was never named, so its lines have nowhere to go`);
    return this.#fileOf(this.#parts.get(parent)!);
  }

  #sideFilesOf(part: Part, at: number): Record<string, object> {
    const { store, sideFiles } = this.recording;
    const { session: { id, ref, parent: parentRef, root, type, description, spawnKey }, transcript } = part;
    if (!sideFiles || !transcript) return {};
    const above = parentRef === null ? undefined : this.#parts.get(parentRef);
    const parent = above && { id: above.session.id, transcript: above.transcript ?? null };
    return sideFiles({
      id,
      transcript,
      origin: parent ? { parent, type, description, spawnKey, isNested: parentRef !== root } : null,
      calls: () => (part.calls ??= selectCalls(store, "session = ? ORDER BY at", ref)).filter((call) => call.at <= at),
    });
  }

  #add({ actor }: Part, step: Step): void {
    this.steps.push(actor === "main" ? step : { ...step, as: actor });
  }
}
