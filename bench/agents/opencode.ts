import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { OpenCodeDatabase, unfinished } from "../../tests/support/opencode-database.ts";

/** Held open, as OpenCode holds its own. */
const databases = new Map<string, OpenCodeDatabase>();
let count = 0;

/** The hooks of one OpenCode turn that writes a file. Each `before` does what OpenCode has done by then. */
export function turn({ repo, home, id }: { repo: string; home: string; id: string }) {
  const database = databases.get(home) ?? new OpenCodeDatabase(home);
  databases.set(home, database);
  const created = Date.now();
  const message = (role: string, parts: object[], fields = {}) => ({
    info: { id: `msg_${created}${String(count++).padStart(8, "0")}`, role, time: { created }, ...fields },
    parts,
  });
  const tokens = { input: 3000, output: 200, reasoning: 50, cache: { read: 9000, write: 0 } };
  const answer = (part: object) =>
    message("assistant", [{ type: "step-start" }, part, { type: "step-finish", tokens }], {
      modelID: "gpt-4.1",
      tokens,
      time: { created, completed: created },
    });

  const prompt = message("user", [{ type: "text", text: "Write the notes" }]);
  const messageID = prompt.info.id;
  const args = { filePath: join(repo, "notes.txt"), content: `Notes for ${messageID}\n`.repeat(20) };
  const call = { tool: "write", callID: `call_${messageID}` };
  const asking = answer({
    type: "tool",
    ...call,
    state: { status: "completed", input: args, output: "Wrote the file." },
  });
  const closing = answer({ type: "text", text: "Done." });
  const put = (...messages: object[]) => messages.forEach((it) => database.putMessage(id, it));
  const base = { sessionID: id, directory: repo };
  return [
    {
      event: "chat.message",
      payload: { ...base, messageID, parts: prompt.parts },
      before: () => database.addSession({ id, directory: repo, time: { created } }),
    },
    {
      event: "tool.execute.before",
      payload: { ...base, ...call, args },
      before: () => put(prompt, unfinished(asking)),
    },
    {
      event: "tool.execute.after",
      payload: { ...base, ...call, args },
      before: () => writeFileSync(args.filePath, args.content),
    },
    { event: "session.idle", payload: { ...base, messageID, failed: false }, before: () => put(asking, closing) },
  ];
}
