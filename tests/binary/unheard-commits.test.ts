import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { GeminiSession } from "../support/gemini-session.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";
import { addRemote, backgroundSyncs, checkpointsAt } from "../support/team.ts";

const COMMIT = "git add -A && git commit -qm Work";

describe.each([["on", true], ["off", false]])("commits that run no git hook, with reflogs %s", (_, reflogs) => {
  function start(options) {
    const sandbox = new Sandbox({ agents: ["gemini-cli"], ...options });
    sandbox.write(".git/info/exclude", ".gemini\n");
    if (!reflogs) {
      sandbox.git(["config", "core.logAllRefUpdates", "false"]);
      rmSync(join(sandbox.repo, ".git/logs"), { recursive: true, force: true });
    }
    return { sandbox, session: new GeminiSession(sandbox).prompt("Do the work") };
  }
  const linking = (session, files_touched) => [{ files_touched, sessions: [{ session_id: session.id }] }];

  test("each of several in one command gets its own files, and every call is claimed once", () => {
    const { sandbox, session } = start();
    session.write("a.txt", "a\n").write("b.txt", "b\n");
    session.shell(`git add a.txt && git commit -qm A && echo c > c.txt && ${COMMIT} && echo d > d.txt && ${COMMIT}`)
      .stop();

    const found = ["HEAD~2", "HEAD~1", "HEAD"].map((revision) => sandbox.explain(revision));
    expect(found).toMatchObject([["a.txt"], ["b.txt", "c.txt"], ["d.txt"]].map((files) => linking(session, files)));
    expect(found.map(([{ token_usage }]) => token_usage?.api_call_count ?? 0)).toEqual([3, 0, 1]);
    expect(sandbox.explain("HEAD~3")).toEqual([]);
    expect(sandbox.git(["log", "--format=%B"])).not.toContain("Turnbook-Checkpoint");
    expect(sandbox.faults()).toEqual([]);
  });

  test("the first commit of an unborn branch is linked", () => {
    const { sandbox, session } = start({ unborn: true });
    session.shell("true").shell(`echo a > a.txt && ${COMMIT}`).stop();
    expect(sandbox.explain()).toMatchObject(linking(session, ["a.txt"]));
    expect(sandbox.faults()).toEqual([]);
  });

  test("a script that commits the person's change links the session that ran it", () => {
    const { sandbox, session } = start();
    sandbox.write("save.sh", COMMIT);
    session.shell("sh save.sh").stop();
    expect(sandbox.explain()).toMatchObject(linking(session, []));
  });

  test("an amended commit keeps its checkpoint", () => {
    const { sandbox, session } = start();
    session.write("a.txt", "a\n").shell(COMMIT);
    const [{ checkpoint_id }] = sandbox.explain();
    session.write("b.txt", "b\n").shell("git add -A && git commit -q --amend -m Both").stop();
    const checkpoints = sandbox.explain();
    expect(checkpoints.map((it) => it.checkpoint_id)).toContain(checkpoint_id);
    expect(checkpoints.flatMap((it) => it.files_touched).sort()).toEqual(["a.txt", "b.txt"]);
  });

  test("the person's commit during a command, and before it, is not the session's", () => {
    const { sandbox, session } = start();
    session.run("git commit -q --allow-empty -m Before");
    // This test starts the person's commit, so another process must stand for the agent.
    const { child: agent } = sandbox.start("sleep", ["60"]);
    sandbox.env.TURNBOOK_AGENT_PID = String(agent.pid);
    const asPerson = { env: { TURNBOOK_AGENT_PID: "" } };
    session.use("run_shell_command", { command: "git status" }, () => sandbox.commit("During", asPerson)).stop();
    agent.kill();
    expect([sandbox.explain(), sandbox.explain("HEAD~1")]).toEqual([[], []]);
  });

  test("a command that is interrupted after its commit is linked when the turn is over", () => {
    const { sandbox, session } = start();
    session.write("a.txt", "a\n").ask(["run_shell_command", { command: COMMIT }]);
    session.before("run_shell_command", { command: COMMIT });
    session.run(COMMIT);
    session.hook("SessionEnd");
    expect(sandbox.explain()).toMatchObject(linking(session, ["a.txt"]));
  });

  test("a commit in another worktree is linked when the command names or adds it, and not otherwise", () => {
    const { sandbox, session } = start();
    for (const name of ["ours", "theirs"]) sandbox.git(["worktree", "add", "-q", `../${name}`]);
    session.write("../ours/a.txt", "a\n").shell(`cd ../ours && ${COMMIT}`);
    session.shell(`git worktree add -q ../fresh && cd ../fresh && echo b > b.txt && ${COMMIT}`);
    session.use("run_shell_command", { command: "git status" }, () => {
      session.run("git -C ../theirs commit -q --allow-empty -m Theirs");
    }).stop();
    expect(sandbox.explain("ours")).toMatchObject(linking(session, ["a.txt"]));
    expect(sandbox.explain("fresh")).toMatchObject([{ sessions: [{ session_id: session.id }] }]);
    expect(sandbox.explain("theirs")).toEqual([]);
  });

  test("a cherry-picked commit claims nothing", () => {
    const { sandbox, session } = start();
    session.run(
      `git checkout -qb side && echo s > s.txt && ${COMMIT} --date=2020-01-01T00:00:00 && git checkout -q main`,
    );
    session.shell("git commit -q --allow-empty -m First").shell("git cherry-pick side").stop();
    expect(sandbox.explain()).toEqual([]);
  });
});

test("a commit keeps its checkpoint when the command that made it also rebases it", () => {
  const sandbox = new Sandbox({ agents: ["gemini-cli"] });
  sandbox.git(["branch", "topic"]);
  sandbox.write("main.txt", "main\n");
  sandbox.commit("Move on");
  sandbox.git(["checkout", "-q", "topic"]);
  new GeminiSession(sandbox).prompt("Do the work").write("a.txt", "a\n").shell(`${COMMIT} && git rebase -q main`)
    .stop();
  expect(sandbox.explain()).toMatchObject([{ files_touched: ["a.txt"], token_usage: { api_call_count: 3 } }]);
});

test.each([
  ["an amend", "git add -A && git commit -q --amend -m Both"],
  ["a recommit", `git reset -q HEAD~ && ${COMMIT}`],
])("a report in the same command as %s shows the new work beside the old", (_, command) => {
  const sandbox = new Sandbox({ agents: ["gemini-cli"] });
  const session = new GeminiSession(sandbox).prompt("Do the work").write("a.txt", "a\n").shell(COMMIT);
  session.write("b.txt", "b\n").shell(`${command} && '${BINARY}' explain --json >../report.json`).stop();
  for (const checkpoints of [JSON.parse(sandbox.read("../report.json")).checkpoints, sandbox.explain()]) {
    expect(checkpoints.map((it) => it.files_touched)).toEqual([["a.txt"], ["b.txt"]]);
  }
});

test("a push that runs no git hook is followed by a sync, once a remote is chosen", async () => {
  const sandbox = new Sandbox({ agents: ["gemini-cli"] });
  const remote = addRemote(sandbox);
  const session = new GeminiSession(sandbox).prompt("Do the work");
  const pushed = async (file) => {
    session.write(file, `${file}\n`).shell(`${COMMIT} && git push -q origin HEAD`);
    await backgroundSyncs(sandbox);
    return checkpointsAt(sandbox, remote);
  };
  expect(await pushed("a.txt")).toEqual([]);
  sandbox.turnbook(["sync", "--remote", "origin"]);
  expect(await pushed("b.txt")).toHaveLength(2);
  expect(sandbox.faults()).toEqual([]);
});

test("a commit whose message speaks of a squash is still new work", () => {
  const sandbox = new Sandbox({ agents: ["gemini-cli"] });
  new GeminiSession(sandbox).prompt("Do the work")
    .shell('echo a >a.txt && git add a.txt && git commit -qm "Explain merge --squash"').stop();
  expect(sandbox.explain()).toMatchObject([{ files_touched: ["a.txt"] }]);
});
