import type { Repository } from "../../adapters/git/repository.ts";
import { Recorder } from "../recorder.ts";

/** How long a commit waits for the store before it goes on without a trailer. */
const PATIENCE_MS = 2000;

/** Runs a git hook's work with the store open. */
export async function withRecorder(
  repository: Repository,
  work: (recorder: Recorder) => void | Promise<void>,
): Promise<void> {
  const recorder = new Recorder(repository, PATIENCE_MS);
  try {
    await work(recorder);
  } finally {
    recorder.store.close();
  }
}
