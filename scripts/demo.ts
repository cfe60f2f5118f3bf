/** Replays a session of each of two agents through the real hooks, and shows what Turnbook made of it. */
import { fileURLToPath } from "node:url";
import { runScript } from "../recorder/replay/run-script.ts";

const inProject = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

// `npm start` has just built the executable. Deno runs the source.
const executable = process.versions.deno ? undefined : inProject("dist/turnbook");

for (const agent of ["claude-code", "antigravity"]) {
  await runScript(inProject(`fixtures/demo/${agent}.yaml`), { executable }, async (scratch, { about, failure }) => {
    console.log(`# ${about}\n`);
    if (failure) {
      console.error(`${failure.file}:${failure.line}: ${failure.message}`);
      process.exitCode = 1;
      return;
    }
    for (const command of ["sessions", "explain"]) {
      const { status, stdout, stderr } = await scratch.turnbook([command]);
      console.log(`$ turnbook ${command}\n${stdout}${stderr}`);
      if (status !== 0) process.exitCode = 1;
    }
  });
}
