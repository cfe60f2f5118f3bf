/** Generates a Claude Code `projects` folder shaped like a real one: most bytes in tool results, old and new rows. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Shape, textSource } from "./log-text.ts";

const MODELS = ["claude-sonnet-4-5-20250929", "claude-opus-4-5-20251101", "claude-haiku-4-5-20251001"];

/** Writes the folder, and gives how many files and distinct calls it holds. */
export function generateClaudeLogs(
  configFolder: string,
  { seed, bytes, sessionBytes }: Shape,
): { files: number; calls: number } {
  const { below, longTail, hex, uuid, text } = textSource(seed);
  const total = { files: 0, calls: 0, bytes: 0 };

  function conversation(sessionId: string, size: number, isOld: boolean, agentId?: string): string[] {
    let time = Date.UTC(2026, 9, 1) + below(60 * 86_400_000);
    const model = MODELS[below(MODELS.length)];
    const lines: string[] = [];
    const add = (type: string, message: object, more: object = {}) => {
      const common = {
        parentUuid: uuid(),
        isSidechain: !!agentId,
        agentId,
        userType: "external",
        cwd: "/home/dev/project",
        sessionId,
      };
      const timestamp = new Date(time += below(20_000)).toISOString();
      const line = JSON.stringify({
        ...common,
        version: isOld ? "2.0.60" : "2.1.358",
        gitBranch: "main",
        message,
        type,
        uuid: uuid(),
        timestamp,
        ...more,
      });
      size -= line.length;
      lines.push(line);
    };
    while (size > 0) {
      if (lines.length === 0 || below(12) === 0) add("user", { role: "user", content: text(200) });
      const [id, requestId, toolId] = [`msg_01${hex(22)}`, `req_011${hex(21)}`, `toolu_01${hex(22)}`];
      const written = below(5000);
      const tiers = isOld
        ? {}
        : { cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: written } };
      const usage = {
        input_tokens: below(40),
        cache_creation_input_tokens: written,
        cache_read_input_tokens: below(150_000),
        ...tiers,
      };
      const output = 20 + below(900);
      const blocks = [
        below(2) ? { type: "thinking", thinking: text(500), signature: hex(64).repeat(8) } : null,
        below(2) ? { type: "text", text: text(250) } : null,
        { type: "tool_use", id: toolId, name: "Bash", input: { command: text(below(6) ? 150 : 3000) } },
      ].filter(Boolean);
      blocks.forEach((block, index) => {
        // Old builds wrote each row while the message was still streaming.
        const output_tokens = isOld && index < blocks.length - 1 ? 9 : output;
        const message = { model, id, type: "message", role: "assistant", content: [block], stop_reason: null };
        add("assistant", { ...message, usage: { ...usage, output_tokens, service_tier: "standard" } }, { requestId });
      });
      total.calls++;
      const stdout = text(5500);
      add(
        "user",
        { role: "user", content: [{ tool_use_id: toolId, type: "tool_result", content: stdout }] },
        { toolUseResult: { stdout } },
      );
    }
    return lines;
  }

  function write(path: string, lines: string[]): void {
    const content = `${lines.join("\n")}\n`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    total.files++;
    total.bytes += Buffer.byteLength(content);
  }

  while (total.bytes < bytes) {
    const project = join(configFolder, "projects", `-home-dev-project${below(12)}`);
    const [id, isOld] = [uuid(), below(3) === 0];
    const lines = conversation(id, Math.min(longTail(sessionBytes), bytes / 3), isOld);
    write(join(project, `${id}.jsonl`), lines);
    for (let left = below(3) ? 0 : below(5); left > 0; left--) {
      const agentId = `a${hex(16)}`;
      write(
        join(project, id, "subagents", `agent-${agentId}.jsonl`),
        conversation(id, longTail(200_000), isOld, agentId),
      );
    }
    if (below(20) > 0) continue;
    // A fork repeats its source's rows, and only new builds say so.
    const fork = uuid();
    const copied = lines.map((line) =>
      isOld ? line : line.replace(`"sessionId":"${id}"`, `"sessionId":"${fork}","requestSessionId":"${id}"`)
    );
    write(join(project, `${fork}.jsonl`), [...copied, ...conversation(fork, 100_000, isOld)]);
  }
  return total;
}
