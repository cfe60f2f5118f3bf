import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { ModelRequest, Reply, Wire } from "./wire.ts";

/** A model API on a free loopback port. `faults` collects what `answer` threw, which a CLI would only retry or hide. */
export async function serveModelApi(wire: Wire, answer: (request: ModelRequest) => Promise<Reply>) {
  const faults: unknown[] = [];
  const server = createServer(async (request, response) => {
    const path = new URL(request.url!, "http://localhost").pathname;
    if (!wire.endpoint.test(path)) return void response.writeHead(404).end();
    try {
      const body = await json(request);
      const reply = await answer(wire.read(body, path));
      response.writeHead(200, { "content-type": "text/event-stream", "request-id": `req_${reply.id}` });
      for (const { event, data } of wire.events(reply)) {
        if (event) response.write(`event: ${event}\n`);
        response.write(`data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`);
      }
      response.end();
    } catch (error) {
      faults.push(error);
      response.writeHead(400).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    faults,
    [Symbol.dispose]() {
      server.close();
      server.closeAllConnections();
    },
  };
}
