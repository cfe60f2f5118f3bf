import { afterAll, afterEach, beforeAll, describe, expect, test } from "bun:test";
import { join, resolve } from "node:path";
import { ClaudeSession } from "../support/claude-session.ts";
import { launchChromium, startInspector } from "../support/inspector.ts";
import { BINARY, Sandbox } from "../support/sandbox.ts";

const DEMO = resolve(import.meta.dirname, "../../fixtures/demo/inspector.yaml");
const servers = [];
const pages = [];
let browser;

beforeAll(async () => browser = await launchChromium());
afterAll(() => Promise.all([browser.close(), ...servers.map((server) => server.stop())]));
afterEach(async () => {
  for (const page of pages.splice(0)) {
    await page.close();
    expect(page.errors).toEqual([]);
  }
});

async function serve(sandbox, ...args) {
  servers.push(await startInspector([BINARY, "--inspect", ...args], { cwd: sandbox.repo, env: sandbox.env }));
  return servers.at(-1).url;
}

/** Opens a page, whose test fails on any script error or breach of its policy. */
async function open(url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, locale: "en-US", ...options });
  Object.assign(page, { errors: [], requests: [] }).setDefaultTimeout(20_000);
  page.on("pageerror", (error) => page.errors.push(error.message));
  page.on("console", (message) => /Content.Security|Trusted/.test(message.text()) && page.errors.push(message.text()));
  page.on("request", (request) => page.requests.push(request.url()));
  pages.push(page);
  await page.goto(url);
  await page.locator("h1").waitFor();
  return page;
}

function exported(sandbox) {
  sandbox.write("../page.html", sandbox.turnbook(["--inspect", "--format", "html"]));
  return `file://${join(sandbox.base, "page.html")}`;
}

const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const drawn = (page) => page.evaluate(() => new Promise(requestAnimationFrame));
const stepOf = async (page) => Number(await page.getByRole("slider").getAttribute("aria-valuenow"));

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
  await drawn(page);
}

async function jumpUntil(page, key, text) {
  for (let jumps = 0; !(await page.locator(".step .body").innerText()).includes(text); jumps++) {
    if (jumps > 60) throw new Error(`no step says ${text}`);
    await press(page, key);
  }
}

describe("a replayed script", () => {
  let url;
  beforeAll(async () => url = await serve(new Sandbox({ agents: [] }), DEMO));

  test("shows a lane for each subagent, with turns, pauses, wake-ups, commits and the refusal", async () => {
    const page = await open(url);
    expect(await page.locator(".lane .name").allTextContents()).toEqual([
      "Main agent",
      "Map the API routes",
      "Build the token bucket",
      "Write the load tests",
      "Find Redis fixtures",
      "Document the limits",
    ]);
    const main = page.locator(".lane").first();
    const marks = async (name) => (await main.locator(`.mark.${name}`).getAttribute("d")).split("M").length - 1;
    expect([await marks("turn"), await marks("commit"), await marks("refusal")]).toEqual([2, 2, 1]);
    expect(await main.locator("[data-state=wake_up]").count()).toBe(4);
    expect(await main.locator("[data-state=awaiting_subagents]").count()).toBe(4);
    await sees(page, ".spend", "Subagent budget $1.50");
  });

  test("stepping lights the state and its transition, and shows the guards' answers", async () => {
    const page = await open(url);
    await press(page, "Home");
    await jumpUntil(page, "]", "awaiting_subagents");
    expect(await page.locator(".node[aria-current] text").textContent()).toBe("awaiting_subagents");
    expect(await page.locator(".arrow[aria-current] title").textContent()).toBe("active → awaiting_subagents: stop");
    expect(await page.locator(".guards [data-answer=true] code").allTextContents()).toEqual(["leavesWorkRunning"]);
    const step = await stepOf(page);
    await press(page, "ArrowLeft");
    expect(await stepOf(page)).toBe(step - 1);
    expect(await page.locator(".node[aria-current] text").textContent()).toBe("active");
  });

  test("an ignored event, a commit and a refusal each say why", async () => {
    const page = await open(url);
    await press(page, "Home");
    await jumpUntil(page, "]", "Ignored. This prompt has already opened the current turn.");
    await jumpUntil(page, "]", "Limit-requests-per-key");
    await jumpUntil(page, "]", "shared budget is spent");
    expect(await page.locator(".step h3").textContent()).toBe("The budget refused a tool call");
  });

  test("dragging scrubs through the journal and the spend, and End returns to the latest", async () => {
    const page = await open(url);
    const [last, total] = [await stepOf(page), await page.locator(".spend .total dd").textContent()];
    const { x, y, width } = await page.locator(".axis .plot").boundingBox();
    await page.mouse.move(x + 2, y + 10);
    await page.mouse.down();
    await sees(page, ".spend .total", "$0.00");
    await page.mouse.move(x + width / 2, y + 10);
    await page.mouse.up();
    await drawn(page);
    expect(await stepOf(page)).toBeWithin(last / 4, last * 3 / 4);
    await press(page, "End");
    expect([await stepOf(page), await page.locator(".spend .total dd").textContent()]).toEqual([last, total]);
  });

  test("the keyboard alone reaches a task's files and transcript, and another session", async () => {
    const page = await open(url);
    await press(page, "ArrowDown", "ArrowDown");
    await sees(page, ".files", "src/limits/redis-store.ts");
    await sees(page, ".message", "The bucket refills lazily.");
    await press(page, "Tab", "Tab", "Enter");
    await sees(page, "h1", "Fix the flaky webhook retry test");
    expect(await page.locator(":focus").evaluate((element) => getComputedStyle(element).outlineWidth)).toBe("2px");
    expect(await page.locator(":focus").getAttribute("aria-current")).toBe("true");
  });

  test("it is light or dark as the system is, and never scrolls sideways", async () => {
    const colours = new Set();
    for (const [colorScheme, width] of [["light", 900], ["dark", 480]]) {
      const page = await open(url, { colorScheme, viewport: { width, height: 900 } });
      colours.add(await page.locator(".timeline").evaluate((element) => getComputedStyle(element).backgroundColor));
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    }
    expect(colours.size).toBe(2);
  });
});

test("an open page goes from not enabled to a live session, and says when its server has stopped", async () => {
  const sandbox = new Sandbox({ agents: [] });
  const url = await serve(sandbox);
  const page = await open(url);
  await sees(page, ".empty", "turnbook enable");
  sandbox.turnbook(["enable", "--agent", "claude-code"]);
  await sees(page, "h1", "No sessions yet");
  const session = new ClaudeSession(sandbox).prompt("Tidy up");
  await sees(page, "h1", "Tidy up");
  await sees(page, ".node[aria-current]", "active");
  await press(page, "Home");
  session.spawn("Sweep").call(1000, 500).stop();
  session.call(10, 10, { text: "All tidy." }).stop();
  await sees(page, ".tasks tr", /Sweep.*finished.*1,500/);
  expect(await stepOf(page)).toBe(1);
  await press(page, "End");
  await sees(page, ".node[aria-current]", "idle");
  await sees(page, ".message", "All tidy.");
  expect(page.requests.filter((request) => !request.startsWith(new URL(url).origin))).toEqual([]);
  await servers.at(-1).stop();
  await sees(page, "[role=alert]", "The inspector has stopped");
});

test("markup in any text stays text, live and in a file that asks the network for nothing", async () => {
  const markup = `</script><!--<script><img src=x onerror="document.title='ran'"> $& \u2028`;
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).prompt(markup).call(1, 1, { text: markup }).write("<b>.txt", "x");
  session.spawn(markup).call(1, 1).stop();
  const file = exported(sandbox);
  for (const url of [await serve(sandbox), file]) {
    const page = await open(url);
    await sees(page, ".message", "onerror");
    for (const selector of ["h1", ".message p", ".lane:nth-child(2) .name"]) {
      expect(await page.locator(selector).first().textContent()).toContain(markup.trim());
    }
    await sees(page, ".files", "<b>.txt");
    expect(await page.locator("img, b").count()).toBe(0);
    if (url === file) expect(page.requests).toEqual([file]);
  }
});

test("usage that is unknown or unpriced is never shown as zero dollars", async () => {
  const sandbox = new Sandbox();
  const session = new ClaudeSession(sandbox).prompt("Go").call(700, 300, { model: "a-model-without-a-price" });
  session.spawn("Silent");
  const page = await open(exported(sandbox));
  await sees(page, ".tasks tr", /Main agent.*1,000unpriced/);
  await sees(page, ".tasks tr", /Silent.*unknown/);
  expect(await page.locator("main").innerText()).not.toContain("$0");
});

test("10,000 events in 200 subagents can be stepped through and zoomed", async () => {
  const sandbox = new Sandbox();
  sandbox.must(process.execPath, [resolve(import.meta.dirname, "../support/large-session.ts")]);
  const page = await open(await serve(sandbox));
  expect(await page.locator(".lane").count()).toBe(201);
  expect(await stepOf(page)).toBeGreaterThan(10_000);
  await press(page, ...Array(40).fill("PageUp"));
  await press(page, "+", "+", "+");
  const inSight = await page.locator(".lanes").evaluate((lanes) => {
    const [box, row] = [lanes, lanes.querySelector("[aria-current]")].map((one) => one.getBoundingClientRect());
    return lanes.scrollTop > 0 && row.top >= box.top && row.bottom <= box.bottom + 1;
  });
  expect(inSight).toBe(true);
  await sees(page, ".transcript", /Read: src\/part-/);
}, 240_000);
