import { statSync } from "node:fs";
import { Failure } from "../adapters/failure.ts";
import { inspectorDocument } from "../adapters/inspector/document.ts";
import { mermaidChart } from "../adapters/inspector/machine-graph.ts";
import { openBrowser } from "../adapters/inspector/open-browser.ts";
import { type LiveSource, serveInspector } from "../adapters/inspector/server.ts";
import type { Snapshot } from "../adapters/inspector/view.ts";
import { LiveRecords } from "../recorder/inspect/live.ts";
import { currentRoot } from "../recorder/reports/sessions.ts";
import { openForReport } from "./open-records.ts";
import { print, warn } from "./output/terminal.ts";

interface Options {
  port?: number;
  format?: "mermaid" | "html";
}

/** `--inspect [SESSION|SCRIPT]` */
export async function run(target: string | undefined, { port = 0, format }: Options): Promise<void> {
  if (format === "mermaid") return print(mermaidChart());
  if (target !== undefined && isScript(target)) {
    const snapshot = await replayed(target);
    return format === "html" ? await printPage(snapshot) : await serve(snapshot, null, port);
  }
  const records = await openForReport();
  const session = target === undefined ? null : (await currentRoot(records, target)).ref;
  if (format !== "html") return await serve(null, new LiveRecords(records, session), port);
  const { sessionSnapshot } = await import("../recorder/inspect/snapshot.ts");
  await printPage(await sessionSnapshot(records, session));
}

async function printPage(snapshot: Snapshot): Promise<void> {
  print((await inspectorDocument(snapshot)).html);
}

function isScript(target: string): boolean {
  return /\.(ya?ml|json)$/i.test(target) || !!statSync(target, { throwIfNoEntry: false })?.isFile();
}

/** A script that fails is still shown, up to its failure: that is what it is inspected for. */
async function replayed(script: string): Promise<Snapshot> {
  const { runScript } = await import("../recorder/replay/run-script.ts");
  const { scriptSnapshot } = await import("../recorder/inspect/snapshot.ts");
  return await runScript(script, {}, (scratch, result) => {
    const { status, failure } = result;
    const message = failure && `${failure.file}:${failure.line}: ${failure.message}`;
    if (status === "invalid") throw new Failure(message!, 2);
    if (message) warn(`the script failed at ${message}`);
    return scriptSnapshot(scratch, result);
  });
}

async function serve(snapshot: Snapshot | null, live: LiveSource | null, port: number): Promise<void> {
  const url = await serveInspector(await inspectorDocument(snapshot), live, port);
  print(url);
  if (!process.stdout.isTTY) return;
  process.stderr.write("Press Ctrl-C to stop.\n");
  openBrowser(url);
}
