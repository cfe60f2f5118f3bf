import { expect, test } from "bun:test";
import { statSync } from "node:fs";
import { join } from "node:path";
import { ClaudeSession } from "../support/claude-session.ts";
import { History, line } from "../support/history.ts";
import { BINARY } from "../support/sandbox.ts";

test("200 commits all get the right trees while hooks loop", async () => {
  const box = new History();
  const session = new ClaudeSession(box).prompt("Loop").call(1, 1);
  let isCommitting = true;
  const script = "for n in $(seq 200); do echo $n >n.txt; git add n.txt; git commit -qm $n; done";
  const commits = box.start("sh", ["-ec", script]).done.finally(() => isCommitting = false);
  for (let round = 0; isCommitting; round++) {
    const fields = {
      prompt_id: `p${round}`,
      prompt: "Go",
      tool_name: "Bash",
      tool_input: { command: "ls" },
      tool_use_id: `t${round}`,
    };
    for (const event of ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"]) {
      const input = JSON.stringify(session.payload({ hook_event_name: event, ...fields }));
      expect(await box.start(BINARY, ["hook", "claude-code", event], { input }).done).toEqual({
        status: 0,
        stdout: "",
        stderr: "",
      });
    }
  }
  expect(await commits).toEqual({ status: 0, stdout: "", stderr: "" });
  const changes = box.git(["log", "--reverse", "-p", "--format=", "HEAD~200.."]).match(/^\+.*/gm);
  expect(changes).toEqual(Array.from({ length: 200 }, (_, index) => ["+++ b/n.txt", `+${index + 1}`]).flat());
}, 300_000);

test("no hook or report writes the index, even one that needs a refresh", () => {
  const box = new History();
  box.sh("touch -t 202001010000 README.md");
  const signature = () => ["ino", "mtimeMs"].map((field) => statSync(join(box.repo, ".git/index"))[field]);
  const before = signature();
  new ClaudeSession(box).prompt("A").write("a.txt", line("a")).shell("echo b >b.txt").stop();
  box.write(".git/message", "Subject\n");
  box.turnbook(["hook", "git", "prepare-commit-msg", ".git/message", "message"]);
  expect(box.json(["status"]).sessions[0].pending_files).toEqual(["a.txt", "b.txt"]);
  expect(signature()).toEqual(before);
});

test("a long session's checkpoints list its ten files and hold its transcript once", () => {
  const box = new History();
  box.sh("git worktree add -q nested; cd nested; seq 5000 | xargs touch");
  const session = new ClaudeSession(box);
  const filler = "Some words that stand for a long answer. ".repeat(2500);
  const paths = Array.from({ length: 10 }, (_, index) => `f${index}.txt`);
  for (let turn = 0; turn < 200; turn++) {
    session.prompt(`Turn ${turn}`).call(10, 1, { text: `answer-${turn} ${filler}` });
    if (turn % 20 === 0) session.shell(`echo ${turn} >${paths[0]}`);
    else session.write(paths[turn % 10], line(turn));
    session.stop();
    if (turn % 4 === 3) box.sh(`git add f*.txt; git commit -qm ${turn}`);
  }
  expect(statSync(session.transcript).size).toBeGreaterThan(20e6);
  const { files_touched, checkpoints } = session.report();
  expect([files_touched, checkpoints.length]).toEqual([paths, 50]);
  const metadata = checkpoints.map((id) => JSON.parse(box.checkpointFile(id, "metadata.json")));
  expect([...new Set(metadata.flatMap((it) => it.files_touched))].sort()).toEqual(paths);
  const answers = checkpoints.flatMap((id) => box.checkpointFile(id, "0/transcript.jsonl").match(/answer-\d+/g));
  expect(answers).toEqual(Array.from({ length: 200 }, (_, turn) => `answer-${turn}`));
}, 300_000);
