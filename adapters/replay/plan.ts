import { Failure } from "../failure.ts";
import { type ActingStep, type Action, actionOf } from "./action.ts";
import { Cast } from "./cast.ts";
import { isMapping } from "./placeholders.ts";
import { checked } from "./schema-check.ts";
import type { Definition, Script } from "./script.ts";
import { Modifiers, STEPS } from "./steps.ts";
import { BadScript, blaming, type Place } from "./yaml-source.ts";

const MAX_STEPS = 100_000;
const MAX_CALL_DEPTH = 32;
const MAX_AT_ONCE = 100;

/** A step that is ready to run. `trail` is its line in the script, then in each definition that led to it. */
export type PlannedStep = { trail: Place[] } & (Action | Together);

/** Lanes that run at the same time, each in its own order. */
export interface Together {
  kind: "together";
  lanes: PlannedStep[][];
  /** How many of their hooks must refuse, when it does not matter which. */
  refusals: number | undefined;
}

interface Scope {
  actor: string | undefined;
  parameters: Record<string, unknown>;
  /** The calls that led here. */
  callers: Place[];
  depth: number;
  /** The steps that the caller passed in, with the scope that they were written in. */
  given?: { steps: unknown[]; place: Place; scope: Scope };
}

/**
 * A script's steps, with definitions expanded and placeholders filled in. Each is made when it is asked for, so `{now}`
 * and the path checks see that moment. A step that cannot be made throws a {@link BadScript}.
 */
export function plan(script: Script, root: string, now: () => number): Generator<PlannedStep> {
  const scope = { actor: undefined, parameters: {}, callers: [], depth: 0 };
  return new Planner(new Cast(script, root, now)).list(script.steps, script.place.at("steps"), scope);
}

class Planner {
  #made = 0;

  constructor(readonly cast: Cast) {}

  *list(steps: unknown[], place: Place, scope: Scope): Generator<PlannedStep> {
    for (const [index, step] of steps.entries()) {
      for (const repetition of this.#repetitions(step, place.at(index), scope)) yield* repetition;
    }
  }

  /** The step once for each of its `times`. */
  #repetitions(written: unknown, place: Place, scope: Scope): Generator<PlannedStep>[] {
    return within(place, scope, () => {
      const step = typeof written === "string" ? { [written]: null } : written;
      if (!isMapping(step)) throw new Failure(`a step is a mapping such as "hook: Stop", got ${JSON.stringify(step)}`);
      const { as, times, ...own } = step;
      const modifiers = checked(Modifiers, this.cast.fill({ as, times }, scope.actor, scope.parameters), place);
      const actor = modifiers.as === undefined ? scope.actor : this.cast.actor(modifiers.as).name;
      const inner = { ...scope, actor, depth: scope.depth + 1 };
      if (inner.depth > MAX_CALL_DEPTH) throw new Failure(`steps use each other more than ${MAX_CALL_DEPTH} deep`);
      this.#made += modifiers.times || 1;
      if (this.#made > MAX_STEPS) throw new Failure(`the script expands to more than ${MAX_STEPS} steps`);
      return Array.from({ length: modifiers.times ?? 1 }, () => this.#once(own, place, inner));
    });
  }

  *#once(step: Record<string, unknown>, place: Place, scope: Scope): Generator<PlannedStep> {
    yield* within(place, scope, () => this.#expand(step, place, scope));
  }

  #expand(step: Record<string, unknown>, place: Place, scope: Scope): Iterable<PlannedStep> {
    const { cast } = this;
    const { definitions } = cast.script;
    const trail = [...scope.callers, place];
    const filled = (value: unknown) => cast.fill(value, scope.actor, scope.parameters);
    const name = Object.keys(step).find((key) =>
      key !== "steps" && (Object.hasOwn(STEPS, key) || definitions.has(key))
    );
    if (name !== undefined && definitions.has(name)) {
      return this.#call(name, definitions.get(name)!, step, place, scope);
    }

    switch (name) {
      case undefined: {
        if (Object.keys(step)[0] === "steps") {
          return this.list(checked(STEPS.steps, step, place).steps, place.at("steps"), scope);
        }
        const known = [...Object.keys(STEPS), ...definitions.keys()];
        throw new Failure(`unknown step "${Object.keys(step)[0] ?? ""}"; the steps are ${known.join(", ")}`);
      }
      case "given_steps": {
        checked(STEPS.given_steps, step, place);
        const { given, actor, depth } = scope;
        return given ? this.list(given.steps, given.place, { ...given.scope, actor, depth }) : [];
      }
      case "together": {
        const { together, refusals } = checked(STEPS.together, step, place);
        const lanes = together.flatMap((lane, index) => this.#repetitions(lane, place.at("together", index), scope));
        if (lanes.length > MAX_AT_ONCE) throw new Failure(`at most ${MAX_AT_ONCE} steps can run together`);
        const planned = lanes.map((lane) => [...lane]);
        if (planned.flat().some(({ kind }) => kind === "together")) throw new Failure("together cannot hold another");
        return [{ kind: "together", lanes: planned, refusals, trail }];
      }
      case "set":
        for (const [key, value] of Object.entries(checked(STEPS.set, filled(step), place).set)) {
          cast.set(scope.actor, key, value);
        }
        return [];
      case "count":
        cast.count(scope.actor, checked(STEPS.count, filled(step), place).count);
        return [];
      default: {
        // A command line is split first, so that a placeholder's value stays one word.
        const line = name === "git" || name === "turnbook" ? step[name] : null;
        const split = typeof line === "string" ? { ...step, [name]: splitWords(line) } : step;
        return [{ ...actionOf(name as ActingStep, filled(split), place, cast, scope.actor), trail }];
      }
    }
  }

  #call(name: string, definition: Definition, step: Record<string, unknown>, place: Place, scope: Scope) {
    const { steps = [], ...passed } = step;
    const known = [...new Set([name, ...Object.keys(definition.with ?? {})])];
    const unknown = Object.keys(passed).find((key) => !known.includes(key));
    if (unknown) {
      throw new BadScript(place.at(unknown), `unknown key "${unknown}"; the keys here are ${known.join(", ")}`);
    }
    if (passed[name] === null && definition.with?.[name] !== undefined) delete passed[name];

    const parameters = this.cast.fill(passed, scope.actor, scope.parameters) as Record<string, unknown>;
    for (const [key, value] of Object.entries(definition.with ?? {})) {
      if (!Object.hasOwn(parameters, key)) parameters[key] = this.cast.fill(value, scope.actor, parameters);
    }
    const given = { steps: checked(STEPS.steps, { steps }, place).steps, place: place.at("steps"), scope };
    const inner = { ...scope, parameters, callers: [...scope.callers, place], given };
    return this.list(definition.steps, definition.place.at("steps"), inner);
  }
}

/** A fault inside a definition is reported at the script's own line, which is where its values came from. */
function within<T>(place: Place, { callers: [caller] }: Scope, work: () => T): T {
  try {
    return blaming(place, work);
  } catch (error) {
    if (!caller || !(error instanceof BadScript) || error.place === caller) throw error;
    throw new BadScript(caller, `${error.reason} (in ${error.place.file}:${error.place.line})`);
  }
}

/** Splits at spaces outside quotes. Nothing else that a shell would do applies. */
function splitWords(line: string): string[] {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(line.replace(quoted, ""))) throw new Failure(`a quote is not closed in: ${line}`);
  const words = line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  return words.map((word) => word.replace(quoted, "$1$2"));
}
