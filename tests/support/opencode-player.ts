/**
 * A program that stands in for OpenCode. It reads a recording from stdin and plays it to the plugin files that its
 * arguments name, with the database as it was at each moment. It runs the tools too, and prints the plugins' refusals.
 */
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { OpenCodeDatabase, unfinished } from "./opencode-database.ts";

const { hooks, sessions } = JSON.parse(readFileSync(0, "utf8"));
const database = new OpenCodeDatabase(process.env.HOME);
const env = { ...process.env };
let plugins = [];

function storeUpTo(now) {
  for (const { info, messages } of sessions.filter(({ info }) => info.time.created <= now)) {
    database.addSession(info);
    for (const message of messages.filter(({ info }) => info.time.created < now)) {
      const isOver = message.info.role === "user" || message.info.time.completed <= now;
      database.putMessage(info.id, isOver ? message : unfinished(message));
    }
  }
}

function runTool({ tool, args: { filePath, content, oldString, newString, command } }) {
  if (tool === "write") writeFileSync(filePath, content);
  if (tool === "edit") writeFileSync(filePath, readFileSync(filePath, "utf8").replace(oldString, newString));
  if (tool === "bash") execSync(command, { env });
}

for (const { event, at, payload } of hooks) {
  storeUpTo(at);
  if (event === "plugin.init") {
    const modules = await Promise.all(process.argv.slice(2).map((file) => import(file)));
    plugins = await Promise.all(modules.flatMap(Object.values).map((start) => start(payload)));
  } else if (event.startsWith("event:")) {
    // OpenCode does not wait for these.
    for (const plugin of plugins) plugin.event({ event: { type: event.slice(6), properties: payload } });
  } else {
    if (event === "tool.execute.after") runTool(payload.input);
    for (const plugin of plugins) {
      await plugin[event](payload.input, payload.output ?? { env }).catch(({ message }) => console.log(message));
    }
  }
}
storeUpTo(Infinity);
process.exit();
