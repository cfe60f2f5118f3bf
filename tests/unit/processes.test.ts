import { expect, test } from "bun:test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fromPs } from "../../adapters/processes.ts";

test("without /proc, ps gives a process's parent, name and start, and nothing once it has exited", async () => {
  const child = spawn("sleep", ["30"]);
  expect(fromPs(child.pid)).toEqual({
    pid: child.pid,
    parent: process.pid,
    name: "sleep",
    started: expect.stringMatching(/ \d{4}$/),
  });
  child.kill();
  await once(child, "exit");
  expect(fromPs(child.pid)).toBeNull();
});
