import { join } from "node:path";
import { Failure } from "../failure.ts";
import { requireSafeGit, requireSafeTurnbook } from "./allowed-commands.ts";
import type { Cast, Identity } from "./cast.ts";
import { confined, confineValues, writable } from "./confinement.ts";
import { requireValidPattern } from "./pattern.ts";
import { checked } from "./schema-check.ts";
import { type StepName, STEPS, type Written } from "./steps.ts";
import type { Place } from "./yaml-source.ts";

/** Where a process runs, and as whom: null is a person. */
interface Caller {
  cwd: string;
  identity: Identity | null;
}

/** One thing to do in the scratch folder. Its paths are absolute and were checked. */
export type Action =
  | { kind: "append"; path: string; lines: string[]; half: boolean }
  | { kind: "write"; path: string; content: string }
  | { kind: "remove"; path: string }
  | { kind: "rename"; path: string; to: string }
  | { kind: "advance"; milliseconds: number }
  | { kind: "kill"; process: string }
  | { kind: "hook"; agent: string; event: string; stdin: string; refused: unknown } & Caller
  | { kind: "git" } & Written<"git"> & Caller
  | { kind: "turnbook" } & Written<"turnbook"> & Caller;

/** The steps that act, as opposed to those that only arrange other steps. */
export type ActingStep = Exclude<StepName, "set" | "count" | "together" | "steps" | "given_steps">;

/** What a built-in step asks for. Throws if it is malformed or would reach outside the scratch folder. */
export function actionOf(name: ActingStep, step: unknown, place: Place, cast: Cast, actor: string | undefined): Action {
  const { root } = cast;
  const repo = join(root, "repo");
  const target = (path: string) => writable(root, repo, path);
  const caller = (folder = "."): Caller => ({
    cwd: confined(root, repo, folder),
    identity: actor === undefined ? null : cast.identity(actor),
  });
  const linesOf = (given: Written<"append">["append"]) => {
    confineValues(root, given);
    return [given].flat().map((line) => `${asText(line)}\n`);
  };
  const command = (written: Written<"turnbook">): Action => {
    const from = caller(written.in);
    requireSafeTurnbook(root, from.cwd, written.turnbook);
    requireValidPattern([written.json, written.output]);
    return { kind: "turnbook", ...written, ...from };
  };

  switch (name) {
    case "append": {
      const { append, to, half = false } = checked(STEPS.append, step, place);
      return { kind: "append", path: target(to ?? cast.transcript(actor)), lines: linesOf(append), half };
    }
    case "rewrite": {
      const { rewrite, to } = checked(STEPS.rewrite, step, place);
      return { kind: "write", path: target(to ?? cast.transcript(actor)), content: linesOf(rewrite).join("") };
    }
    case "write": {
      const { write, content } = checked(STEPS.write, step, place);
      return { kind: "write", path: target(write), content: asText(content) };
    }
    case "remove":
      return { kind: "remove", path: target(checked(STEPS.remove, step, place).remove) };
    case "rename": {
      const { rename, to } = checked(STEPS.rename, step, place);
      return { kind: "rename", path: target(rename), to: target(to) };
    }
    case "advance":
      return { kind: "advance", milliseconds: checked(STEPS.advance, step, place).advance };
    case "kill":
      return { kind: "kill", process: cast.identity(checked(STEPS.kill, step, place).kill).process };
    case "hook": {
      const { hook: event, payload, stdin, in: folder, refused } = checked(STEPS.hook, step, place);
      if (payload && stdin !== undefined) throw new Failure("a hook takes either payload or stdin, not both");
      const { agent, payload: defaults = {} } = cast.actor(actor);
      const input = stdin ?? { ...cast.fill(defaults, actor, { event }) as object, ...payload };
      confineValues(root, input);
      requireValidPattern(refused);
      const from = { ...caller(folder), identity: cast.identity(actor) };
      return { kind: "hook", agent, event, stdin: asText(input), refused, ...from };
    }
    case "git": {
      const written = checked(STEPS.git, step, place);
      const from = caller(written.in);
      requireSafeGit(root, from.cwd, written.git);
      requireValidPattern(written.output);
      return { kind: "git", ...written, ...from };
    }
    case "turnbook":
      return command(checked(STEPS.turnbook, step, place));
    case "expect_sessions": {
      const { expect_sessions: sessions, in: folder } = checked(STEPS.expect_sessions, step, place);
      return command({ turnbook: ["sessions", "--json"], in: folder, json: { sessions } });
    }
    case "expect_checkpoints": {
      const { expect_checkpoints: checkpoints, of = "HEAD", in: folder } = checked(
        STEPS.expect_checkpoints,
        step,
        place,
      );
      return command({ turnbook: ["explain", of, "--json"], in: folder, json: { checkpoints } });
    }
  }
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
