/** Prints the inspector's page as JSON: its bundled code and style, and the laid-out statechart. */
import { layOutChart } from "../adapters/inspector/chart-layout.ts";
import type { BuiltPage } from "../adapters/inspector/build-page.ts";

async function bundle(entry: string): Promise<string> {
  const { outputs } = await Bun.build({
    entrypoints: [`${import.meta.dirname}/../adapters/inspector/page/${entry}`],
    minify: true,
  });
  return await outputs[0]!.text();
}

const page: BuiltPage = {
  script: await bundle("main.ts"),
  style: await bundle("styles/page.css"),
  chart: await layOutChart(),
};
await Bun.write(Bun.stdout, JSON.stringify(page));
// The layout library takes Bun for a web worker and listens for messages, which would keep the process alive.
process.exit(0);
