/** Moves checkpoints between the archive and one URL of a remote. */
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Archive, createArchive, inArchive, parseRefs } from "../checkpoints/archive.ts";
import { REF_FOLDER, refOf } from "../checkpoints/format.ts";
import { Failure } from "../failure.ts";
import type { Repository } from "../git/repository.ts";
import { git, type GitOptions, type GitResult, tryGit } from "../git/run.ts";
import type { StorePaths } from "../store/paths.ts";
import { ENDPOINT, type Endpoint, endpointVariables } from "./endpoints.ts";
import { inManner, type Manner } from "./manner.ts";

/** A checkpoint's new commit, and the one that the remote must still have for it to be replaced. */
export interface Update {
  id: string;
  commit: string;
  expected: string | undefined;
}

const OUTGOING = "refs/turnbook/outgoing";
const LEASES = "refs/turnbook/leases";

/**
 * A scratch repository that can read the archive's objects. What is fetched stays in it until it has been checked, and
 * goes with it. Only one may exist at a time.
 */
export class Transfer implements Archive, Disposable {
  readonly checkpoints: string;
  readonly #network: GitOptions;

  constructor(
    repository: Repository,
    private readonly paths: StorePaths,
    private readonly remote: string,
    endpoint: Endpoint,
    private readonly manner: Manner,
  ) {
    this.checkpoints = paths.transfer;
    this[Symbol.dispose]();
    createArchive(this, repository.root);
    writeFileSync(join(this.checkpoints, "objects/info/alternates"), "../../../turnbook.git/objects\n");
    // In the user's worktree, which is where a relative URL or ssh command starts from.
    const ours = { cwd: repository.root, env: { GIT_DIR: this.checkpoints } };
    const env = { ...ours.env, ...endpointVariables(repository, ours, remote, endpoint) };
    this.#network = inManner(manner, { ...ours, env });
  }

  /** The remote's commit of each checkpoint. */
  list(): Map<string, string> {
    return parseRefs(this.#succeed("reach", this.#run(["ls-remote", ENDPOINT, `${REF_FOLDER}/*`])));
  }

  /** Fetches these commits. They share no history, so there is nothing to negotiate. */
  fetch(commits: string[]): void {
    if (commits.length === 0) return;
    // One odd object would fail them all. Nothing is checked out, and what is kept is written anew.
    const settings = ["-c", "fetch.negotiationAlgorithm=noop", "-c", "fetch.fsckObjects=false"];
    const options = ["--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--no-recurse-submodules", "--stdin"];
    const args = [...settings, "-c", "fetch.unpackLimit=1", "fetch", this.#verbosity, ...options, ENDPOINT];
    this.#succeed("fetch from", this.#run(args, `${commits.join("\n")}\n`));
  }

  /** Makes these commits of the scratch repository the archive's checkpoints. */
  keep(commits: Map<string, string>): void {
    if (commits.size === 0) return;
    const pack = join(this.paths.checkpoints, "objects/pack/pack");
    git(["pack-objects", "--quiet", "--revs", "--local", "--non-empty", pack], {
      ...inArchive(this),
      input: `${[...commits.values()].join("\n")}\n`,
    });
    setRefs(this.paths, Array.from(commits, ([id, commit]) => [refOf(id), commit]));
  }

  /**
   * Pushes the updates at once, and gives why the remote refused those that it did. They are staged as refs, since
   * a command line has room for only so many.
   */
  push(updates: Update[]): Map<string, string> {
    if (updates.length === 0) return new Map();
    const within = (folder: string, id: string) => refOf(id).replace(REF_FOLDER, folder);
    setRefs(this, [
      ...updates.map(({ id, commit }) => [within(OUTGOING, id), commit]),
      ...updates.flatMap(({ id, expected }) => expected ? [[within(LEASES, id), expected]] : []),
    ]);
    const result = this.#run([
      ...["-c", `remote.${ENDPOINT}.fetch=+${REF_FOLDER}/*:${LEASES}/*`, "-c", "push.pushOption="],
      ...["-c", "push.negotiate=false", "-c", "push.useForceIfIncludes=false"],
      ...["push", "--porcelain", "--force-with-lease", ...this.manner === "terminal" ? ["--progress"] : []],
      ...["--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"],
      ...[ENDPOINT, `${OUTGOING}/*:${REF_FOLDER}/*`],
    ]);
    const refusals = result.stdout.toString().matchAll(/^!\t\S+\/(\w{26})\t(.*)$/gm);
    const refused = new Map(Array.from(refusals, ([, id, reason]) => [id!, reason!]));
    if (refused.size === 0) this.#succeed("push to", result);
    return refused;
  }

  [Symbol.dispose](): void {
    rmSync(this.checkpoints, { recursive: true, force: true });
  }

  get #verbosity(): string {
    return this.manner === "terminal" ? "--progress" : "--quiet";
  }

  #run(args: string[], input?: string): GitResult {
    return tryGit(["-c", "core.hooksPath=/dev/null", ...args], { ...this.#network, input });
  }

  #succeed(action: string, { status, stdout, stderr }: GitResult): string {
    if (status === 0) return stdout.toString();
    const cause = stderr.split(/\n\s*\n/)[0]!.replace(/^(fatal|error): /gm, "").trim().replace(/\.?\s*\n/g, "; ");
    throw new Failure(`cannot ${action} ${this.remote}${cause && `: ${cause}`}`);
  }
}

function setRefs(archive: Archive, refs: string[][]): void {
  const input = refs.map(([ref, commit]) => `update ${ref} ${commit}\n`).join("");
  git(["update-ref", "--stdin"], { ...inArchive(archive), input });
}
