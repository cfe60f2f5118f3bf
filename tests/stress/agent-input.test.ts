/** Every agent's hook parser and transcript reader, fed spoiled copies of valid input. STRESS_SEED picks the spoiling. */
import { afterAll, describe, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { AGENT_NAMES, AGENTS } from "../../adapters/agents/list.ts";
import { Failure } from "../../adapters/failure.ts";
import { parseJson } from "../../adapters/json-text.ts";
import { capturesOf, playCapture, playToPlugin } from "../support/captures.ts";
import { CANARY, spoiled } from "../support/mutations.ts";
import { seeded } from "../support/random.ts";
import { Sandbox } from "../support/sandbox.ts";

const SEED = Number(process.env.STRESS_SEED ?? 1);
const ROUNDS = Number(process.env.STRESS_ROUNDS ?? 400);

/** Agents that have no recording act out a scenario instead. */
const SCENARIOS = { "antigravity": "nested-subagents", "cursor": "subagents-are-tasks", "factory-droid": "workers" };

const environment = { ...process.env };
afterAll(() => Object.assign(process.env, environment));

/** Plays a session with a subagent, and gives the hooks and transcripts that the store then knows of. */
function samplesOf(name) {
  const sandbox = new Sandbox({ agents: [name] });
  let { base } = sandbox;
  if (name in SCENARIOS) {
    const script = join(import.meta.dirname, "../../fixtures/scenarios", name, `${SCENARIOS[name]}.yaml`);
    base = sandbox.json(["replay", "--keep", script], { env: { TMPDIR: base } }).scripts[0].scratch;
  } else {
    const [, text] = capturesOf(name).find(([capture]) => /^c-subagent(-foreground|-sync)?$/.test(capture)) ??
      capturesOf(name).find(([capture]) => capture.includes("subagent"));
    if (name === "opencode") playToPlugin(sandbox, text);
    else playCapture(sandbox, name, text);
  }
  // The adapters run in this process, and must not look into the real HOME.
  for (const variable of Object.keys(process.env)) {
    if (/^XDG_|_HOME$|_CONFIG_DIR$/.test(variable)) delete process.env[variable];
  }
  process.env.HOME = join(base, "home");
  const store = new DatabaseSync(join(base, "repo/.git/turnbook/ledger.db"));
  const hooks = store.prepare("SELECT data FROM journal WHERE kind = 'hook'").all().map(({ data }) => JSON.parse(data));
  const threads = store.prepare("SELECT id, path AS transcript FROM sessions JOIN transcripts ON session = ref").all();
  store.close();
  return { hooks, threads };
}

/** Everything that reads a transcript. Gives the kept lines and the keys of the calls. */
function readAll(agent, history, thread) {
  const facts = [];
  const cursor = agent.read(thread, null, (fact) => facts.push(fact));
  agent.read(thread, null, () => {}, { callsOnly: true });
  agent.origin?.(thread);
  agent.subagents?.(thread, cursor);
  JSON.stringify(cursor);
  history.messages(facts.flatMap(({ kind, text }) => kind === "line" ? [JSON.parse(text)] : []));
  for (const { kind, message, call } of facts) {
    if (kind === "fault") expect(message).not.toContain(CANARY);
    if (kind !== "call") continue;
    expect(Object.values(call.tokens ?? {}).filter((count) => !Number.isSafeInteger(count) || count < 0)).toEqual([]);
    expect(new Date(call.at ?? 0).getTime()).not.toBeNaN();
  }
  return facts.flatMap(({ kind, call, text }) => kind === "call" ? [call.key] : kind === "line" ? [text] : []);
}

describe.each(AGENT_NAMES)("%s", (name) => {
  test("a spoiled hook is read, or refused without a word of its content", async () => {
    const { hooks } = samplesOf(name);
    const { agent } = await AGENTS[name].agent();
    const random = seeded(SEED);
    let refused = 0;
    for (let round = 0; round < ROUNDS * 3; round++) {
      const { event, payload } = random.pick(hooks);
      const text = spoiled(payload, random);
      try {
        // An observation must survive being spooled.
        JSON.stringify(agent.observe(event, parseJson(text)));
      } catch (error) {
        if (!(error instanceof Failure)) throw new Error(`${event} ${text.slice(0, 600)}`, { cause: error });
        expect(error.message).not.toContain(CANARY);
        refused++;
      }
    }
    expect(refused).toBeGreaterThan(0);
  });

  test("a spoiled transcript entry stops no reader, and the entries around it count", async () => {
    const { threads } = samplesOf(name);
    const [{ agent }, { history }] = await Promise.all([AGENTS[name].agent(), AGENTS[name].history()]);
    const random = seeded(SEED);
    const cases = threads.map((thread) => ({ thread, before: readAll(agent, history, thread) }))
      .filter(({ before }) => before.length > 0);
    expect(cases.length).toBeGreaterThan(0);
    for (let round = 0; round < ROUNDS; round++) {
      const { thread, before } = random.pick(cases);
      const { text, undo } = (name === "opencode" ? spoilRow : spoilLine)(thread, random);
      try {
        expect(readAll(agent, history, thread)).toEqual(expect.arrayContaining(before));
      } catch (error) {
        throw new Error(`with ${text.slice(0, 600)}`, { cause: error });
      }
      undo();
    }
  });
});

/** Puts a spoiled copy of a line after it. */
function spoilLine({ transcript }, random) {
  const original = readFileSync(transcript, "utf8");
  const lines = original.trimEnd().split("\n");
  const place = random.below(lines.length);
  const text = spoiled(JSON.parse(lines[place]), random);
  writeFileSync(transcript, `${lines.toSpliced(place + 1, 0, text).join("\n")}\n`);
  return { text, undo: () => writeFileSync(transcript, original) };
}

/** Adds a copy of a message to OpenCode's database, with itself or one of its parts spoiled. */
function spoilRow({ id }, random) {
  const database = new DatabaseSync(join(process.env.HOME, ".local/share/opencode/opencode.db"));
  database.exec("PRAGMA synchronous = OFF");
  const message = random.pick(database.prepare("SELECT * FROM message WHERE session_id = ?").all(id));
  const parts = database.prepare("SELECT * FROM part WHERE message_id = ?").all(message.id);
  const victim = random.pick([message, ...parts]);
  const text = victim.data = spoiled(JSON.parse(victim.data), random);
  const copy = `${message.id}_copy`;
  database.prepare("INSERT INTO message VALUES (?, ?, ?, ?, ?)").run(...Object.values({ ...message, id: copy }));
  for (const part of parts) {
    database.prepare("INSERT INTO part VALUES (?, ?, ?, ?, ?, ?)")
      .run(...Object.values({ ...part, id: `${part.id}_copy`, message_id: copy }));
  }
  const undo = () => {
    database.exec("DELETE FROM message WHERE id GLOB '*_copy'; DELETE FROM part WHERE id GLOB '*_copy'");
    database.close();
  };
  return { text, undo };
}
