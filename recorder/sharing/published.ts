import { namedByPushed, pushedAmong } from "../../adapters/sharing/pushed.ts";
import { markPublished, unpublishedLinks } from "../../adapters/store/sharing.ts";
import type { Recorder } from "../recorder.ts";

/** Allows for a forge whose clock differs from this one. */
const DAY_MS = 86_400_000;

/** Notes the checkpoints that may go out because one of their commits has. `tips` are commits that were just pushed. */
export function markPushedCheckpoints({ store, repository }: Recorder, tips: string[] = []): void {
  const links = unpublishedLinks(store);
  const pushed = pushedAmong(repository, links.map(({ oid }) => oid), tips);
  const ids = new Set(links.filter(({ oid }) => pushed.has(oid)).map(({ id }) => id));
  const rest = links.filter(({ id }) => !ids.has(id));
  if (rest.length > 0) {
    const named = namedByPushed(repository, rest.reduce((first, { at }) => Math.min(first, at), Date.now()) - DAY_MS);
    for (const { id } of rest) if (named.has(id)) ids.add(id);
  }
  if (ids.size > 0) store.transaction(() => ids.forEach((id) => markPublished(store, id)));
}
