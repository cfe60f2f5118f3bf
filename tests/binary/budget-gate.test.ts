import { expect, test } from "bun:test";
import { budgeted, trySpawn, tryTool } from "../support/budget.ts";

test("a running subagent that passes the cap stops new spawns and its own tools, also after a resume", () => {
  const { parent } = budgeted("--max-cost", "1");
  const child = parent.spawn("explore").call(0, 45_000);
  expect(tryTool(child)).toBeNull();
  child.call(0, 15_000);
  expect([trySpawn(parent), tryTool(child), tryTool(parent)]).toEqual(["shared_budget", "shared_budget", null]);
  expect(tryTool(child, "StructuredOutput")).toBeNull();

  parent.hook("SessionEnd", { reason: "other" });
  parent.hook("SessionStart", { source: "resume" });
  parent.prompt("Go on");
  expect([trySpawn(parent), tryTool(child), tryTool(parent)]).toEqual(["shared_budget", "shared_budget", null]);
});
