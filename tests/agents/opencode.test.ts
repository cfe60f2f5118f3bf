import { expect, test } from "bun:test";
import { opencode } from "./harness/clis/opencode.ts";
import { enabledAgent, testDelegation } from "./harness/delegation-tests.ts";
import { marker } from "./harness/script.ts";

testDelegation(opencode, { trailer: true });

test("a fork is not charged for the messages that it copies", async () => {
  const { sandbox, run, ledger } = enabledAgent(opencode, { main: [{ say: "One." }], fork: [{ say: "Two." }] });
  const { sessionId } = await run(marker("main"));
  await run(marker("fork"), { resume: sessionId, args: ["--fork"] });
  expect(sandbox.sessions()).toMatchObject([
    { turn_count: 1, token_usage: ledger.usage("fork") },
    { session_id: sessionId, turn_count: 1, token_usage: ledger.usage("main") },
  ]);
});
