import { expect, test } from "bun:test";
import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { ClaudeSession } from "../support/claude-session.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";
import { addRemote, cloneOf, everythingKept, metadataAt, pushQuietly, refOf } from "../support/team.ts";

const IN_100_DAYS = { env: { TURNBOOK_CLOCK_OFFSET_MS: String(100 * 86_400_000) } };

/** A turn that has `word` in its prompt, its answer and its subagent, and that commits. It is left open. */
function commitInTurn(session, word) {
  session.prompt(`Prompt ${word}`).call(100, 10, { text: `Answer ${word}` });
  session.spawn(`Task ${word}`).call(50, 5, { text: `Report ${word}` }).write(`${word.length}.txt`, "text\n").stop();
  session.shell("git add -A && git commit -qm Work");
  return session.sandbox.explain()[0].checkpoint_id;
}

function team() {
  const box = new Sandbox();
  const remote = addRemote(box);
  const session = new ClaudeSession(box);
  const id = commitInTurn(session, "regrettable");
  pushQuietly(box);
  box.turnbook(["sync", "--remote", "origin"]);
  const mate = cloneOf(remote);
  mate.turnbook(["sync", "--remote", "origin"]);
  return { box, remote, session, id, mate };
}

test("prune does nothing without a clear selection", () => {
  const box = new Sandbox();
  const usages = [[], ["--checkpoints"], ["--remote"], ["HEAD", "--older-than", "1d"], ["--older-than", "3"]];
  for (const args of usages) expect(box.run(BINARY, ["prune", ...args]).status).toBe(2);
  expect(box.run(BINARY, ["prune", "HEAD"]).stderr).toContain("HEAD has no checkpoint");
  expect(box.run(BINARY, ["prune", "HEAD", "--remote"]).stderr).toContain("no remote is chosen");
});

test("a pruned checkpoint's text is in no object and no file, and its figures and its neighbours stay", () => {
  const box = new Sandbox();
  const session = new ClaudeSession(box);
  const id = commitInTurn(session, "regrettable");
  session.stop();
  commitInTurn(session, "harmless");
  session.stop().turn("Still pending", "pending.txt");
  const [before, total] = [box.explain(id)[0], session.report().total_token_usage];

  expect(box.json(["prune", id, "--dry-run"])).toMatchObject({ dry_run: true, checkpoints: [id] });
  expect(box.explain(id)[0]).toEqual(before);
  box.turnbook(["prune", "HEAD~"]);

  expect(everythingKept(box)).not.toContain("regrettable");
  expect(box.explain(id)[0]).toMatchObject({ text: "pruned", token_usage: before.token_usage });
  expect(session.report().total_token_usage).toEqual(total);
  expect(box.explain()[0].sessions[0].prompts).toEqual(["Prompt harmless"]);
  box.commit("The rest");
  expect(box.explain()[0].sessions[0].prompts).toEqual(["Still pending"]);
  expect(everythingKept(box)).not.toContain("regrettable");
  box.archive(["fsck", "--strict"]);
});

test("prune names the other checkpoints of a turn, which repeat its prompt", () => {
  const box = new Sandbox();
  const session = new ClaudeSession(box);
  const first = commitInTurn(session, "regrettable");
  session.call(1, 1).write("more.txt", "more\n").shell("git add -A && git commit -qm More").stop();
  expect(box.json(["prune", first]).same_prompts_in).toEqual([box.explain()[0].checkpoint_id]);
});

test("text pruned only here is not fetched again, and stays on the remote", () => {
  const { box, remote, session, id, mate } = team();
  mate.turnbook(["prune", id]);
  session.call(200, 20).stop();
  box.turnbook(["sync"]);
  mate.turnbook(["sync"]);

  expect(everythingKept(mate)).not.toContain("regrettable");
  expect(mate.explain()[0]).toMatchObject({ text: "pruned", token_usage: { input_tokens: 350 } });
  expect(metadataAt(box, remote, id).text).toBe("included");

  mate.turnbook(["prune", id, "--remote"]);
  expect(metadataAt(box, remote, id).text).toBe("pruned");
});

test("text pruned on the remote is not brought back by a stale copy or by the author's grown one", () => {
  const { box, remote, session, id, mate } = team();
  const stale = cloneOf(remote);
  stale.turnbook(["sync", "--remote", "origin"]);
  mate.turnbook(["prune", id, "--remote"]);
  session.call(200, 20, { text: "More that is regrettable" }).stop();
  for (const clone of [stale, box, stale, mate]) clone.turnbook(["sync"]);

  expect(metadataAt(box, remote, id)).toMatchObject({ text: "pruned", token_usage: { input_tokens: 350 } });
  expect(box.run("git", ["--git-dir", remote, "grep", "regrettable", refOf(id)]).status).toBe(1);
  for (const clone of [box, mate, stale]) {
    expect(everythingKept(clone)).not.toContain("regrettable");
    expect(clone.explain()).toEqual(box.explain());
  }
});

test("a prune that cannot reach the remote is finished by the next sync", () => {
  const { box, remote, id } = team();
  renameSync(remote, `${remote}.away`);
  expect(box.run(BINARY, ["prune", id, "--remote"]).stderr).toContain("pruned here, but cannot reach origin");
  renameSync(`${remote}.away`, remote);
  box.turnbook(["sync"]);
  expect(metadataAt(box, remote, id).text).toBe("pruned");
});

test("old sessions go, except those that are open or have pending work, and their checkpoints stay", () => {
  const box = new Sandbox();
  const [done, reader, pending, open] = Array.from({ length: 4 }, () => new ClaudeSession(box));
  const id = commitInTurn(done, "committed");
  done.stop();
  reader.prompt("Only asked").call(10, 1).stop();
  pending.turn("Not committed", "pending.txt");
  open.prompt("Thinking").call(10, 1).stop();
  for (const session of [done, reader, pending]) session.hook("SessionEnd");
  const before = box.explain();

  expect(box.json(["prune", "--older-than", "90d"]).sessions).toEqual([]);
  const expected = { sessions: [done.id, reader.id], kept_sessions: [pending.id], checkpoints: [] };
  expect(box.json(["prune", "--older-than", "90d", "--dry-run"], IN_100_DAYS)).toMatchObject(expected);
  expect(box.sessions()).toHaveLength(4);
  expect(box.json(["prune", "--older-than", "90d"], IN_100_DAYS)).toMatchObject(expected);

  expect(box.sessions().map(({ session_id }) => session_id).sort()).toEqual([pending.id, open.id].sort());
  expect(readdirSync(join(box.home, ".turnbook/homes/claude-code")).sort()).toEqual([pending.id, open.id].sort());
  expect(everythingKept(box)).not.toContain("Only asked");
  expect(box.explain()).toEqual(before);

  expect(box.json(["prune", "--older-than", "90d", "--checkpoints"], IN_100_DAYS).checkpoints).toEqual([id]);
  expect(everythingKept(box)).not.toContain("Prompt committed");
  box.commit("The pending work");
  expect(box.explain()[0].sessions[0]).toMatchObject({
    prompts: ["Not committed"],
    token_usage: { input_tokens: 300 },
  });
});

test("a pruned session that goes on counts and stores only what is new", () => {
  const box = new Sandbox();
  const session = new ClaudeSession(box);
  const id = commitInTurn(session, "regrettable");
  session.stop().hook("SessionEnd");
  box.turnbook(["prune", "--older-than", "90d", "--checkpoints"], IN_100_DAYS);

  session.turn("Go on", "next.txt");
  box.commit("Next");
  expect(session.report()).toMatchObject({ turn_count: 1, tasks: [], total_token_usage: { input_tokens: 300 } });
  expect(box.explain()[0].sessions[0]).toMatchObject({ prompts: ["Go on"], previous_checkpoint: id });
  expect(everythingKept(box)).not.toContain("regrettable");
});

test("a commit that Entire recorded too loses the text of Turnbook's checkpoint", () => {
  const box = new Sandbox();
  new ClaudeSession(box).turn("Both tools", "a.txt");
  box.commit("Work\n\nEntire-Checkpoint: a1b2c3d4e5f6");
  const [{ checkpoint_id }] = box.explain();
  expect(box.json(["prune", "HEAD"]).checkpoints).toEqual([checkpoint_id]);
});
