import { Failure, messageOf } from "../../adapters/failure.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { redactFor } from "../../adapters/redaction/for-repository.ts";
import { readSettings } from "../../adapters/settings.ts";
import { storePaths } from "../../adapters/store/paths.ts";

/** Redacts for a file that leaves the machine. Both throw a `Failure` where that cannot be done in full. */
export interface Redaction {
  /** Pieces of JSON lines. */
  lines(pieces: string[]): Promise<string[]>;
  values<T>(values: T[]): Promise<T[]>;
}

/** The built-in rules with the patterns of all these repositories. */
export function redactionFor(repositories: Repository[]): Redaction {
  async function lines(pieces: string[]): Promise<string[]> {
    try {
      const sources = repositories.map(({ commonDir, root }) => {
        const paths = storePaths(commonDir);
        return { paths, settings: readSettings(paths, root) };
      });
      return (await redactFor({ texts: [], lines: pieces }, ...sources)).lines;
    } catch (error) {
      throw new Failure(`no page was made, because it could not be redacted: ${messageOf(error)}`);
    }
  }
  return {
    lines,
    values: async (values) => (await lines(values.map((one) => JSON.stringify(one)))).map((json) => JSON.parse(json)),
  };
}
