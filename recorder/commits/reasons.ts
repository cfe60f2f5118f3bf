/** Why a commit has no checkpoint, as `explain` says it. */
export const UNLINKED_REASONS = {
  no_agent_work: "It holds no change by a recorded session, and no agent ran it.",
  discarded: "An agent edited these files, but the commit holds none of that edit.",
  replayed: "It was made by a rebase, cherry-pick, revert or merge, which claims no new work.",
  other_repository: "The session behind it is recorded in another repository, the one where it started.",
  unseen:
    "No session was open and no work was pending when it was made, or it was made where Turnbook's hooks did not run.",
};

export type UnlinkedReason = keyof typeof UNLINKED_REASONS;
