/** Generates a Codex `sessions` folder: instructions at the head of each file, and most bytes in tools' output. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { CodexThread } from "../tests/support/codex-session.ts";
import { type Shape, textSource } from "./log-text.ts";

const MODEL = "gpt-5";

/** Writes the folder under `home`, and gives how many files it holds. */
export function generateCodexLogs(home: string, { seed, bytes, sessionBytes }: Shape): { files: number } {
  const { below, longTail, text, uuid } = textSource(seed);
  let files = 0;
  for (let left = bytes; left > 0; files++) {
    const thread = new CodexThread({ repo: "/home/dev/project", home, id: uuid(), day: `2026/12/${10 + below(20)}` });
    let content = "";
    const add = (...rows: object[]) => content += rows.map((row) => `${JSON.stringify(row)}\n`).join("");
    add(thread.meta(), thread.line("turn_context", { model: MODEL }), thread.prompt(text(200)));
    const total = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0, total_tokens: 0 };
    for (const size = Math.min(longTail(sessionBytes), bytes / 3); content.length < size;) {
      const [cached_input_tokens, output_tokens] = [below(150_000), 20 + below(900)];
      const input_tokens = cached_input_tokens + below(5000);
      const usage = { input_tokens, cached_input_tokens, output_tokens, total_tokens: input_tokens + output_tokens };
      for (const name of Object.keys(total) as (keyof typeof total)[]) total[name] += usage[name];
      const [call, call_id, output] = [thread.call(usage), uuid(), text(5500)];
      add(
        thread.line("response_item", { type: "custom_tool_call", name: "exec", call_id, input: text(400) }),
        { ...call, payload: { ...call.payload, model: MODEL } },
        thread.item("CommandExecution", { aggregated_output: output }),
        thread.line("response_item", { type: "custom_tool_call_output", call_id, output }),
        thread.event("token_count", { info: { total_token_usage: total, last_token_usage: usage } }),
      );
    }
    mkdirSync(dirname(thread.transcript), { recursive: true });
    writeFileSync(thread.transcript, content);
    left -= Buffer.byteLength(content);
  }
  return { files };
}
