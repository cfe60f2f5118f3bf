import { geminiCli } from "./harness/clis/gemini-cli.ts";
import { testDelegation } from "./harness/delegation-tests.ts";

testDelegation(geminiCli, { trailer: false });
