import { expect, test } from "bun:test";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { whileLocked } from "../support/locked-store.ts";
import { Sandbox } from "../support/sandbox.ts";

const transcripts = ({ home, repo }) =>
  join(home, ".cursor/projects", repo.slice(1).replace(/[^a-z\d]/gi, "-"), "agent-transcripts");

/** A user-level hook: it starts outside the repository, and names no transcript. */
function hook(sandbox, event, fields) {
  const common = { conversation_id: "c1", generation_id: "g1", workspace_roots: [sandbox.repo], transcript_path: null };
  return sandbox.hook(
    "cursor",
    event,
    { ...common, user_email: "person@example.com", ...fields },
    { cwd: sandbox.home },
  );
}

test("a stop that meets a locked store counts its tokens once, in its own turn's checkpoint", () => {
  const sandbox = new Sandbox({ agents: ["cursor"] });
  const stop = () => hook(sandbox, "stop", { input_tokens: 200, output_tokens: 50 });
  hook(sandbox, "beforeSubmitPrompt", { prompt: "Add a" });
  sandbox.commit("Add a", { env: { CURSOR_CONVERSATION_ID: "c1" } });
  whileLocked(sandbox, () => [stop(), stop()]);
  hook(sandbox, "beforeSubmitPrompt", { generation_id: "g2", prompt: "More" });
  const token_usage = { input_tokens: 200, output_tokens: 50 };
  expect(sandbox.sessions()).toMatchObject([{ state: "active", turn_count: 2, token_usage }]);
  expect(sandbox.explain()).toMatchObject([{ token_usage }]);
});

test.each(["c1.jsonl", "c1/c1.jsonl"])(
  "a transcript that no hook names is found at %s, and reads as a conversation",
  (name) => {
    const sandbox = new Sandbox({ agents: ["cursor"] });
    hook(sandbox, "beforeSubmitPrompt", { prompt: "Greet" });
    const said = (role, text) => ({ role, message: { content: [{ type: "text", text }] } });
    const again = said("assistant", "Hello there");
    sandbox.append(join(transcripts(sandbox), name), said("user", "<user_query>\nGreet\n</user_query>"), again, again);
    sandbox.commit("Greet", { env: { CURSOR_CONVERSATION_ID: "c1" } });
    const shown = sandbox.turnbook(["explain", "--transcript"]);
    expect(shown.match(/Hello there/g)).toHaveLength(2);
    expect(shown).not.toContain("user_query");
    expect(sandbox.run("grep", ["-r", "person@example.com", ".git/turnbook"]).status).toBe(1);
  },
);

test("hooks join the user's own as flat entries, and disable gives the file back", () => {
  const sandbox = new Sandbox({ agents: [], unborn: true });
  const own = '{ "version": 1, "hooks": { "stop": [{ "command": "./mine" }] } }\n';
  sandbox.write(".cursor/hooks.json", own);
  sandbox.turnbook(["enable", "--agent", "cursor"]);
  expect(JSON.parse(sandbox.read(".cursor/hooks.json")).hooks.stop).toEqual([
    { command: "./mine" },
    { command: expect.stringContaining("hook cursor stop"), timeout: 30 },
  ]);
  sandbox.turnbook(["disable"]);
  expect(sandbox.read(".cursor/hooks.json")).toBe(own);
});

test("a new user-level file has its version and goes with disable, and doctor asks for trust until Cursor has run here", () => {
  const sandbox = new Sandbox({ agents: [], unborn: true });
  const file = join(sandbox.home, ".cursor/hooks.json");
  sandbox.turnbook(["enable", "--agent", "cursor", "--user"]);
  expect(JSON.parse(sandbox.read(file)).version).toBe(1);
  expect(sandbox.turnbook(["doctor"])).toContain("trusted");
  mkdirSync(transcripts(sandbox), { recursive: true });
  expect(sandbox.turnbook(["doctor"])).not.toContain("trusted");
  sandbox.turnbook(["disable", "--user"]);
  expect(existsSync(file)).toBe(false);
});
