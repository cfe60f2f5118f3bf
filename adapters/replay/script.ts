import { readdirSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import * as z from "zod/mini";
import { Failure, unlessMissing } from "../failure.ts";
import { checked } from "./schema-check.ts";
import { Mapping, Name, STEPS } from "./steps.ts";
import { BadScript, type Place, readYaml } from "./yaml-source.ts";

const SCRIPT_NAME = /\.(ya?ml|json)$/;
const RESERVED_FOLDERS = ["scratch", "home", "repo", "tmp"];

const Actor = z.strictObject({
  agent: Name,
  process: z.optional(z.string()),
  transcript: z.optional(z.string()),
  payload: z.optional(Mapping),
  env: z.optional(z.record(Name, z.string())),
  vars: z.optional(z.record(Name, z.unknown())),
});
const Definition = z.strictObject({ with: z.optional(z.record(Name, z.unknown())), steps: z.array(z.unknown()) });
const ScriptFile = z.strictObject({
  about: z.optional(z.string()),
  include: z.optional(z.array(z.string().check(z.regex(SCRIPT_NAME, "must name a .yaml or .json file")))),
  repositories: z.optional(z.array(Name)),
  files: z.optional(z.record(z.string(), z.string())),
  actors: z.optional(z.record(Name, Actor)),
  define: z.optional(z.record(Name, Definition)),
  steps: z.optional(z.array(z.unknown())),
});

/** Someone who fires hooks: a session or a subagent. Its values still hold placeholders. */
export type Actor = z.infer<typeof Actor> & { place: Place };
/** A step that the script defines from other steps. */
export type Definition = z.infer<typeof Definition> & { place: Place };

/** A script with what it includes. Its steps are checked when they are planned. */
export interface Script {
  about: string | null;
  /** The repositories' folder names, `repo` first. */
  repositories: string[];
  /** What each repository's first commit holds. */
  files: Map<string, { content: string; place: Place }>;
  actors: Map<string, Actor>;
  definitions: Map<string, Definition>;
  steps: unknown[];
  /** The top of the file that the steps are in. */
  place: Place;
}

/** Reads a script and its includes, or throws a {@link BadScript}. */
export function loadScript(file: string): Script {
  const { value, place } = readYaml(file);
  const script: Script = {
    about: null,
    repositories: ["repo"],
    files: new Map(),
    actors: new Map(),
    definitions: new Map(),
    steps: [],
    place,
  };
  absorb(script, value, place, new Set([resolve(file)]));
  if (script.steps.length === 0) throw new BadScript(place.at("steps"), "the script has no steps");
  return script;
}

/** Includes go in first, so that a file's own steps, actor, definition or file replace included ones. */
function absorb(script: Script, value: unknown, place: Place, seen: Set<string>): void {
  const part = checked(ScriptFile, value, place);
  for (const [index, name] of (part.include ?? []).entries()) {
    const file = isAbsolute(name) ? name : join(dirname(place.file), name);
    if (seen.has(resolve(file))) continue;
    seen.add(resolve(file));
    if (!unlessMissing(() => statSync(file))) throw new BadScript(place.at("include", index), `there is no ${file}`);
    const source = readYaml(file);
    absorb(script, source.value, source.place, seen);
  }
  if (part.about) script.about = part.about;
  if (part.steps) Object.assign(script, { steps: part.steps, place });
  for (const name of part.repositories ?? []) {
    if (RESERVED_FOLDERS.includes(name) || script.repositories.includes(name) || name.includes(".")) {
      throw new BadScript(place.at("repositories"), `"${name}" is taken or holds a dot; choose another name`);
    }
    script.repositories.push(name);
  }
  for (const [path, content] of Object.entries(part.files ?? {})) {
    script.files.set(path, { content, place: place.at("files", path) });
  }
  for (const [name, actor] of Object.entries(part.actors ?? {})) {
    script.actors.set(name, { ...actor, place: place.at("actors", name) });
  }
  for (const [name, definition] of Object.entries(part.define ?? {})) {
    if (Object.hasOwn(STEPS, name)) throw new BadScript(place.at("define", name), `"${name}" is a built-in step`);
    script.definitions.set(name, { ...definition, place: place.at("define", name) });
  }
}

/** The scripts that these files and folders name. In a folder, names that start with `_` or `.` are left out. */
export function findScripts(paths: string[]): string[] {
  return paths.flatMap((path) => {
    if (!unlessMissing(() => statSync(path))?.isDirectory()) return [path];
    const names = readdirSync(path, { recursive: true, encoding: "utf8" })
      .filter((name) => SCRIPT_NAME.test(name) && !name.split(sep).some((part) => /^[_.]/.test(part)));
    if (names.length === 0) throw new Failure(`${path} holds no .yaml, .yml or .json script`, 2);
    return names.sort().map((name) => join(path, name));
  });
}
