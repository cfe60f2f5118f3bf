import { expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { ClaudeSession } from "../support/claude-session.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";
import {
  addRemote,
  backgroundSyncs,
  checkpointsAt,
  cloneOf,
  everyObject,
  everythingKept,
  metadataAt,
  plant,
  pushQuietly,
  refOf,
} from "../support/team.ts";

/** Commits one turn's work, and gives its checkpoint. */
function work(box, name, session = new ClaudeSession(box)) {
  session.turn(`Write ${name}`, name);
  box.commit(`Add ${name}`);
  return box.explain()[0].checkpoint_id;
}

/** An author who has pushed one commit and shared its checkpoint. */
function shared(options = {}) {
  const box = new Sandbox(options);
  const remote = addRemote(box, "origin", options.init);
  const session = new ClaudeSession(box);
  const id = work(box, "a.txt", session);
  pushQuietly(box);
  box.turnbook(["sync", "--remote", "origin"]);
  return { box, remote, session, id };
}

function teammate(remote, agents = ["claude-code"]) {
  const mate = cloneOf(remote, { agents });
  mate.turnbook(["sync", "--remote", "origin"]);
  return mate;
}

function script(box, path, body) {
  box.write(path, `#!/bin/sh\n${body}\n`);
  chmodSync(path, 0o755);
  return path;
}

test("no kind of git push takes a checkpoint along, and sync has no default remote", async () => {
  const box = new Sandbox();
  const remote = addRemote(box);
  work(box, "a.txt");
  for (const how of [["origin", "HEAD"], ["--all", "origin"], ["--mirror", "origin"]]) box.git(["push", "-q", ...how]);
  const { status, stderr } = box.run(BINARY, ["sync"]);
  await backgroundSyncs(box);

  expect([status, stderr]).toEqual([1, expect.stringContaining("turnbook sync --remote NAME")]);
  expect(checkpointsAt(box, remote)).toEqual([]);
  expect(everyObject(box, remote)).not.toContain("format_version");
  expect(box.run(BINARY, ["sync", "--remote", "nowhere"]).stderr).toContain(
    "no remote named nowhere; choose from origin",
  );
});

test("on a terminal sync says what will be shared, and shares it only after a yes", () => {
  const box = new Sandbox();
  const remote = addRemote(box);
  const id = work(box, "a.txt");
  pushQuietly(box);
  const answer = (input) => box.run("script", ["-qec", `${BINARY} sync --remote origin`, "/dev/null"], { input });

  const refused = answer("\n");
  expect(refused.status).toBe(1);
  expect(refused.stdout).toContain("prompts and transcripts");
  expect(checkpointsAt(box, remote)).toEqual([]);
  expect(box.run(BINARY, ["sync"]).status).toBe(1);

  expect(answer("y\n").stdout).toContain("Writing objects: 100%");
  expect(checkpointsAt(box, remote)).toEqual([id]);
});

for (const format of ["sha1", "sha256"]) {
  test(`a fresh ${format} clone explains commits as their author does, with a trailer or without`, () => {
    const { box, remote, session } = shared({ init: [`--object-format=${format}`] });
    box.write(".git/turnbook/settings.json", '{"trailer": false}');
    session.prompt("Delegate it").call(10, 1);
    session.spawn("Write b").call(50, 5).write("b.txt", "b\n").stop();
    session.stop();
    box.commit("Add b");
    pushQuietly(box);
    box.turnbook(["sync"]);

    const mate = teammate(remote, []);
    expect(box.explain()[0].sessions[0].tasks).toHaveLength(1);
    for (const rev of ["HEAD", "HEAD~"]) expect(mate.json(["explain", rev])).toEqual(box.json(["explain", rev]));
    expect(mate.git(["status", "--porcelain", "--ignored"])).toBe("");
    expect(readdirSync(join(mate.repo, ".git/hooks")).filter((name) => !name.endsWith(".sample"))).toEqual([]);
    for (const clone of [box, mate]) {
      expect(clone.git(["for-each-ref"])).not.toContain("turnbook");
      expect(clone.json(["sync"])).toMatchObject({ fetched: [], pushed: [], skipped: [] });
    }
  });
}

test("a push is followed by a sync of just the checkpoints whose commits it delivered", async () => {
  const { box, remote, id } = shared();
  const second = work(box, "b.txt");
  const third = work(box, "c.txt");
  box.git(["push", "-q", "origin", "HEAD~:main"]);
  await backgroundSyncs(box);

  expect(checkpointsAt(box, remote)).toEqual([id, second]);
  expect(box.json(["sync"])).toMatchObject({ pushed: [], waiting: [third] });
  expect(box.faults()).toEqual([]);
});

test("a dry run and a refused push share nothing, and nor does a push after sync --off", async () => {
  const { box, remote, id } = shared();
  work(box, "b.txt");
  box.git(["push", "-q", "--dry-run", "origin", "HEAD"]);
  script(box, join(remote, "hooks/update"), `[ "$1" != refs/heads/protected ]`);
  expect(box.run("git", ["push", "origin", "HEAD:protected"]).status).toBe(1);
  await backgroundSyncs(box);
  box.turnbook(["sync", "--off"]);
  box.git(["push", "-q", "origin", "HEAD"]);
  await backgroundSyncs(box);

  expect(checkpointsAt(box, remote)).toEqual([id]);
});

test("a tag pushed to a bare URL counts as pushed, and so does a forge's squash of a branch that is gone", async () => {
  const { box, remote, id } = shared();
  const tagged = work(box, "b.txt");
  box.git(["tag", "-am", "One", "v1"]);
  box.git(["push", "-q", remote, "v1"]);
  await backgroundSyncs(box);
  expect(checkpointsAt(box, remote)).toEqual([id, tagged]);

  const squashed = work(box, "c.txt");
  const forge = cloneOf(remote);
  forge.commit(`Squash\n\n* Add c.txt\n\n  Turnbook-Checkpoint: ${squashed}`);
  pushQuietly(forge);
  box.git(["fetch", "-q"]);
  expect(box.json(["sync"]).pushed).toEqual([squashed]);
});

test("while the chosen remote is unreachable code is pushed, nothing goes elsewhere, and checkpoints go next time", async () => {
  const box = new Sandbox();
  const [code, notes] = [addRemote(box), addRemote(box, "private")];
  box.turnbook(["sync", "--remote", "private"]);
  const first = work(box, "a.txt");
  renameSync(notes, `${notes}.away`);
  box.git(["push", "-q", "origin", "HEAD"]);
  await backgroundSyncs(box);
  expect(box.faults()).toEqual([expect.stringMatching(/^sync: checkpoints wait.*cannot reach private/)]);

  renameSync(`${notes}.away`, notes);
  const second = work(box, "b.txt");
  box.git(["push", "-q", "origin", "HEAD"]);
  await backgroundSyncs(box);
  expect(checkpointsAt(box, notes)).toEqual([first, second]);
  expect(checkpointsAt(box, code)).toEqual([]);
});

test("git push ends while the sync is still held up, and that sync may ask for nothing", async () => {
  const box = new Sandbox();
  addRemote(box);
  const notes = addRemote(box, "private");
  box.turnbook(["sync", "--remote", "private"]);
  const id = work(box, "a.txt");
  const [gate, seen] = [join(box.base, "gate"), join(box.base, "seen")];
  const waits = `env >${seen}; for i in $(seq 300); do [ -e ${gate} ] && break; sleep 0.1; done; git upload-pack "$@"`;
  box.git(["config", "remote.private.uploadpack", script(box, join(box.base, "slow"), waits)]);

  await box.start("git", ["push", "origin", "HEAD"], { env: { GIT_ASKPASS: "/bin/ask" } }).done;
  expect(checkpointsAt(box, notes)).toEqual([]);
  box.write(gate, "");
  await backgroundSyncs(box);
  expect(checkpointsAt(box, notes)).toEqual([id]);
  expect(box.read(seen).split("\n")).toEqual(expect.arrayContaining(["GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS="]));
});

test("sync follows the repository's relative URL, insteadOf, pushurl and ssh command, and runs none of its hooks", () => {
  const box = new Sandbox();
  const [code, mirror] = [addRemote(box), addRemote(box, "mirror")];
  const id = work(box, "sub/a.txt");
  pushQuietly(box);
  const ran = join(box.base, "hook-ran");
  for (const hook of ["pre-push", "reference-transaction"]) {
    script(box, join(box.base, "hooks", hook), `case $GIT_DIR in .) ;; *) touch ${ran};; esac`);
  }
  box.git(["config", "--global", "core.hooksPath", join(box.base, "hooks")]);
  box.git(["config", "core.sshCommand", script(box, join(box.base, "ssh"), 'for last; do :; done; sh -c "$last"')]);
  box.git(["config", "ssh.variant", "simple"]);
  box.git(["config", "url.../.insteadOf", "near:"]);
  box.git(["config", "remote.team.url", "near:origin.git"]);
  box.git(["config", "remote.team.pushurl", `host.invalid:${mirror}`]);
  box.git(["config", "remote.team.mirror", "true"]);

  box.turnbook(["sync", "--remote", "team"], { cwd: join(box.repo, "sub") });
  expect(checkpointsAt(box, mirror)).toEqual([id]);
  expect(checkpointsAt(box, code)).toEqual([]);
  expect(existsSync(ran)).toBe(false);
  expect(box.json(["sync"]).pushed).toEqual([]);
});

test("over HTTP sync uses the repository's credential helper and sends each extra header once", async () => {
  const box = new Sandbox();
  const requests = [];
  using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch({ headers }) {
      requests.push(Object.fromEntries(headers));
      return new Response("", {
        status: headers.has("authorization") ? 503 : 401,
        headers: { "www-authenticate": "Basic" },
      });
    },
  });
  box.git(["remote", "add", "origin", `${server.url}repo.git`]);
  box.git(["config", "--global", "http.extraHeader", "X-Global: 1"]);
  box.git(["config", `http.${server.url}.extraHeader`, "X-Local: 1"]);
  box.git(["config", "credential.helper", "!echo username=me; echo password=pw; :"]);

  const { status, stderr } = await box.start(BINARY, ["sync", "--remote", "origin"]).done;
  expect([status, stderr]).toEqual([1, expect.stringMatching(/cannot reach origin.*503/)]);
  expect(requests.at(-1)).toMatchObject({ authorization: `Basic ${btoa("me:pw")}`, "x-global": "1", "x-local": "1" });
});

test("a checkpoint that grew after it was pushed is updated for everyone", () => {
  const box = new Sandbox();
  const remote = addRemote(box);
  const session = new ClaudeSession(box).prompt("Commit it").call(100, 10).write("a.txt", "a\n");
  session.shell("git add -A && git commit -qm Add && git push -q --no-verify origin HEAD");
  const [id] = box.json(["sync", "--remote", "origin"]).pushed;
  const mate = teammate(remote);

  session.call(200, 20).stop();
  expect(box.json(["sync"]).pushed).toEqual([id]);
  expect(mate.json(["sync"]).fetched).toEqual([id]);
  expect(mate.explain()[0].token_usage.input_tokens).toBe(300);
  expect(mate.explain()).toEqual(box.explain());
});

test("a teammate's new commit and the author's new calls both survive when their syncs cross", () => {
  const box = new Sandbox();
  const remote = addRemote(box);
  const session = new ClaudeSession(box).prompt("Commit it").call(100, 10).write("a.txt", "a\n");
  session.shell("git add -A && git commit -qm Add && git push -q --no-verify origin HEAD");
  const original = box.git(["rev-parse", "HEAD"]);
  const [id] = box.json(["sync", "--remote", "origin"]).pushed;
  const mate = teammate(remote);
  mate.git(["commit", "-q", "--amend", "-m", "Reworded, without the trailer"]);
  const reworded = mate.git(["rev-parse", "HEAD"]);
  pushQuietly(mate, "origin", "HEAD:refs/heads/reworded");
  expect(mate.explain()[0].sessions[0].prompts).toEqual(["Commit it"]);

  // The teammate's whole sync runs after the author's has looked at the remote and before it pushes.
  session.call(200, 20).stop();
  const once = join(box.base, "once");
  const cross = `[ -e ${once} ] || (cd ${mate.repo} && env -i PATH="$PATH" HOME=${mate.home} ${BINARY} sync >${once})`;
  box.git([
    "config",
    "remote.origin.receivepack",
    script(box, join(box.base, "cross"), `${cross}\ngit receive-pack "$@"`),
  ]);
  box.turnbook(["sync"]);
  mate.turnbook(["sync"]);

  expect(box.read(once)).toContain("pushed 1");
  expect(metadataAt(box, remote, id)).toMatchObject({
    commits: [original, reworded].sort(),
    token_usage: { input_tokens: 300 },
  });
  box.git(["fetch", "-q"]);
  expect(box.json(["explain", reworded])).toEqual(mate.json(["explain", reworded]));
  for (const clone of [box, mate]) expect(clone.json(["sync"])).toMatchObject({ fetched: [], pushed: [] });
});

test("two people and two syncs in one clone, all at once, lose nothing", async () => {
  const { box, remote, id } = shared();
  const mate = teammate(remote);
  const ids = [id, work(box, "b.txt"), work(mate, "c.txt")];
  pushQuietly(box);
  pushQuietly(mate, "origin", "HEAD:refs/heads/other");
  const results = await Promise.all([box, mate, box, mate].map((clone) => clone.start(BINARY, ["sync"]).done));

  expect(results.map(({ status, stderr }) => [status, stderr])).toEqual(Array(4).fill([0, ""]));
  expect(checkpointsAt(box, remote)).toEqual(ids);
});

test("damaged, oversized and newer checkpoints are named, kept out, and left on the remote as they are", () => {
  const { box, remote, id } = shared();
  const good = metadataAt(box, remote, id);
  const ids = [..."123456"].map((last) => id.slice(0, -2) + (id.at(-2) === "0" ? "1" : "0") + last);
  const files = (checkpoint_id, changes = {}, more = {}) => ({
    "metadata.json": JSON.stringify({ ...good, checkpoint_id, commits: [], ...changes }),
    "calls.jsonl": "",
    ...more,
  });
  plant(box, remote, refOf(ids[0]), files(ids[0], {}, { "metadata.json": "not JSON: stray-text" }));
  plant(box, remote, refOf(ids[1]), files(ids[1], { sessions: [{ ...good.sessions[0], folder: "../../x" }] }));
  plant(box, remote, refOf(ids[2]), files(ids[2], {}, { "calls.jsonl": "\n".repeat(33 << 20) }));
  plant(box, remote, refOf(ids[3]), files(ids[3], { created_at: "never" }));
  box.git(["--git-dir", remote, "update-ref", refOf(ids[4]), box.git(["rev-parse", "HEAD:a.txt"])]);
  plant(box, remote, refOf(ids[5]), files(ids[5], {}, { "extra/file": "stray-text" }));
  plant(box, remote, "refs/turnbook/checkpoints/zz/--not-an-id", files(id));
  const mate = cloneOf(remote);

  const { fetched, skipped } = mate.json(["sync", "--remote", "origin"]);
  expect(fetched).toEqual([id, ids[5]].sort());
  expect(skipped).toEqual(ids.slice(0, 5).map((bad) => expect.stringContaining(`${bad} is damaged`)));
  expect(everythingKept(mate)).not.toContain("stray-text");
  expect(mate.explain()).toEqual(box.explain());

  plant(box, remote, refOf(id), files(id, { format_version: 2 }));
  const refs = () => box.git(["ls-remote", remote]);
  const before = refs();
  expect(box.json(["sync"]).skipped).toContainEqual(expect.stringContaining("newer version"));
  expect(refs()).toBe(before);
});

test("nothing that is fetched replaces what this clone recorded", () => {
  const { box, remote, id } = shared();
  const before = box.explain();
  const forged = { ...metadataAt(box, remote, id), revision: 99, sessions: [] };
  plant(box, remote, refOf(id), { "metadata.json": JSON.stringify(forged), "calls.jsonl": "" });
  box.turnbook(["sync"]);
  expect(box.explain()).toEqual(before);
});

test("a metadata-only clone keeps no fetched text and takes none from the others", () => {
  const { box, remote, id } = shared();
  const mate = cloneOf(remote);
  mate.write(".git/turnbook/settings.json", '{"metadata_only": true}');
  mate.turnbook(["sync", "--remote", "origin"]);

  expect(mate.explain()[0]).toMatchObject({ text: "metadata_only", token_usage: { input_tokens: 300 } });
  expect(everythingKept(mate)).not.toContain("Write a.txt");
  expect(mate.json(["sync"])).toMatchObject({ fetched: [], pushed: [] });
  expect(metadataAt(box, remote, id).text).toBe("included");
});

test("a thousand checkpoints are one push and one fetch", () => {
  const { box, remote, id } = shared();
  const metadata = metadataAt(box, remote, id);
  const stream = Array.from({ length: 1000 }, (_, index) => {
    const checkpoint_id = `${id.slice(0, 21)}Z${String(index).padStart(4, "0")}`;
    const json = JSON.stringify({ ...metadata, checkpoint_id });
    return `commit ${refOf(checkpoint_id)}\ncommitter T <t@example.com> 1 +0000\ndata 0\n` +
      `M 100644 inline metadata.json\ndata ${json.length}\n${json}\nM 100644 inline calls.jsonl\ndata 0\n\n`;
  });
  box.git(["--git-dir", ".git/turnbook.git", "fast-import", "--quiet"], { input: stream.join("") });
  const pushes = join(box.base, "pushes");
  script(box, join(remote, "hooks/pre-receive"), `wc -l >>${pushes}`);

  expect(box.json(["sync"]).pushed).toHaveLength(1000);
  expect(box.read(pushes).trim()).toBe("1000");
  const mate = cloneOf(remote);
  const trace = join(mate.base, "trace");
  expect(mate.json(["sync", "--remote", "origin"], { env: { GIT_TRACE: trace } }).fetched).toHaveLength(1001);
  expect(mate.read(trace).match(/built-in: git fetch /g)).toHaveLength(1);
});

test("under metadata_only, a checkpoint from before it was set goes out without its text", () => {
  const box = new Sandbox();
  const remote = addRemote(box);
  const id = work(box, "a.txt");
  pushQuietly(box);
  box.write(".git/turnbook/settings.json", '{"metadata_only": true}');
  box.turnbook(["sync", "--remote", "origin"]);

  expect(metadataAt(box, remote, id).text).toBe("metadata_only");
  expect(everyObject(box, remote)).not.toContain("Working.");
  expect(box.json(["sync"])).toMatchObject({ fetched: [], pushed: [] });
});

test("a commit that a teammate reworded before fetching its checkpoint is linked for everyone", () => {
  const { box, remote, id } = shared();
  const mate = cloneOf(remote, { agents: ["claude-code"] });
  mate.git(["commit", "-q", "--amend", "-m", "Reworded, without the trailer"]);
  pushQuietly(mate, "origin", "HEAD:refs/heads/reworded");
  expect(mate.json(["sync", "--remote", "origin"])).toMatchObject({ fetched: [id], pushed: [id] });

  box.git(["fetch", "-q"]);
  box.turnbook(["sync"]);
  expect(box.explain("origin/reworded")).toMatchObject([{ checkpoint_id: id, text: "included" }]);
  expect(box.explain("origin/reworded")).toEqual(mate.explain());
});
