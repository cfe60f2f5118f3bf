import { MessageFile } from "../../adapters/git/message.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { callingGit } from "../../adapters/processes.ts";
import { reservations } from "../../adapters/store/commits.ts";
import { withRecorder } from "./with-recorder.ts";

/** Adds the trailer to a message from the editor, unless git is about to refuse it as empty or as the untouched template. */
export function commitMessage(repository: Repository, [path]: string[]): Promise<void> {
  return withRecorder(repository, ({ store }) => {
    const gitProcess = callingGit()?.id ?? null;
    const reserved = reservations(store).find(({ worktree, process }) =>
      worktree === repository.worktree && process === gitProcess
    );
    if (!reserved?.trailers.length || process.env.GIT_EDITOR === ":") return;
    const message = new MessageFile(repository, path!, true);
    const substance = message.substance();
    if (substance && substance !== reserved.template) message.addTrailers(reserved.trailers);
  });
}
