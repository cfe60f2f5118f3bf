/** Times the inspector in Chromium: from the command to a session on the screen, scrubbing, live updates and idling. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { table } from "../commands/output/table.ts";
import { launchChromium, startInspector } from "../tests/support/inspector.ts";
import { hook, turn } from "./agents/claude-code.ts";
import { BINARY, quantile, run } from "./measure.ts";
import { Project } from "./project.ts";

const OPENINGS = 5;
const FRAMES = 300;
const IDLE_MS = 5000;

export async function benchInspector(): Promise<void> {
  const small = new Project(["claude-code"]);
  for (let count = 0; count < 5; count++) small.fire("claude-code", turn(small.session("small")));
  const large = new Project(["claude-code"]);
  run([process.execPath, join(import.meta.dirname, "../tests/support/large-session.ts")], large);
  const browser = await launchChromium();
  try {
    const columns = [await measure(browser, small), await measure(browser, large)];
    const rows = Object.keys(columns[0]!).map((name) => [name, ...columns.map((column) => column[name]!)]);
    console.log(`\n${table([["Inspector", "small", "large"], ...rows], [1, 2]).join("\n")}`);
  } finally {
    await browser.close();
  }
}

async function measure(browser: Browser, project: Project): Promise<Record<string, string>> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const openings: number[] = [];
  let server;
  for (let count = 0; count < OPENINGS; count++) {
    await page.goto("about:blank");
    await server?.stop();
    const start = performance.now();
    server = await startInspector([BINARY, "--inspect"], project);
    await page.goto(server.url, { waitUntil: "commit" });
    await page.waitForFunction(() => document.querySelector(".lane[aria-current]"));
    await page.evaluate(() => new Promise(requestAnimationFrame));
    openings.push(performance.now() - start);
  }
  try {
    const steps = (await page.getByRole("slider").getAttribute("aria-valuemax"))!;
    const frames = await scrub(page);
    const before = cpuMs(server!.pid);
    await Bun.sleep(IDLE_MS);
    const idle = (cpuMs(server!.pid) - before) / IDLE_MS;
    const updates = await liveDelays(page, project);
    return {
      "journal entries": steps,
      "lanes": String(await page.locator(".lane").count()),
      "command to session shown, median ms (goal 1000)": quantile(openings, 0.5).toFixed(0),
      "frame while scrubbing, median ms": quantile(frames, 0.5).toFixed(1),
      "frame while scrubbing, p95 ms": quantile(frames, 0.95).toFixed(1),
      "hook to page, median ms": quantile(updates, 0.5).toFixed(0),
      "server's CPU with an idle page, %": (idle * 100).toFixed(1),
      "--format html, ms": project.turnbook("--inspect", "--format", "html").ms.toFixed(0),
    };
  } finally {
    await server!.stop();
    await page.close();
  }
}

/** Drags along the whole axis, one move a frame, and gives the time between frames. 16.7 ms is 60 a second. */
async function scrub(page: Page): Promise<number[]> {
  const { x, y, width } = (await page.locator(".axis .plot").boundingBox())!;
  await page.mouse.move(x + 1, y + 10);
  await page.mouse.down();
  const frames = await page.evaluate(async ([x, width, count]) => {
    const times: number[] = [];
    for (let frame = 0; frame <= count; frame++) {
      const move = new PointerEvent("pointermove", { clientX: x + width * frame / count });
      document.querySelector(".scrubber")!.dispatchEvent(move);
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - times[index]!);
  }, [x, width, FRAMES] as const);
  await page.mouse.up();
  return frames;
}

async function liveDelays(page: Page, project: Project): Promise<number[]> {
  const id = JSON.parse(project.turnbook("sessions", "--json").stdout).sessions[0].session_id;
  const delays: number[] = [];
  for (let count = 0; count < 9; count++) {
    const steps = await page.getByRole("slider").getAttribute("aria-valuemax");
    // At varied moments of the server's polling.
    await Bun.sleep(300 + count * 30);
    project.fire("claude-code", [
      hook(project.session(id), "UserPromptSubmit", { prompt_id: `p${count}`, prompt: "On" }),
    ]);
    const start = performance.now();
    await page.waitForFunction((steps) => document.querySelector(".scrubber")!.ariaValueMax !== steps, steps);
    delays.push(performance.now() - start);
  }
  return delays;
}

/** The processor time that a process has used, from Linux's count in hundredths of a second. */
function cpuMs(pid: number): number {
  if (process.platform !== "linux") return NaN;
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]!.split(" ").slice(11, 13);
  return (Number(user) + Number(system)) * 10;
}
