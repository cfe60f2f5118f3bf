/** The inspector as one HTML document that needs no other file. */
import { createHash } from "node:crypto";
import type { BuiltPage } from "./build-page.ts";
import type { Boot, Snapshot } from "./view.ts";

/** What `buildPage` gave, set by the build. From source there is none, and the page is built when it is asked for. */
declare const INSPECTOR_PAGE: string | undefined;

export interface InspectorDocument {
  html: string;
  /** Its Content-Security-Policy: only its own script and style run, and only a live page may connect. */
  policy: string;
}

/** The page with a snapshot inside it, or for null the page that follows its server. */
export async function inspectorDocument(snapshot: Snapshot | null): Promise<InspectorDocument> {
  const built = typeof INSPECTOR_PAGE === "undefined" ? (await import("./build-page.ts")).buildPage() : INSPECTOR_PAGE;
  const { script, style, chart } = JSON.parse(built) as BuiltPage;
  const hash = (code: string) => `'sha256-${createHash("sha256").update(code).digest("base64")}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${hash(script)}`,
    `style-src ${hash(style)}`,
    `connect-src ${snapshot ? "'none'" : "'self'"}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join("; ");
  const boot: Boot = { chart, snapshot };
  const html = [
    `<!doctype html><html lang="en"><meta charset="utf-8">`,
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    `<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">`,
    `<title>Turnbook</title><style>${style}</style>`,
    `<body><noscript>The Turnbook inspector needs JavaScript.</noscript>`,
    // With no "<" in it, no text can end the element or start a comment.
    `<script type="application/json" id="boot">${JSON.stringify(boot).replaceAll("<", "\\u003c")}</script>`,
    `<script type="module">${script}</script></html>`,
  ].join("\n");
  return { html, policy };
}
