import { describe, expect, test } from "bun:test";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ClaudeSession } from "../support/claude-session.ts";
import { History } from "../support/history.ts";
import { addRemote } from "../support/team.ts";
import { snapshot } from "../unit/install-sandbox.ts";

const modules = join(import.meta.dir, "../tools/node_modules");
const LEFTHOOK = join(modules, `lefthook-${process.platform}-${process.arch}/bin/lefthook`);
const ENABLE = ["enable", "--agent", "claude-code"];

/** The user's own check: it logs each run, and refuses a message that says "bad". */
const LINT = '#!/bin/sh\necho ran >>"$HOME/log"\n! grep -q bad "$1"\n';

const managers = {
  "a plain hook": { files: {}, install: "cp lint .git/hooks/commit-msg" },
  "core.hooksPath": { files: { ".githooks/commit-msg": LINT }, install: "git config core.hooksPath .githooks" },
  Husky: {
    files: { ".husky/commit-msg": './lint "$1"\n' },
    install: `"${process.execPath}" "${modules}/husky/bin.js"`,
  },
  lefthook: {
    missing: !existsSync(LEFTHOOK),
    files: { "lefthook.yml": "commit-msg:\n  commands:\n    lint:\n      run: ./lint {1}\n" },
    install: `"${LEFTHOOK}" install`,
  },
  "pre-commit": {
    missing: !Bun.which("pre-commit"),
    files: {
      ".pre-commit-config.yaml":
        "repos:\n- repo: local\n  hooks:\n  - {id: lint, name: lint, language: system, entry: ./lint, stages: [commit-msg]}\n",
    },
    install: "pre-commit install -t commit-msg",
  },
};

for (const [name, { missing, files, install }] of Object.entries(managers)) {
  describe.skipIf(!!missing)(name, () => {
    function project() {
      const box = new History({ agents: [] });
      for (const [path, content] of Object.entries({ ...files, lint: LINT })) box.write(path, content);
      box.sh(`chmod +x lint ${Object.keys(files).join(" ")}; git add .; git commit -qm Hooks`);
      return box;
    }

    function expectBothWork(box, prompt) {
      new ClaudeSession(box).turn(prompt, `${prompt}.txt`);
      box.write(join(box.home, "log"), "");
      box.sh("git add .");
      expect(box.run("git", ["commit", "-qm", "bad"]).status).toBe(1);
      box.sh("git commit -q", { env: { GIT_EDITOR: "echo Good >" } });
      expect(box.read(join(box.home, "log"))).toBe("ran\nran\n");
      expect(box.links()).toEqual([prompt]);
      expect(box.git(["log", "-1", "--format=%B"])).toContain("Turnbook-Checkpoint");
    }

    test("works beside Turnbook, and when it reinstalls either goes on or is reported and mended", () => {
      const box = project();
      box.sh(install);
      box.turnbook(ENABLE);
      expectBothWork(box, "First");
      box.sh(install);
      const { problems } = box.json(["status"]);
      for (const problem of problems) expect(problem).toContain("turnbook doctor --fix");
      if (problems.length > 0) box.turnbook(["doctor", "--fix"]);
      expectBothWork(box, "Second");
    });

    test("is left byte for byte as it was by enabling twice and disabling", () => {
      const box = project();
      box.sh(install);
      const before = snapshot(box.repo);
      for (const args of [ENABLE, ENABLE, ["disable"]]) box.turnbook(args);
      const after = snapshot(box.repo);
      // What was recorded stays.
      for (const records of ["turnbook", "turnbook.git"]) delete after[".git"][records];
      expect(after).toEqual(before);
    });
  });
}

test("with the executable deleted, commits and the agent's hooks succeed in silence", () => {
  const box = new History();
  const session = new ClaudeSession(box).turn("A", "a.txt");
  rmSync(join(box.home, ".turnbook/bin/turnbook"));
  const settings = [".claude/settings.local.json", ".claude/settings.json"].find((it) =>
    existsSync(join(box.repo, it))
  );
  const [{ command }] = JSON.parse(box.read(settings)).hooks.PreToolUse[0].hooks;
  for (const script of [command, "git add . && git commit -qm A && git commit -q --amend -m B"]) {
    const input = JSON.stringify(session.payload());
    expect(box.run("sh", ["-c", script], { input })).toMatchObject({ status: 0, stdout: "", stderr: "" });
  }
});

test("pre-push is left free for Git LFS until a remote is chosen, and the hook found there then still runs", () => {
  const box = new History();
  addRemote(box);
  const hook = join(box.repo, ".git/hooks/pre-push");
  writeFileSync(hook, '#!/bin/sh\necho "$1" >>"$HOME/uploads"\n', { flag: "wx", mode: 0o755 });
  expect(box.json(["status"]).problems).toEqual([]);
  box.turnbook(["sync", "--remote", "origin"]);
  expect(box.read(hook)).toContain("turnbook");
  box.git(["push", "-q", "--dry-run", "origin", "HEAD"]);
  expect(box.read(join(box.home, "uploads"))).toBe("origin\n");
});

test.skipIf(!Bun.which("git-lfs"))(
  "Git LFS still uploads its files when it is taken up after a remote was chosen",
  () => {
    const box = new History();
    const remote = addRemote(box);
    box.git(["remote", "set-url", "origin", `file://${remote}`]);
    box.git(["lfs", "install", "--skip-repo"]);
    box.turnbook(["sync", "--remote", "origin"]);
    box.turnbook(["sync", "--off"]);
    box.git(["lfs", "track", "*.bin"]);
    box.write("large.bin", "Pretend that this is large.\n");
    box.commit("Add a large file");
    box.git(["push", "-q", "origin", "HEAD"]);
    const [oid] = box.git(["lfs", "ls-files", "--long"]).split(" ");
    expect(box.read(join(remote, "lfs/objects", oid.slice(0, 2), oid.slice(2, 4), oid))).toBe(box.read("large.bin"));
  },
);
