/** OpenCode's subagents are sessions with a parent. */
import { Failure } from "../../failure.ts";
import type { Agent } from "../agent.ts";
import { childRows, fileOf, sessionRow, type Stored, storedIn } from "./database.ts";

/** The sessions that this one started. */
export function subagents(session: Stored): Stored[] {
  return (unlessUnreadable(() => childRows(session)) ?? []).map(({ id }) => storedIn(fileOf(session), id));
}

export const origin: NonNullable<Agent["origin"]> = (session) => {
  const row = unlessUnreadable(() => sessionRow(session));
  if (!row) return undefined;
  if (!row.parent_id) return null;
  return { parent: storedIn(fileOf(session), row.parent_id), type: row.agent, description: descriptionIn(row.title) };
};

/** What the parent asked for, from a subagent's title. */
export function descriptionIn(title: string | null | undefined): string | null {
  return title?.replace(/ ?\(@[^()]+ subagent\)$/, "") || null;
}

/** The reader reports an unreadable database. It must not keep the rest of a hook from being recorded. */
function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
