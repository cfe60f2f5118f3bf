import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The hooks of one Gemini CLI turn that writes a file. Each `before` does what Gemini CLI has done by then. */
export function turn({ repo, home, id }: { repo: string; home: string; id: string }) {
  const transcript = join(home, ".gemini/tmp/repo/chats", `session-2027-01-02T10-00-${id}.jsonl`);
  const timestamp = new Date().toISOString();
  const log = (...rows: object[]) => {
    mkdirSync(dirname(transcript), { recursive: true });
    const header = existsSync(transcript) ? [] : [{ sessionId: id, startTime: timestamp, kind: "main" }];
    const lines = [...header, ...rows, { $set: { lastUpdated: timestamp } }].map((row) => `${JSON.stringify(row)}\n`);
    appendFileSync(transcript, lines.join(""));
  };
  const message = (type: string, content: unknown) => ({ id: randomUUID(), timestamp, type, content });
  const tokens = { input: 12_000, output: 200, cached: 9000, thoughts: 50, tool: 0, total: 12_250 };
  const answer = (content: string) => ({
    ...message("gemini", content),
    thoughts: [],
    tokens,
    model: "gemini-2.5-pro",
  });

  const turnId = randomUUID();
  const prompt = `Write the notes for ${turnId}`;
  const args = { file_path: "notes.txt", content: `Notes for ${turnId}\n`.repeat(20) };
  const call = { id: `write_file_${turnId}`, name: "write_file", args, timestamp };
  const result = [{ functionResponse: { id: call.id, name: call.name, response: { output: "Wrote the file." } } }];
  const asking = answer("");
  // Two turns can begin in one millisecond here, and a repeated timestamp marks a repeated hook.
  const base = { session_id: id, transcript_path: transcript, cwd: repo, timestamp: `${timestamp}/${turnId}` };
  const tool = { ...base, tool_name: call.name, tool_input: args };
  return [
    { event: "BeforeAgent", payload: { ...base, prompt } },
    {
      event: "BeforeTool",
      payload: tool,
      before: () =>
        log(message("user", [{ text: prompt }]), asking, { ...asking, toolCalls: [{ ...call, status: "scheduled" }] }),
    },
    {
      event: "AfterTool",
      payload: { ...tool, tool_response: { llmContent: "Wrote the file." } },
      before: () => writeFileSync(join(repo, args.file_path), args.content),
    },
    {
      event: "AfterAgent",
      payload: { ...base, prompt, prompt_response: "Done.", stop_hook_active: false },
      before: () =>
        log(
          { ...asking, toolCalls: [{ ...call, status: "success", result }] },
          message("user", result),
          answer("Done."),
        ),
    },
  ];
}
