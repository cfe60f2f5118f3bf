/**
 * Plays the recordings in `fixtures/captures/<agent>/`: real CLIs, run against a scripted model API. Each holds the final
 * `files` as lines, the `hooks` with how many lines each file had at that moment, and the `ledger` of what the API served.
 * They were recorded in `/repo`, with `/home/dev` as HOME.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** An agent's recordings as `[name, text]`, for `test.each`. */
export function capturesOf(agent) {
  const folder = resolve(import.meta.dirname, "../../fixtures/captures", agent);
  return readdirSync(folder).map((name) => [name.replace(/\.json$/, ""), readFileSync(join(folder, name), "utf8")]);
}

/** Fires the hooks with the files as they were, leaves the files whole, and gives the recording. */
export function playCapture(sandbox, agent, text) {
  const capture = JSON.parse(
    text.replaceAll(/(?<![\w-])\/repo\b/g, sandbox.repo).replaceAll("/home/dev", sandbox.home),
  );
  const written = {};
  const grow = (path, count) => {
    const lines = capture.files[path].slice(written[path] ?? 0, count);
    if (lines.length > 0) sandbox.append(path, ...lines);
    written[path] = Math.max(written[path] ?? 0, count);
  };
  for (const { event, payload, lines, env } of capture.hooks) {
    for (const [path, count] of Object.entries(lines)) grow(path, count);
    const output = sandbox.hook(agent, event, payload, { env });
    if (output) throw new Error(`${event} printed ${output}`);
  }
  for (const [path, lines] of Object.entries(capture.files)) grow(path, lines.length);
  return capture;
}

/** Plays one of OpenCode's recordings to the repository's plugin. */
export function playToPlugin(sandbox, text) {
  const args = [join(import.meta.dirname, "opencode-player.ts"), join(sandbox.repo, ".opencode/plugins/turnbook.js")];
  sandbox.write("README.md", "hello\n");
  sandbox.must(process.execPath, args, { input: text.replaceAll("/repo", sandbox.repo) });
}
