/** Reads what the user has allowed Codex to run. Only the user approves a hook, so nothing here writes. */
import { createHash } from "node:crypto";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import * as z from "zod/mini";
import { Failure, messageOf } from "../../failure.ts";
import { realPath } from "../../git/repository.ts";
import { isOurs } from "../../install/hook-line.ts";
import { readJsonc } from "../../jsonc-file.ts";
import { readText } from "../../text-file.ts";
import { parseInput } from "../payload.ts";
import { maybeText } from "../schemas.ts";
import { codexHome } from "./folders.ts";

const configSchema = z.object({
  projects: z.optional(z.record(z.string(), z.object({ trust_level: maybeText }))),
  features: z.optional(z.object({ hooks: z.optional(z.unknown()) })),
  hooks: z.optional(z.object({
    state: z.optional(z.record(z.string(), z.object({ trusted_hash: maybeText, enabled: z.optional(z.boolean()) }))),
  })),
});

const hooksSchema = z.object({
  hooks: z.record(
    z.string(),
    z.array(z.object({
      matcher: z.optional(z.string()),
      hooks: z.catch(z.array(z.object({ command: maybeText, timeout: z.optional(z.number()) })), []),
    })),
  ),
});

/** The parts of the user's `config.toml` that decide whether a hook runs. */
export type Trust = z.infer<typeof configSchema>;

/** One of our hooks as Codex identifies it: by its place in its file, and by a hash of its definition. */
export interface Hook {
  key: string;
  hash: string;
}

export function readTrust(): Trust {
  const file = join(codexHome(), "config.toml");
  try {
    return parseInput(configSchema, parseToml(readText(file) ?? ""), "unexpected setting");
  } catch (error) {
    // The parser's further lines quote the file, which may hold keys.
    throw new Failure(`cannot tell whether the hooks are trusted: ${file}: ${messageOf(error).split("\n")[0]}`);
  }
}

/** Our hooks in a `hooks.json`. */
export function ourHooks(file: string): Hook[] {
  return Object.entries(hooksSchema.safeParse(readJsonc(file)).data?.hooks ?? {}).flatMap(([event, groups]) => {
    const event_name = event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
    const usualTimeout = event === "SessionEnd" || event === "Interrupt" ? 1 : 600;
    return groups.flatMap(({ matcher, hooks }, group) =>
      hooks.flatMap(({ command, timeout = usualTimeout }, index) => {
        if (!command || !isOurs(command)) return [];
        // Codex hashes this with its keys sorted.
        const definition = { event_name, hooks: [{ async: false, command, timeout, type: "command" }], matcher };
        const hash = `sha256:${createHash("sha256").update(JSON.stringify(definition)).digest("hex")}`;
        return [{ key: `${file}:${event_name}:${group}:${index}`, hash }];
      })
    );
  });
}

/** Whether the first of these folders that the user has decided on is trusted. */
export function isTrustedProject({ projects = {} }: Trust, folders: string[]): boolean {
  const levels = new Map(Object.entries(projects).map(([folder, { trust_level }]) => [realPath(folder), trust_level]));
  return folders.map((folder) => levels.get(folder)).find(Boolean) === "trusted";
}

/** Why Codex would skip some of these hooks, each with the way out. */
export function approvalProblems({ features, hooks: saved }: Trust, hooks: Hook[]): string[] {
  const unapproved = hooks.filter(({ key, hash }) => saved?.state?.[key]?.trusted_hash !== hash).length;
  const off = hooks.filter(({ key }) => saved?.state?.[key]?.enabled === false).length;
  return [
    features?.hooks === false && `hooks are switched off; remove features.hooks from ${codexHome()}/config.toml`,
    unapproved > 0 &&
    `${unapproved} of ${hooks.length} hooks are not trusted yet, and Codex skips them; start \`codex\` and approve them under "Hooks need review"`,
    off > 0 && `${off} of ${hooks.length} hooks are disabled; switch them on with /hooks in Codex`,
  ].filter((problem) => problem !== false);
}
