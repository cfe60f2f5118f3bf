/** A hook and the transcript both tell of a prompt. Where no id joins the two, their words and their order do. */
import type { EventOf, Turn } from "./events.ts";

/** How many turns one witness may lag behind the other. */
export const MATCHED_TURNS = 20;

/** A recent turn that the prompt's source has not told of yet. */
export interface UntoldTurn {
  number: number;
  /** Null where its prompt's words are not known. */
  digest: number | null;
  /** Whether a hook told of it, and whether a model call was made in it. */
  announced: boolean;
  answered: boolean;
}

type Prompt = Pick<EventOf<"prompt">, "source" | "key" | "digest">;

/** The number of the turn that this prompt already opened, or null. `untold` is oldest first. */
export function turnOfPrompt(prompt: Prompt, untold: UntoldTurn[], latest: Turn): number | null {
  const found = untold.find(({ digest }) => digest !== null && digest === prompt.digest) ??
    untold.find((turn) => mayBeWordedOtherwise(prompt, turn, latest));
  return found && !repeatsHistory(prompt, found) ? found.number : null;
}

/** A transcript may word a prompt differently, as for a slash command. Two ids rule that out, but only if both have one. */
function mayBeWordedOtherwise({ source, key }: Prompt, turn: UntoldTurn, latest: Turn): boolean {
  if (source !== "transcript") return false;
  return turn.digest === null && turn.announced ||
    turn.number === latest.number && (latest.key === null || key === null);
}

/** A hook with a new id repeats the words of an answered turn when that turn is from before the hooks. */
function repeatsHistory({ source, key }: Prompt, { answered }: UntoldTurn): boolean {
  return source === "hook" && key !== null && answered;
}
