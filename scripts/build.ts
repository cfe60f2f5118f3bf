/** Builds `dist/turnbook` for this machine, or with `--bytecode` in the portable form that other platforms get. */
import { parseArgs } from "node:util";
import { compile } from "./compile.ts";

const { values } = parseArgs({
  options: { outfile: { type: "string", default: "dist/turnbook" }, bytecode: { type: "boolean" } },
});
await compile(values);
