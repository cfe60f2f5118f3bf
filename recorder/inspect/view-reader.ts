/** Reads a session from the store as the inspector's page shows it. */
import { basename } from "node:path";
import { AGENTS } from "../../adapters/agents/list.ts";
import { EMPTY_VIEW, type Lane, type SessionSummary, type Spend, type View } from "../../adapters/inspector/view.ts";
import { touchedFiles } from "../../adapters/store/changes.ts";
import { consistently, rootRows, rootsByActivity, spendingOf } from "../../adapters/store/inspection.ts";
import { isEnabled } from "../../adapters/store/paths.ts";
import { familyOf, sessionByRef } from "../../adapters/store/sessions.ts";
import type { Store } from "../../adapters/store/store.ts";
import { usageByRoot, usageBySession } from "../../adapters/store/sums.ts";
import { NO_USAGE, reported } from "../../machines/usage.ts";
import type { Records } from "../records.ts";
import { JournalReader } from "./journal-reader.ts";
import { limitsOf } from "./limits.ts";

/** How many of the most recently active sessions are listed. */
const MOST_LISTED = 100;

/** Reads one session again and again, each time only the new part of its journal. */
export class ViewReader {
  #journal = new JournalReader();

  /** `session` is a ref. For null, or one that is gone, the reader takes the most recently active and stays with it. */
  constructor(private session: number | null) {}

  async read(records: Records): Promise<View> {
    const { repository, paths, recorder, problem } = records;
    const { root } = repository;
    const heading = { ...EMPTY_VIEW.heading, name: basename(root), root, enabled: isEnabled(paths), problem };
    if (!recorder) {
      this.#journal = new JournalReader();
      return { ...EMPTY_VIEW, heading };
    }
    const { store } = recorder;
    const view = consistently(store, (): View => {
      const roots = rootsByActivity(store);
      // A session that turns out to be a subagent is shown with its root from then on.
      const shown = this.session = (this.session && sessionByRef(store, this.session)?.root) || (roots[0] ?? null);
      if (shown === null) return { ...EMPTY_VIEW, heading };
      const sessions = summaries(store, [...roots.slice(0, MOST_LISTED), shown]);
      return {
        heading: { ...heading, shown, unlisted: roots.length - sessions.length },
        sessions,
        lanes: lanesOf(store, shown),
        entries: this.#journal.read(recorder, shown),
        calls: spendingOf(store, shown).map(({ at, session, cost, tokens }): Spend => [at, session, cost, tokens]),
      };
    });
    if (view.heading.shown !== null) view.heading.limits = await limitsOf(recorder, view.heading.shown);
    return view;
  }
}

function summaries(store: Store, refs: number[]): SessionSummary[] {
  const usage = usageByRoot(store, refs);
  return rootRows(store, refs).map((row) => ({
    ...row,
    agent: AGENTS[row.agent].title,
    usage: reported(usage.get(row.ref) ?? NO_USAGE),
  }));
}

function lanesOf(store: Store, root: number): Lane[] {
  const usage = usageBySession(store, root);
  const files = touchedFiles(store, root);
  return familyOf(store, root).map(({ ref, id, parent, type, description, state, context, model, lineCount }) => ({
    ref,
    id,
    parent,
    type,
    description,
    state,
    lost: context.lost,
    turns: context.turnCount,
    model,
    files: files.get(ref) ?? [],
    usage: reported(usage.get(ref) ?? NO_USAGE),
    lines: lineCount,
  }));
}
