/** Serves the inspector on loopback, to whoever has its URL. No request names anything to change. */
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { codeOf, Failure, messageOf } from "../failure.ts";
import type { TranscriptUpdate, Update } from "./delta.ts";
import type { InspectorDocument } from "./document.ts";

/** Where a live page's data comes from. */
export interface LiveSource {
  /** Sends a session's view and then its changes, until the returned function is called. Null is the default session. */
  follow(session: number | null, send: (update: Update) => void): () => void;
  /** A lane's transcript, as changes to the version that the page has. */
  transcript(lane: number, version: number | null): Promise<TranscriptUpdate>;
}

/** A forwarded port has another number, so only the name is checked. Any other name could be a site's own. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

/** Starts the server and gives its URL. Port 0 takes a free one. */
export async function serveInspector(page: InspectorDocument, live: LiveSource | null, port: number): Promise<string> {
  const token = randomBytes(24).toString("base64url");
  const server = createServer((request, response) => {
    response.setHeader("Content-Security-Policy", `${page.policy}; frame-ancestors 'none'`);
    response.setHeader("Cache-Control", "no-store");
    response.setHeader("Referrer-Policy", "no-referrer");
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Cross-Origin-Resource-Policy", "same-origin");
    answer(request, response).catch((error) =>
      response.headersSent ? response.end() : reply(response, 500, messageOf(error))
    );
  });

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!LOOPBACK_HOST.test(request.headers.host ?? "")) {
      return reply(response, 403, "The inspector answers only as 127.0.0.1 or localhost.");
    }
    const url = URL.parse(request.url ?? "", "http://127.0.0.1");
    if (!url || !isToken(url.searchParams.get("token") ?? "", token)) {
      return reply(response, 403, "Open the whole URL that `turnbook --inspect` printed; each run has a new one.");
    }
    if (request.method !== "GET") {
      response.setHeader("Allow", "GET");
      return reply(response, 405, "The inspector is read-only.");
    }
    const number = (name: string) => {
      const text = url.searchParams.get(name) ?? "";
      return /^\d{1,15}$/.test(text) ? Number(text) : null;
    };
    const lane = number("lane");
    if (url.pathname === "/") return reply(response, 200, page.html, "text/html");
    if (live && url.pathname === "/updates") return stream(response, live, number("session"));
    if (live && url.pathname === "/transcript" && lane !== null) {
      return reply(response, 200, JSON.stringify(await live.transcript(lane, number("version"))), "application/json");
    }
    reply(response, 404, "There is no such page.");
  }

  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    const cause = codeOf(error) === "EADDRINUSE" ? "it is in use" : messageOf(error);
    throw new Failure(`cannot listen on port ${port}: ${cause}; choose another, or leave out --port`);
  }
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`;
}

function isToken(given: string, token: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function reply(response: ServerResponse, status: number, body: string, type = "text/plain"): void {
  response.writeHead(status, { "Content-Type": `${type}; charset=utf-8` }).end(body);
}

function stream(response: ServerResponse, live: LiveSource, session: number | null): void {
  response.writeHead(200, { "Content-Type": "text/event-stream; charset=utf-8" });
  response.on("close", live.follow(session, (update) => response.write(`data: ${JSON.stringify(update)}\n\n`)));
}
