import { parseJson } from "../../json-text.ts";
import { readStdin } from "../hook-input.ts";
import { keepSnapshot } from "./title-feed.ts";

/** `hook antigravity title [--wrap CMD]`. All that it prints is the wrapped command's, which runs whatever else fails. */
export function run([option, wrapped]: string[]): void {
  let input: Buffer = Buffer.alloc(0);
  try {
    input = readStdin();
    keepSnapshot(parseJson(input.toString().trim()));
  } finally {
    if (option === "--wrap" && wrapped) {
      const { spawnSync } = process.getBuiltinModule("node:child_process");
      spawnSync("/bin/sh", ["-c", wrapped], { input, stdio: ["pipe", "inherit", "inherit"] });
    }
  }
}
