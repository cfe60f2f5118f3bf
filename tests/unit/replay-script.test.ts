import { afterAll, expect, test } from "bun:test";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { plan } from "../../adapters/replay/plan.ts";
import { loadScript } from "../../adapters/replay/script.ts";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "replay-script-")));
const root = join(folder, "scratch");
mkdirSync(join(root, "repo"), { recursive: true });
symlinkSync(folder, join(root, "repo/link"));
symlinkSync(join(folder, "missing"), join(root, "repo/dangling"));
afterAll(() => rmSync(folder, { recursive: true }));

const ACTOR = 'actors: { a: { agent: claude-code, transcript: "{home}/t", payload: { cwd: "{repo}", e: "{event}" } } }';

/** Plans a script without running any of it. */
function planned(text) {
  writeFileSync(join(folder, "s.yaml"), text);
  return [...plan(loadScript(join(folder, "s.yaml")), root, () => 0)];
}

const step = (text) => planned(`${ACTOR}\nsteps:\n  - ${text}\n`);

test.each([
  ["stepz: []", 's.yaml:1: unknown key "stepz"'],
  ["", "s.yaml:1: the script must be a mapping"],
  ["about: nothing", "s.yaml:1: the script has no steps"],
  ["steps:\n  - advance: 5\n", "s.yaml:2: advance must be a duration such as 500ms, 90s, 5m, 2h or 1d, got 5"],
  ["steps:\n  - write: a\n    contents: x\n", 's.yaml:3: unknown key "contents"; the keys here are write, content'],
  ["steps:\n  - rename: a\n", "s.yaml:2: to is missing"],
  ["steps:\n  - advance: 1s\n  - hock: Stop\n", 's.yaml:3: unknown step "hock"'],
  ["steps:\n  - hook: Stop\n", "s.yaml:2: this needs an actor"],
  [`${ACTOR}\nsteps:\n  - { hook: Stop, as: b }`, 's.yaml:3: unknown actor "b"; the actors are a'],
  ['steps:\n  - remove: "{rep}/a"\n', "s.yaml:2: unknown placeholder {rep}"],
  ["steps:\n  - remove: {repo}/a\n", "put quotes around text that holds a {placeholder}"],
  ["steps:\n  - remove: a\n    remove: b\n", "s.yaml:3: Map keys must be unique"],
  ["steps: [remove: a]\n---\nsteps: []", "s.yaml:2: a file holds one script"],
  ["steps:\n  - expect_sessions: { $size: 1 }", "s.yaml:2: unknown operator $size"],
  ['steps:\n  - git: commit -m "a', "s.yaml:2: a quote is not closed"],
  ["include: [gone.yaml]", "s.yaml:1: there is no"],
  ["define: { x: { steps: [advance: 1] } }\nsteps:\n  - x", /s\.yaml:3: advance must be .* \(in .*s\.yaml:1\)$/],
  ["define: { x: { steps: [] } }\nsteps:\n  - { x: 1, y: 2 }", 's.yaml:3: unknown key "y"'],
])("the bad script %j is refused with its line and cause", (text, message) => {
  expect(() => planned(text)).toThrow(message);
});

const doubling = (count, line) => Array.from({ length: count }, (_, n) => line(n + 1, n)).join("\n");

test.each([
  ["a large file", `# ${"x".repeat(17 << 20)}`, "larger than 16 MB"],
  ["deep nesting", `steps: ${"[".repeat(100_000)}`, "nested more than 64 deep"],
  ["an alias inside itself", "steps: &a [*a]", "nested more than 64 deep"],
  ["multiplying aliases", `a0: &a0 [x]\n${doubling(40, (n, m) => `a${n}: &a${n} [*a${m}, *a${m}]`)}`, "alias count"],
  [
    "multiplying merges",
    `a0: &a0 {x: 1}\n${doubling(40, (n, m) => `a${n}: &a${n} {<<: [*a${m}, *a${m}]}`)}`,
    "alias count",
  ],
  ["a step that uses itself", "define: { x: { steps: [x] } }\nsteps: [x]", "more than 32 deep"],
  ["multiplying repeats", "steps: [{ times: 9999, steps: [{ times: 9999, advance: 1s }] }]", "more than 100000 steps"],
  ["a doubling variable", `${ACTOR}\nsteps: [set: { x: ab }, { times: 99, set: { x: "{x}{x}" } }]`, "more than 64 MB"],
  ["too many processes", `${ACTOR}\nsteps: [together: [{ hook: Stop, times: 101 }]]`, "at most 100"],
])("%s is refused at a limit", (_name, text, message) => {
  expect(() => planned(text)).toThrow(message);
});

test.each([
  "{ write: ../../x, content: x }",
  `{ write: ${folder}/x, content: x }`,
  `{ write: "{scratch}-other/x", content: x }`,
  "{ write: link/x, content: x }",
  "{ write: dangling, content: x }",
  "{ rename: a, to: link/a }",
  "{ append: x, to: link/x }",
  "{ hook: Stop, in: link }",
  `{ hook: Stop, payload: { cwd: ${folder} } }`,
  '{ hook: Stop, payload: { workspacePaths: ["{repo}/link"] } }',
  `{ hook: Stop, payload: { args: { TargetFile: '"${folder}/x"' } } }`,
  "{ hook: Stop, payload: { agent_id: ../../x } }",
  `{ hook: Stop, stdin: '{"transcript_path": "${folder}/x"}' }`,
  `append: { logAbsoluteUri: "file://${folder}/x" }`,
  "git: worktree add ../../x",
  "git: commit -F link/s.yaml",
  "git: push link",
  "{ git: status, in: ../.. }",
  "turnbook: export s --output=../../x",
])("the step %s is refused for leaving the scratch folder", (text) => {
  expect(() => step(text)).toThrow("is outside the scratch folder");
});

test.each([
  ["{ write: .git/hooks/pre-commit, content: x }", "can make git run programs"],
  ["{ write: sub/.GIT, content: x }", "can make git run programs"],
  ["{ write: fake/HEAD, content: x }", "can make git run programs"],
  ["{ rename: .git, to: open }", "can make git run programs"],
  ['{ remove: "{home}/.turnbook" }', "can make git run programs"],
  ["git: mv a fake/HEAD", "can make git run programs"],
  ["git: clone . .git/hooks", "can make git run programs"],
  ['remove: "{scratch}"', "the scratch folder itself"],
  ["git: init --bare open", "must end in .git"],
  ["git: -c core.fsmonitor=x status", 'cannot run "git -c"'],
  ["git: -C .. status", 'cannot run "git -C"'],
  ["git: bisect run x", 'cannot run "git bisect"'],
  ["git: rebase --exec x", "cannot pass --exec"],
  ["git: log --outp=x", "cannot pass --outp=x"],
  ["git: stash list -m --output=x", "cannot pass --output=x"],
  ["git: config alias.x y", "cannot set alias.x"],
  ["git: config commit.template ~/x", "not a plain path"],
  ["git: fetch ext::x", "not a plain path"],
  ["turnbook: hook antigravity title --wrap x", "cannot run"],
  ["turnbook: sessions --inspect", "cannot run"],
  ["hook: --help", "must be a name"],
])("the step %s is refused because it could start a program", (text, message) => {
  expect(() => step(text)).toThrow(message);
});

test.each(["PATH", "GIT_SSH", "LD_PRELOAD", "BUN_OPTIONS"])("an actor cannot set %s", (name) => {
  expect(() => planned(`actors: { a: { agent: codex, env: { ${name}: x } } }\nsteps: [hook: Stop]`)).toThrow(
    "cannot set",
  );
});

test("text that only looks like a path is let through", () => {
  expect(step("{ hook: Stop, payload: { prompt: /compact } }")[0].stdin).toContain("/compact");
  expect(step('git: commit -m "/etc, see https://example.com"')[0].git[2]).toBe("/etc, see https://example.com");
});

test("a payload is the actor's fields, then the step's, with placeholders filled and escapes kept", () => {
  const [{ stdin }] = step('{ hook: Stop, payload: { at: "{now_ms}", code: "{{repo}} { x }" } }');
  expect(JSON.parse(stdin)).toEqual({ cwd: `${root}/repo`, e: "Stop", at: 0, code: "{repo} { x }" });
});

test("a script with a BOM and CRLF, or in JSON, plans like a plain one", () => {
  const action = { kind: "write", path: `${root}/repo/a`, content: "x\ny\n" };
  expect(planned("\ufeff# note\r\nsteps:\r\n\r\n  - write: a\r\n    content: |\r\n      x\r\n      y\r\n"))
    .toMatchObject([action]);
  expect(planned('{"steps": [{"content": "x\\ny\\n", "write": "a"}]}')).toMatchObject([action]);
});

test("an included definition runs its caller's steps, with defaults and counters", () => {
  writeFileSync(
    join(folder, "lib.yaml"),
    `${ACTOR}\ndefine:\n  wrap:\n    with: { end: "/{wrap}" }\n` +
      '    steps: [count: n, append: "{wrap}{n}", given_steps, append: "{end}"]',
  );
  const steps = planned("include: [lib.yaml]\nsteps:\n  - { wrap: p, steps: [{ wrap: q, end: z }] }");
  expect(steps.map(({ lines }) => lines[0]).join("")).toBe("p1\nq2\nz\n/p\n");
  expect(steps[0].trail.map(({ line }) => line)).toEqual([3, 5]);
});
