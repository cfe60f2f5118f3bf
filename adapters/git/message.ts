/** Commit messages: reading our trailer, and adding it without changing whether git accepts the message. */
import { appendFileSync, readFileSync } from "node:fs";
import type { Repository } from "./repository.ts";
import { git, tryGit } from "./run.ts";

const TRAILER = "Turnbook-Checkpoint";
const SCISSORS = /^\S+ -{24} >8 -{24}$/m;

/** The checkpoints that a message names. A forge's squash may indent the trailers or leave them in mid-body. */
export function checkpointsIn(message: string): string[] {
  const trailers = message.matchAll(/^[ \t>*-]*Turnbook-Checkpoint:[ \t]*([0-9A-HJKMNP-TV-Z]{26})[ \t\r]*$/gim);
  return [...new Set(Array.from(trailers, ([, id]) => id!.toUpperCase()))];
}

/** A message file in the middle of a commit. */
export class MessageFile {
  readonly text: string;

  /** `edited` says whether it has passed through an editor, or will, which makes git strip its comments. */
  constructor(readonly repository: Repository, readonly path: string, readonly edited: boolean) {
    this.text = readFileSync(path, "utf8");
  }

  /** What is left when git asks whether the message is empty: no comments, diff, sign-offs or blank lines. */
  substance(): string {
    const comment = this.#commentPrefix();
    return this.text.split(SCISSORS)[0]!.split("\n").map((line) => line.trimEnd())
      .filter((line) => line && !line.startsWith("Signed-off-by: ") && !(comment && line.startsWith(comment)))
      .join("\n");
  }

  addTrailers(checkpoints: string[]): void {
    const lines = checkpoints.map((id) => `${TRAILER}: ${id}`);
    const gap = this.#plainGap();
    if (gap !== null) return appendFileSync(this.path, `${gap}${lines.join("\n")}\n`);
    const trailers = lines.flatMap((line) => ["--trailer", line]);
    // Where git keeps lines that look like comments, the trailer must come after them.
    const comment = `core.commentChar=${this.#commentPrefix() ?? "\x01"}`;
    const how = ["--in-place", "--no-divider", "--where=end", "--if-exists=addIfDifferent", "--if-missing=add"];
    const args = ["-c", comment, "interpret-trailers", ...how, ...trailers, this.path];
    git(args, { cwd: this.repository.root, inCommit: true });
  }

  /**
   * What goes between a plain message and a trailer, which saves starting git for most commits. Null where its end may
   * hold comments, trailers of ours, or other trailers among prose.
   */
  #plainGap(): string | null {
    const { text } = this;
    if (!/^(?=\S)[^]*\S\n$/.test(text) || /[ \t]\n|\r|^Conflicts:/m.test(text) || text.includes(TRAILER)) return null;
    if (this.#commentPrefix() !== null || SCISSORS.test(text)) return null;
    const [, ...body] = text.trimEnd().split(/\n{2,}/);
    const last = body.at(-1)?.split("\n") ?? [];
    if (!last.some((line) => /^\S+\s*:|^\(cherry picked/.test(line))) return "\n";
    return last.every((line) => /^[A-Za-z][A-Za-z-]*: \S/.test(line)) ? "" : null;
  }

  #comment: string | null | undefined;

  /** What starts a line that git will strip, or null where it strips none. */
  #commentPrefix(): string | null {
    if (this.#comment !== undefined) return this.#comment;
    // The usual message has no line that could be a comment, and then the settings need not be read.
    if (!/^[^\w\s]/m.test(this.text)) return this.#comment = null;
    const args = ["config", "--get-regexp", "^(core\\.comment(char|string)|commit\\.cleanup)$"];
    const config = tryGit(args, { cwd: this.repository.root, inCommit: true }).stdout.toString();
    const setting = (name: string) => [...config.matchAll(new RegExp(`^${name}\\w* (.*)$`, "gm"))].at(-1)?.[1];
    if (!this.edited && setting("commit.cleanup") !== "strip") return this.#comment = null;
    const prefix = setting("core.comment") ?? "#";
    if (prefix !== "auto") return this.#comment = prefix;
    // Git chose one that the message did not use, and its own notes show which.
    return this.#comment = this.text.match(/^([#;@!$%^&|:])(?:\r?$| -{24} >8)/m)?.[1] ?? "#";
  }
}
