/** Plays each story twice, once with faults, and compares what its commits are linked to. STRESS_STORIES sets how many. */
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { renameSync } from "node:fs";
import { ClaudeSession } from "../support/claude-session.ts";
import { loseLastHook } from "../support/commit-faults.ts";
import { databaseOf } from "../support/ledger-checks.ts";
import { Sandbox } from "../support/sandbox.ts";

const RUNS = { seed: Number(process.env.STRESS_SEED ?? 1), numRuns: Number(process.env.STRESS_STORIES ?? 100) };
const STEPS = ["edit", "edit", "shell", "subagent", "commit", "commit without hooks", "interrupted commit"];

/** Turns of two sessions, each followed by something that the person does. */
function stories(faults) {
  const file = fc.constantFrom("a", "b");
  const fault = fc.constantFrom("none", ...faults);
  const turn = fc.record({
    who: fc.nat(1),
    fault,
    steps: fc.array(fc.record({ kind: fc.constantFrom(...STEPS), file, fault }), { maxLength: 3 }),
    stops: fc.constantFrom(true, true, false),
    after: fc.record({ kind: fc.constantFrom("nothing", "commit all", "commit one", "amend"), file, fault }),
  });
  return fc.array(turn, { minLength: 1, maxLength: 4 });
}

function actionsIn(sandbox) {
  const contents = { a: "", b: "" };
  let count = 0;
  const grown = (file) => contents[file] += `line number ${++count} of the story\n`;
  const commit = (options = "") => `git ${options} commit -q --allow-empty -m 'Commit ${++count}'`;
  const withoutHooks = () => `git add -A && ${commit("-c core.hooksPath=/dev/null")}`;
  const sh = (command) => sandbox.must("sh", ["-c", command]);
  return {
    "edit": (file, session) => session.write(file, grown(file)),
    // A file of its own, since only the time of its last change tells that a command wrote it.
    "shell": (_, session) => session.shell(`sleep 0.02; echo generated file ${++count} >made-${count}`),
    "subagent": (file, session) => session.spawn("Help").call(1000, 1).write(file, grown(file)).stop(),
    "commit": (_, session) => session.shell(`git add -A && ${commit()}`),
    "commit without hooks": (_, session) => session.shell(withoutHooks()),
    "interrupted commit": (_, session) => {
      const command = withoutHooks();
      session.hook("PreToolUse", { tool_name: "Bash", tool_input: { command }, tool_use_id: `toolu_${count}` });
      sh(command);
    },
    "nothing": () => {},
    "commit all": () => sh(`git add -A && ${commit()}`),
    "commit one": (file) => sh(`git add ${file}; ${commit()}`),
    "amend": () => sh(`git add -A && ${commit()} --amend`),
  };
}

function suffer(sandbox, fault, work) {
  const store = databaseOf(sandbox);
  const restore = fault === "lost hook" ? loseLastHook(sandbox) : null;
  if (fault === "no store") renameSync(store, `${store}.away`);
  work();
  if (fault === "no store") renameSync(`${store}.away`, store);
  if (fault === "report") sandbox.turnbook(["status"]);
  restore?.();
}

/** Each commit's checkpoints, as `describe` tells them. */
function play(story, hasFaults, describe) {
  const sandbox = new Sandbox();
  const sessions = ["first", "second"].map((id) => new ClaudeSession(sandbox, { id }));
  const actions = actionsIn(sandbox);
  const under = (fault, work) => suffer(sandbox, hasFaults ? fault : "none", work);
  story.forEach(({ who, fault, steps, stops, after }, number) => {
    const session = sessions[who];
    under(fault, () => session.prompt(`Prompt ${number}`).call(1, 1));
    for (const { kind, file, fault } of steps) {
      under(fault, () => actions[kind](file, session.call(10, 1)));
      if (kind === "interrupted commit") break;
    }
    under(after.fault, () => {
      if (stops) session.call(100, 1).stop();
      actions[after.kind](after.file);
    });
  });
  const commits = sandbox.git(["rev-list", "--reverse", "HEAD"]).split("\n");
  return commits.map((commit) => sandbox.explain(commit).map(describe).sort());
}

function expectSameLinks(stories, describe, examples = []) {
  const holds = (story) => void expect(play(story, true, describe)).toEqual(play(story, false, describe));
  return fc.assert(fc.property(stories, holds), { ...RUNS, examples });
}

const sessionsAndFiles = ({ sessions, files_touched }) =>
  `${sessions.map(({ session_id }) => session_id).sort()} ${files_touched}`;

test("reports and lost hooks change no commit's sessions, files or calls", () =>
  expectSameLinks(
    stories(["report", "lost hook"]),
    (checkpoint) => `${sessionsAndFiles(checkpoint)} ${checkpoint.token_usage?.input_tokens}`,
  ), 900_000);

const step = (kind, fault = "none") => ({ kind, file: "a", fault });
const turn = (who, steps, after, rest) => ({ who, fault: "none", steps, stops: true, after, ...rest });

/** Stories that few seeds come upon. */
const RARE = [
  [turn(0, [step("edit")], step("commit one", "lost hook")), turn(0, [], step("amend", "no store"))],
  [
    turn(1, [step("interrupted commit")], step("commit one", "no store"), { stops: false }),
    turn(0, [step("edit", "no store")], step("nothing"), { fault: "no store" }),
    turn(0, [], step("amend")),
  ],
  [
    turn(0, [step("shell", "report"), step("interrupted commit")], step("nothing"), { stops: false }),
    turn(1, [step("commit without hooks")], step("nothing")),
    turn(0, [], step("nothing")),
  ],
];

test("a store that is away for a while changes no commit's sessions or files", () => {
  const faults = ["no store", "no store", "report", "lost hook"];
  return expectSameLinks(stories(faults), sessionsAndFiles, RARE.map((story) => [story]));
}, 900_000);
