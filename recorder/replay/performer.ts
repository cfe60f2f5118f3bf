import { appendFileSync, mkdirSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { Failure, messageOf } from "../../adapters/failure.ts";
import type { Action } from "../../adapters/replay/action.ts";
import { parsedJson } from "../../adapters/replay/confinement.ts";
import { differences, formatDifferences } from "../../adapters/replay/pattern.ts";
import type { PlannedStep, Together } from "../../adapters/replay/plan.ts";
import type { Finished, Scratch } from "../../adapters/replay/scratch.ts";
import type { Place } from "../../adapters/replay/yaml-source.ts";

/** Types the text above whatever git put in the message file, as a person would. */
const TYPING_EDITOR = `typing() { { printf %s "$TYPED"; cat "$1"; } >"$1.typed" && mv "$1.typed" "$1"; }; typing`;

/** A step that did not go as its script expects. */
export class StepFailure extends Failure {
  constructor(readonly trail: Place[], message: string) {
    super(message);
  }
}

/** Carries out planned steps in one scratch folder. */
export class Performer {
  /** By transcript, the rest of a line that was written only half. */
  readonly #unwritten = new Map<string, Buffer>();

  constructor(readonly scratch: Scratch) {}

  /** Does one step, or throws a {@link StepFailure}. With `refusals`, a hook may refuse and is counted there. */
  async perform(step: PlannedStep, refusals?: { count: number }): Promise<void> {
    try {
      await (step.kind === "together" ? this.#together(step) : this.#act(step, refusals));
    } catch (error) {
      throw error instanceof StepFailure ? error : new StepFailure(step.trail, messageOf(error));
    }
  }

  async #together({ lanes, refusals: expected }: Together): Promise<void> {
    const refusals = expected === undefined ? undefined : { count: 0 };
    // Every lane ends before a failure is reported, so that no process is left writing to a removed folder.
    const outcomes = await Promise.allSettled(lanes.map(async (lane) => {
      for (const step of lane) await this.perform(step, refusals);
    }));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    requireMatch("together", { refusals: expected }, { refusals: refusals?.count });
  }

  async #act(action: Action, refusals?: { count: number }): Promise<void> {
    const { scratch } = this;
    switch (action.kind) {
      case "append":
        return this.#append(action);
      case "write":
        this.#unwritten.delete(action.path);
        return this.#change(action.path, () => writeFileSync(action.path, action.content));
      case "remove":
        return rmSync(action.path, { recursive: true });
      case "rename":
        mkdirSync(dirname(action.to), { recursive: true });
        return renameSync(action.path, action.to);
      case "advance":
        scratch.clockOffset += action.milliseconds;
        return;
      case "kill":
        if (await scratch.standIns.kill(action.process)) return;
        throw new Failure(`the process of ${action.process} is not running; its first hook starts it`);
      case "hook":
        return this.#hook(action, refusals);
      case "git": {
        const { editor, fails = false, output } = action;
        const env = editor === undefined
          ? undefined
          : { GIT_EDITOR: editor === false ? "false" : TYPING_EDITOR, TYPED: editor || "" };
        const finished = await scratch.git(action.git, { ...action, env });
        return requireOutcome(`git ${action.git.join(" ")}`, finished, { exit: fails ? { $not: 0 } : 0, output });
      }
      case "turnbook": {
        const { turnbook: args, exit = 0, output, json } = action;
        return requireOutcome(`turnbook ${args.join(" ")}`, await scratch.turnbook(args, action), {
          exit,
          output,
          json,
        });
      }
    }
  }

  async #hook(action: Action & { kind: "hook" }, refusals?: { count: number }): Promise<void> {
    const args = ["hook", action.agent, action.event];
    const { status, stdout, stderr } = await this.scratch.turnbook(args, action);
    const name = `turnbook ${args.join(" ")}`;
    requireMatch(name, { exit: 0, stderr: "" }, { exit: status, stderr });
    if (refusals && stdout) refusals.count++;
    const { refused = refusals && stdout !== "" } = action;
    if (!refused) requireMatch(`${name} must be silent`, { stdout: "" }, { stdout });
    else if (!stdout) throw new Failure(`${name} must refuse, but it printed nothing`);
    else if (refused !== true) requireMatch(name, { refusal: refused }, { refusal: parsedJson(stdout) ?? stdout });
  }

  #append({ path, lines, half }: Action & { kind: "append" }): void {
    const bytes = Buffer.concat([this.#unwritten.get(path) ?? Buffer.alloc(0), Buffer.from(lines.join(""))]);
    const cut = bytes.length - (half ? Math.ceil(Buffer.byteLength(lines.at(-1) ?? "") / 2) : 0);
    this.#unwritten.set(path, bytes.subarray(cut));
    this.#change(path, () => appendFileSync(path, bytes.subarray(0, cut)));
  }

  #change(path: string, write: () => void): void {
    mkdirSync(dirname(path), { recursive: true });
    write();
    // The file must look as new to the recorder, whose clock the script has moved.
    if (this.scratch.clockOffset) utimesSync(path, new Date(this.scratch.now()), new Date(this.scratch.now()));
  }
}

/** Throws with a diff unless a command ended as expected. `output` is its stdout and stderr, trimmed. */
export function requireOutcome(
  name: string,
  { status, stdout, stderr }: Finished,
  { exit, output, json }: { exit: unknown; output?: unknown; json?: unknown },
): void {
  const printed = (stdout + stderr).trim();
  if (differences(exit, status).length) throw new Failure(`${name} exited with ${status}\n${printed}`.trim());
  if (output !== undefined) requireMatch(name, { output }, { output: printed });
  if (json === undefined) return;
  const actual = parsedJson(stdout);
  if (actual === undefined) throw new Failure(`${name} printed no JSON; does it have --json?\n${printed}`);
  requireMatch(name, json, actual);
}

function requireMatch(name: string, pattern: unknown, actual: unknown): void {
  const found = differences(pattern, actual);
  if (found.length) throw new Failure(`${name}\n${formatDifferences(found)}`);
}
