/** What makes Gemini CLI skip installed hooks without saying so. */
import { dirname, join, relative } from "node:path";
import * as z from "zod/mini";
import { realPath } from "../../git/repository.ts";
import { type ConfigEntry, configState } from "../../install/config-file.ts";
import { readJsonc } from "../../jsonc-file.ts";
import type { Finding } from "../agent.ts";
import { configFolder } from "./folders.ts";

const toggle = z.optional(z.boolean());

const settingsSchema = z.object({
  hooksConfig: z.optional(z.object({ enabled: toggle, disabled: z.optional(z.array(z.string())) })),
  security: z.optional(z.object({ folderTrust: z.optional(z.object({ enabled: toggle })) })),
});

/** The reasons why Gemini CLI, started in this repository, would not run the hooks in `entries`. */
export function obstacles(root: string, entries: ConfigEntry[]): Finding[] {
  const [user, project] = [configFolder(), join(root, ".gemini")].map((folder) => {
    const file = join(folder, "settings.json");
    return { file, ...settingsSchema.safeParse(readJsonc(file)).data };
  });
  const findings: Finding[] = [];

  const deciding = [project!, user!].find(({ hooksConfig }) => hooksConfig?.enabled !== undefined);
  if (deciding?.hooksConfig?.enabled === false) {
    findings.push({ level: "problem", message: `it runs no hooks: remove hooksConfig.enabled from ${deciding.file}` });
  }
  for (const { file, hooksConfig } of [user!, project!]) {
    if (!hooksConfig?.disabled?.includes("turnbook")) continue;
    findings.push({
      level: "problem",
      message: `it skips the hooks: take turnbook out of hooksConfig.disabled in ${file}`,
    });
  }
  if (!isTrusted(root, user!.security?.folderTrust?.enabled ?? true)) {
    findings.push({
      level: "warning",
      message:
        "it skips the hooks until this folder is trusted: start gemini here and accept (--skip-trust is not enough)",
    });
  }
  if (configState({ file: user!.file, entries }) === "missing") {
    findings.push({
      level: "ok",
      message:
        "recorded when started in the top folder; for subfolders too, run `turnbook enable --agent gemini-cli --user`",
    });
  }
  return findings;
}

/** Of the rules that cover the folder, the one with the longest path decides. */
function isTrusted(root: string, asksForTrust: boolean): boolean {
  const forced = process.env.GEMINI_CLI_TRUST_WORKSPACE;
  if (forced === "true" || forced === "false") return forced === "true";
  if (!asksForTrust) return true;
  const file = process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(configFolder(), "trustedFolders.json");
  const [rule] = Object.entries(z.record(z.string(), z.string()).safeParse(readJsonc(file)).data ?? {})
    .filter(([path, level]) =>
      !relative(realPath(level === "TRUST_PARENT" ? dirname(path) : path), root).startsWith("..")
    )
    .sort(([a], [b]) => b.length - a.length);
  return rule?.[1] === "TRUST_FOLDER" || rule?.[1] === "TRUST_PARENT";
}
