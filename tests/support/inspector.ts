/** Starts the inspector's server, and a real Chromium to look at it. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** Runs a command that serves the inspector, and gives the URL on its first line. `stop` ends it. */
export async function startInspector([program, ...args], { cwd, env }) {
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  let stderr = "";
  child.stderr.on("data", (data) => stderr += data);
  const closed = once(child, "close");
  const [url] = await Promise.race([
    once(createInterface({ input: child.stdout }), "line"),
    closed.then(() => Promise.reject(new Error(`the inspector ended: ${stderr}`))),
  ]);
  return { url, pid: child.pid, stop: () => (child.kill(), closed) };
}

/** The Chromium that `CHROMIUM` names, or the one on PATH. */
export async function launchChromium() {
  const { chromium } = await import("playwright-core");
  const executablePath = process.env.CHROMIUM ??
    execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return await chromium.launch({ executablePath });
}
