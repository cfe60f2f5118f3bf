import { join } from "node:path";
import { Failure } from "../failure.ts";
import { requireAgentVariable } from "./allowed-commands.ts";
import { confineValues } from "./confinement.ts";
import { fill, fillText } from "./placeholders.ts";
import type { Actor, Script } from "./script.ts";
import { blaming, requireWithinLimits } from "./yaml-source.ts";

/** What a process needs to run as an actor's agent. */
export interface Identity {
  /** Names the stand-in for the agent's process. */
  process: string;
  env: Record<string, string>;
}

/** A script's actors, their variables as the steps so far left them, and so the value of every placeholder. */
export class Cast {
  readonly #variables = new Map<string, Map<string, unknown>>();

  constructor(readonly script: Script, readonly root: string, readonly now: () => number) {
    for (const [name, actor] of script.actors) {
      this.#variables.set(name, new Map());
      for (const [key, value] of Object.entries(actor.vars ?? {})) {
        blaming(actor.place.at("vars", key), () => this.set(name, key, this.fill(value, name)));
      }
      for (const key of Object.keys(actor.env ?? {})) {
        blaming(actor.place.at("env", key), () => requireAgentVariable(key, agentsOf(script)));
      }
    }
  }

  /** The actor of that name, or the first when none is named. */
  actor(name: string | undefined): Actor & { name: string } {
    const names = [...this.script.actors.keys()];
    if (names.length === 0) throw new Failure("this needs an actor; add one under actors");
    const actor = this.script.actors.get(name ?? names[0]!);
    if (!actor) throw new Failure(`unknown actor "${name}"; the actors are ${names.join(", ")}`);
    return { ...actor, name: name ?? names[0]! };
  }

  set(actor: string | undefined, key: string, value: unknown): void {
    this.#variables.get(this.actor(actor).name)!.set(key, value);
  }

  /** Adds one to a variable, which starts at 0. */
  count(actor: string | undefined, key: string): void {
    const value = this.#variables.get(this.actor(actor).name)!.get(key) ?? 0;
    if (typeof value !== "number") throw new Failure(`cannot count ${key}: it is not a number`);
    this.set(actor, key, value + 1);
  }

  /** `value` with its placeholders filled in, from `parameters` first and then from the actor. */
  fill(value: unknown, actor: string | undefined, parameters: Record<string, unknown> = {}): unknown {
    const filled = fill(value, (name) => this.#lookUp(name, actor, parameters));
    requireWithinLimits(filled);
    return filled;
  }

  /** The actor's transcript, as its script wrote the path. */
  transcript(name: string | undefined): string {
    const actor = this.actor(name);
    if (!actor.transcript) throw new Failure(`the actor "${actor.name}" has no transcript; give it one`);
    return fillText(actor.transcript, (key) => {
      if (/(^|\.)transcript$/.test(key)) throw new Failure("a transcript's path cannot use {transcript}");
      return this.#lookUp(key, name, {});
    });
  }

  identity(name: string | undefined): Identity {
    const actor = this.actor(name);
    const text = (template: string) => fillText(template, (key) => this.#lookUp(key, name, {}));
    const env = Object.fromEntries(Object.entries(actor.env ?? {}).map(([key, value]) => [key, text(value)]));
    confineValues(this.root, env);
    return { process: text(actor.process ?? actor.name), env };
  }

  #lookUp(name: string, actor: string | undefined, parameters: Record<string, unknown>): unknown {
    const [owner = "", key] = name.split(".");
    if (key) {
      const named = this.script.actors.has(owner) ? owner : this.#lookUp(owner, actor, parameters);
      return this.#lookUp(key, this.actor(String(named)).name, {});
    }
    if (Object.hasOwn(parameters, name)) return parameters[name];
    const variables = this.script.actors.size ? this.#variables.get(this.actor(actor).name) : undefined;
    if (variables?.has(name)) return variables.get(name);
    if (name === "home" || this.script.repositories.includes(name)) return join(this.root, name);
    switch (name) {
      case "scratch":
        return this.root;
      case "actor":
        return this.actor(actor).name;
      case "transcript":
        return this.transcript(actor);
      case "now":
        return new Date(this.now()).toISOString();
      case "now_seconds":
        return new Date(this.now()).toISOString().replace(/\.\d+/, "");
      case "now_ms":
        return this.now();
      default:
        throw new Failure(`unknown placeholder {${name}}; write {{${name}}} for the text itself`);
    }
  }
}

/** The agents that a script's actors use, each once. */
export function agentsOf(script: Script): string[] {
  return [...new Set([...script.actors.values()].map(({ agent }) => agent))];
}
