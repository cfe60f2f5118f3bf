/** A repository whose commits were made from agents' work, for tests that rewrite them. */
import { expect } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ClaudeSession } from "./claude-session.ts";
import { Sandbox } from "./sandbox.ts";

/** A line that no other test file has by chance. */
export const line = (name) => `the line that is known by the name ${name}\n`;

export class History extends Sandbox {
  /** With `trailer: false`, links exist only in the record. With `idle`, every session ends once it is committed. */
  constructor({ trailer = true, idle = false, ...options } = {}) {
    super(options);
    this.idle = idle;
    if (!trailer) this.write(".git/turnbook/settings.json", '{ "trailer": false }');
  }

  sh(script, options) {
    return this.must("sh", ["-ec", script], { ...options, env: { GIT_EDITOR: "true", ...options?.env } });
  }

  /** Commits one session's work under this name, which also becomes the commit's subject and tag. */
  work(name, path = `${name}.txt`, content = line(name)) {
    const session = new ClaudeSession(this).turn(name, path, content);
    if (this.idle) session.hook("SessionEnd");
    this.commit(name);
    this.git(["tag", name]);
    if (this.idle) expect(existsSync(join(this.repo, ".git/turnbook/active"))).toBe(false);
    return session;
  }

  /** Commits a person's own work. */
  own(name, path = `${name}.txt`, content = line(name)) {
    this.write(path, content);
    return this.commit(name);
  }

  /** Rebases with a todo list that this `sed` script edits. Gives git's exit status. */
  rebase(sed, onto, config = []) {
    const env = { GIT_SEQUENCE_EDITOR: `sed -i.bak '${sed}'`, GIT_EDITOR: "true" };
    return this.run("git", [...config, "rebase", "-i", onto], { env }).status;
  }

  /** The prompts behind a commit, one text per checkpoint. */
  links(revision = "HEAD", options) {
    return this.explain(revision, options).map(({ sessions }) => sessions.flatMap(({ prompts }) => prompts).join("+"));
  }

  /** The links of the last commits, oldest first. */
  lastLinks(count) {
    return Array.from({ length: count }, (_, index) => this.links(`HEAD~${count - 1 - index}`));
  }
}
