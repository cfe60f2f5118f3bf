/** Finds what keeps Turnbook from recording, and mends what it can. */
import { existsSync } from "node:fs";
import type { Finding } from "../../adapters/agents/agent.ts";
import { type AgentName, AGENTS } from "../../adapters/agents/list.ts";
import { createArchive, hasArchive } from "../../adapters/checkpoints/archive.ts";
import { Failure } from "../../adapters/failure.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { configState } from "../../adapters/install/config-file.ts";
import { executableState, linkExecutable } from "../../adapters/install/executable.ts";
import { gitHookProblems } from "../../adapters/install/git-hooks.ts";
import { damageIn } from "../../adapters/store/damage.ts";
import { clearFaults, readFaults } from "../../adapters/store/faults.ts";
import { isEnabled, storePaths } from "../../adapters/store/paths.ts";
import { readSpool } from "../../adapters/store/spool.ts";
import { installedExecutable } from "../../adapters/user-folders.ts";
import { updateActivity } from "../activity.ts";
import { ensureStore } from "../rebuild/rebuild.ts";
import { openRecords, type Records } from "../records.ts";
import { agentFindings, configsOf, enable, installHooksInGit } from "./enable.ts";
import { enabledAgents, setEnabledAgents } from "./enabled-agents.ts";

export interface Check extends Finding {
  /** What was checked. */
  subject: string;
}

const FIX = "run `turnbook doctor --fix`";

/** Every check's result. */
export async function diagnose(repository: Repository): Promise<Check[]> {
  const paths = storePaths(repository.commonDir);
  if (!isEnabled(paths)) {
    return [{ subject: "repository", level: "problem", message: "not enabled; run `turnbook enable`" }];
  }
  const records = await openRecords(repository);
  const settings = records.recorder?.settings;
  const agents = await Promise.all(enabledAgents(paths).map((agent) => checkAgent(agent, repository)));
  return [
    ...outcome(
      "executable",
      executableState() === "ok" ? [] : [`${installedExecutable()} is ${executableState()}; ${FIX}`],
      "in place",
    ),
    ...outcome("store", storeProblems(records), "intact"),
    ...settings ? outcome("settings", settings instanceof Failure ? [settings.message] : [], "valid") : [],
    ...outcome("git hooks", gitHookProblems(repository), "installed"),
    ...agents.flat(),
    ...faultChecks(records),
  ];
}

/** Mends what can be mended without asking, and clears the log of past faults. Gives what the user should know. */
export async function repair(repository: Repository): Promise<Check[]> {
  const paths = storePaths(repository.commonDir);
  if (!isEnabled(paths)) return [];
  const wasDeleted = !existsSync(paths.enabled);
  const store = await ensureStore(repository);
  // The hooks are the newer version's too.
  if (store.state === "newer") return [];
  if (wasDeleted) setEnabledAgents(paths, await agentsWithHooks(repository));
  createArchive(paths, repository.root);
  if (executableState() !== "ok") linkExecutable();
  installHooksInGit(repository);
  for (const agent of enabledAgents(paths)) {
    const { state, user } = await hookState(agent, repository);
    if (state === "missing" || state === "outdated") await enable(repository, { agents: [agent], user });
  }
  const { recorder, problem } = await openRecords(repository);
  if (recorder && !problem) {
    recorder.store.transaction(() => updateActivity(recorder));
    clearFaults(paths);
  }
  if (store.state !== "rebuilt") return [];
  const kept = store.kept ? `; the damaged one is kept as ${store.kept}` : "";
  return [
    { subject: "rebuild", level: "ok", message: `the store was rebuilt from checkpoints and transcripts${kept}` },
    ...store.problems.map((message): Check => ({ subject: "rebuild", level: "warning", message })),
  ];
}

function outcome(subject: string, problems: string[], otherwise: string): Check[] {
  if (problems.length === 0) return [{ subject, level: "ok", message: otherwise }];
  return problems.map((message) => ({ subject, level: "problem", message }));
}

function storeProblems({ recorder, problem, paths }: Records): string[] {
  const problems = problem ? [problem] : [];
  const damage = recorder && damageIn(recorder.store);
  if (damage) problems.push(`${paths.database} is corrupt (${damage}); ${FIX}`);
  const waiting = readSpool(paths).length;
  if (waiting > 0) problems.push(`${waiting} hooks wait in the spool until the store can be written`);
  if (!hasArchive(paths)) problems.push(`${paths.checkpoints} is missing; ${FIX}`);
  return problems;
}

/** How an agent's hooks stand, at the level where they are installed. */
async function hookState(
  agent: AgentName,
  repository: Repository,
): Promise<{ state: ReturnType<typeof configState>; file: string; user: boolean }> {
  const worst = async (user: boolean) => {
    const states = (await configsOf(agent, repository, user)).map((config) => ({
      state: configState(config),
      file: config.file,
      user,
    }));
    return states.find(({ state }) => state !== "installed") ?? states[0];
  };
  const [local, global] = [(await worst(false))!, await worst(true)];
  return local.state !== "installed" && (global?.state === "installed" || global?.state === "outdated")
    ? global
    : local;
}

async function agentsWithHooks(repository: Repository): Promise<AgentName[]> {
  const names = Object.keys(AGENTS) as AgentName[];
  const states = await Promise.all(names.map((agent) => hookState(agent, repository)));
  return names.filter((_, index) => states[index]!.state === "installed" || states[index]!.state === "outdated");
}

async function checkAgent(agent: AgentName, repository: Repository): Promise<Check[]> {
  const { state, file } = await hookState(agent, repository);
  const problems = state === "installed"
    ? []
    : [typeof state === "object" ? state.unreadable : `its hooks are ${state} in ${file}; ${FIX}`];
  const findings = await agentFindings(agent, repository);
  return [
    ...outcome(agent, problems, "hooks installed"),
    ...findings.map((finding) => ({ subject: agent, ...finding })),
  ];
}

function faultChecks({ paths }: Records): Check[] {
  const groups = Map.groupBy(readFaults(paths), ({ source, message }) => `${source}: ${message}`);
  return [...groups].slice(-20).map(([text, faults]) => {
    const last = new Date(faults.at(-1)!.at).toISOString().replace(/\.\d+/, "");
    return {
      subject: "fault",
      level: "warning",
      message: `${text} (${faults.length > 1 ? `${faults.length} times, last ` : ""}${last})`,
    };
  });
}
