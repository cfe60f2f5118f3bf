import { listCommits } from "../../adapters/git/commits.ts";
import type { Entry } from "../../adapters/inspector/view.ts";
import { journalLength } from "../../adapters/store/inspection.ts";
import { journalOf, type JournalRow } from "../../adapters/store/journal.ts";
import { promptsOf } from "../../adapters/store/turns.ts";
import type { Recorder } from "../recorder.ts";

/** Keeps a family's journal, with the words that its entries only refer to, and reads only what was added. */
export class JournalReader {
  #root: number | undefined;
  #entries: Entry[] = [];

  /** The whole journal. Entries that were read before are the same objects. */
  read(recorder: Recorder, root: number): Entry[] {
    const { store } = recorder;
    const lastId = () => this.#entries.at(-1)?.id ?? 0;
    // A subagent that is linked late brings older entries with it.
    if (root !== this.#root || journalLength(store, root, lastId()) !== this.#entries.length) this.#entries = [];
    this.#root = root;
    return this.#entries = this.#entries.concat(withText(recorder, journalOf(store, root, lastId())));
  }
}

function withText({ store, repository }: Recorder, rows: JournalRow[]): Entry[] {
  const oids = rows.flatMap((row) => row.kind === "commit" ? row.commit : []);
  // A commit that was rewritten may be gone by now.
  const commits = oids.length > 0 ? listCommits(repository, oids, ["--no-walk", "--ignore-missing"]) : [];
  const subjects = new Map(commits.map(({ oid, message }) => [oid, message.split("\n")[0]]));
  return rows.map((row) => {
    if (row.kind === "commit") return { ...row, text: subjects.get(row.commit) };
    if (row.kind !== "step" || row.event.type !== "prompt") return row;
    return { ...row, text: promptsOf(store, row.session, [row.event.knownTurn ?? row.turn])[0] };
  });
}
