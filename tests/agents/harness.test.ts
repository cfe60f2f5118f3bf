import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeAtomically } from "../../adapters/text-file.ts";
import { ALL_CLIS } from "./harness/all-clis.ts";
import { marker } from "./harness/script.ts";
import { scriptedAgent } from "./harness/scripted-agent.ts";

let root, place;

function git(...args) {
  const env = { PATH: process.env.PATH, HOME: place.home };
  return execFileSync("git", args, { cwd: place.cwd, env, encoding: "utf8" });
}

beforeEach(() => {
  root = realpathSync(mkdtempSync(join(tmpdir(), "turnbook-harness-")));
  place = { cwd: join(root, "repo"), home: join(root, "home") };
  for (const folder of Object.values(place)) mkdirSync(folder);
  git("init", "-q", "-b", "main");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  git("commit", "-q", "--allow-empty", "-m", "Start");
});

afterEach(() => rmSync(root, { recursive: true, force: true }));

const REASON = "No more subagents today";
const printing = (reply) => `cat >/dev/null; echo '${JSON.stringify(reply)}'`;
const hookFile = (event, matcher, reply) =>
  JSON.stringify({ hooks: { [event]: [{ matcher, hooks: [{ type: "command", command: printing(reply) }] }] } });
const denial = { permissionDecision: "deny", permissionDecisionReason: REASON };
const nestedDenial = { hookSpecificOutput: { hookEventName: "PreToolUse", ...denial } };

/** For each agent, a file in the repository that refuses every delegation. */
const REFUSING_HOOK = {
  "claude-code": [".claude/settings.json", hookFile("PreToolUse", "Agent", nestedDenial)],
  "codex": [".codex/hooks.json", hookFile("PreToolUse", "spawn_agent$", nestedDenial)],
  "copilot-cli": [
    ".github/hooks/refuse.json",
    JSON.stringify({
      version: 1,
      hooks: { preToolUse: [{ type: "command", matcher: "task", bash: printing(denial) }] },
    }),
  ],
  "gemini-cli": [".gemini/settings.json", hookFile("BeforeTool", "invoke_agent", { decision: "deny", reason: REASON })],
  "opencode": [
    ".opencode/plugins/refuse.js",
    `export const Refuse = async () => ({ "tool.execute.before": async () => { throw new Error("${REASON}"); } });`,
  ],
};

const stepsOf = (ledger, script) => ledger.callsOf(script).flatMap(({ step }) => step ?? []);

for (const cli of ALL_CLIS) {
  describe(cli.name, () => {
    test("a subagent writes a file and commits it, and the ledger has each call", async () => {
      const { run, ledger } = scriptedAgent(cli, place, {
        main: [{ delegate: "writer", description: "Write the notes" }, { shell: "git log -1 --format=%s" }],
        writer: [
          [{ say: "Writing." }, { write: "notes.txt", content: "one\ntwo\n" }],
          { shell: "git add notes.txt && git commit -qm 'Add the notes'" },
          { say: "Committed." },
        ],
      });
      await run(`Get the notes written ${marker("main")}`);

      expect(git("show", "HEAD:notes.txt")).toBe("one\ntwo\n");
      expect(stepsOf(ledger, "main")).toEqual([0, 1, 2]);
      expect(stepsOf(ledger, "writer")).toEqual([0, 1, 2]);
      expect(ledger.resultsOf("main")[1]).toContain("Add the notes");
      expect(new Set(ledger.calls.map(({ tokens }) => tokens.input)).size).toBe(ledger.calls.length);
    });

    test("two subagents share a script, and after a resume the model sees why a hook refused a third", async () => {
      const { run, ledger } = scriptedAgent(cli, place, {
        pair: [[{ delegate: "child", description: "First" }, { delegate: "child", description: "Second" }]],
        more: [{ delegate: "child", description: "Third" }],
        child: [{ shell: "echo working" }],
      });
      const { sessionId } = await run(marker("pair"));
      expect(stepsOf(ledger, "child").sort()).toEqual([0, 0, 1, 1]);

      const [path, content] = REFUSING_HOOK[cli.name];
      writeAtomically(join(place.cwd, path), content);
      expect(await run(marker("more"), { resume: sessionId })).toMatchObject({ sessionId });
      expect(ledger.resultsOf("more")).toEqual([expect.stringContaining(REASON)]);
      expect(stepsOf(ledger, "more")).toEqual([0, 1]);
      expect(ledger.callsOf("child")).toHaveLength(4);
    });

    if (["gemini-cli", "opencode"].includes(cli.name)) return;

    test("a parent goes on while its background subagent is held back", async () => {
      const parentWentOn = Promise.withResolvers();
      const childEnded = Promise.withResolvers();
      const { run, ledger } = scriptedAgent(cli, place, {
        main: [
          { delegate: "slow", description: "Take a while", background: true },
          [{ until: () => parentWentOn.resolve() }, { shell: "echo meanwhile" }],
          [{ until: () => childEnded.promise }, { say: "Finished." }],
        ],
        slow: [
          [{ until: () => parentWentOn.promise }, { shell: "echo late" }, { tokens: { input: 40, output: 2 } }],
          [{ until: () => childEnded.resolve() }, { say: "Finished." }, { tokens: { cacheRead: 9, output: 1 } }],
        ],
      });
      await run(marker("main"));

      expect(ledger.resultsOf("slow")).toEqual([expect.stringContaining("late")]);
      expect(ledger.usage("slow")).toEqual({
        input_tokens: 40,
        cache_read_tokens: 9,
        cache_creation_tokens: 0,
        output_tokens: 3,
        api_call_count: 2,
      });
    });
  });
}
