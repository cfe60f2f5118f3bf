/** Prints a JSON lines file redacted, and on stderr how many milliseconds that took with the redactor's loading. */
import { readFileSync } from "node:fs";

const lines = readFileSync(process.argv[2]!, "utf8");
const started = performance.now();
const { createRedactor } = await import("../../adapters/redaction/redactor.ts");
const redacted = await createRedactor([]).jsonLines(lines);
const elapsed = performance.now() - started;
process.stdout.write(redacted);
process.stderr.write(String(elapsed));
