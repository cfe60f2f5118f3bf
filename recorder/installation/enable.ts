/** Installs Turnbook in a repository, and takes it out again. */
import { join, relative } from "node:path";
import type { Finding } from "../../adapters/agents/agent.ts";
import { AGENT_NAMES, type AgentName, AGENTS } from "../../adapters/agents/list.ts";
import { createArchive } from "../../adapters/checkpoints/archive.ts";
import { Failure, messageOf } from "../../adapters/failure.ts";
import type { Repository } from "../../adapters/git/repository.ts";
import { type ConfigFile, configState, installConfig, removeConfig } from "../../adapters/install/config-file.ts";
import { addExclude, removeExclude } from "../../adapters/install/exclude.ts";
import { linkExecutable } from "../../adapters/install/executable.ts";
import { installGitHooks, removeGitHooks } from "../../adapters/install/git-hooks.ts";
import { storePaths } from "../../adapters/store/paths.ts";
import { userFolder } from "../../adapters/user-folders.ts";
import { updateActivity } from "../activity.ts";
import { budgetInForce } from "../budget/in-force.ts";
import { ensureStore } from "../rebuild/rebuild.ts";
import { Recorder } from "../recorder.ts";
import { detectAgents } from "./detect.ts";
import { enabledAgents, setEnabledAgents } from "./enabled-agents.ts";

export interface InstallOptions {
  /** None means every agent that is detected, or for `disable` all of them. */
  agents: AgentName[];
  /** Use the agents' user-level settings, which cover every worktree and subfolder. */
  user?: boolean;
  /** Allow editing a hooks folder that the global git configuration names. */
  sharedHooks?: boolean;
}

export interface Installed {
  agent: AgentName;
  /** The settings files that hold its hooks, or held them. */
  files: string[];
}

/** A settings file of one agent, with the folder that remembers how to give it back. */
type Config = ConfigFile & { personal?: boolean; undo: string };

/** Where an agent's hooks go: in the repository, or at the user's level. */
export async function configsOf(agent: AgentName, repository: Repository, user: boolean): Promise<Config[]> {
  const { setup } = await AGENTS[agent].setup();
  const undo = user ? join(userFolder(), "undo") : storePaths(repository.commonDir).undo;
  return (user ? setup.userConfigs() : setup.repositoryConfigs(repository)).map((config) => ({ ...config, undo }));
}

/** Installs the agents' hooks and git's. Running it again repairs them. Gives what stands in the way of git's. */
export async function enable(
  repository: Repository,
  { agents: named, user = false, sharedHooks }: InstallOptions,
): Promise<{ installed: Installed[]; problems: string[] }> {
  const paths = storePaths(repository.commonDir);
  const agents = named.length > 0 ? named : [...new Set([...enabledAgents(paths), ...await detectAgents(repository)])];
  if (agents.length === 0) {
    throw new Failure(`found no coding agent; name one with --agent (${AGENT_NAMES.join(", ")})`);
  }
  const plans = await Promise.all(
    agents.map(async (agent) => ({ agent, configs: await configsOf(agent, repository, user) })),
  );
  // Nothing is installed unless everything can be.
  for (const state of plans.flatMap(({ configs }) => configs.map(configState))) {
    if (typeof state === "object") throw new Failure(state.unreadable);
  }

  await ensureStore(repository);
  const recorder = new Recorder(repository, 5000);
  createArchive(paths, repository.root);
  linkExecutable();
  for (const config of plans.flatMap(({ configs }) => configs)) {
    installConfig(config, config.undo);
    if (config.personal) addExclude(repository, relative(repository.root, config.file), config.undo);
  }
  const problems = installHooksInGit(repository, sharedHooks);
  setEnabledAgents(paths, [...enabledAgents(paths), ...agents]);
  recorder.store.transaction(() => updateActivity(recorder));
  recorder.store.close();
  // A budget that came with the repository is remembered before anything can happen to its file.
  budgetInForce(repository);
  return {
    installed: plans.map(({ agent, configs }) => ({ agent, files: configs.map(({ file }) => file) })),
    problems,
  };
}

/** What else stands between the agent and its hooks. Settings that cannot be read for this are only a warning. */
export async function agentFindings(agent: AgentName, repository: Repository): Promise<Finding[]> {
  try {
    return (await AGENTS[agent].setup()).setup.check?.(repository) ?? [];
  } catch (error) {
    return [{ level: "warning", message: messageOf(error) }];
  }
}

/** Makes git call Turnbook, and gives what stands in the way. */
export function installHooksInGit(repository: Repository, sharedHooks?: boolean): string[] {
  const variables = AGENT_NAMES.flatMap((name): string[] => AGENTS[name].sessionVariables);
  return installGitHooks(repository, storePaths(repository.commonDir).undo, { variables, sharedHooks }).problems;
}

/** Removes the agents' hooks, and git's with the last agent's. What was recorded stays. */
export async function disable(
  repository: Repository,
  { agents: named, user = false }: InstallOptions,
): Promise<{ removed: Installed[]; stillEnabled: AgentName[] }> {
  const paths = storePaths(repository.commonDir);
  const removed: Installed[] = [];
  for (const agent of named.length > 0 ? named : AGENT_NAMES) {
    const files: string[] = [];
    for (const config of (await configsOf(agent, repository, user)).reverse()) {
      // Another agent's broken settings file holds nothing of ours.
      if (typeof configState(config) === "object" && !enabledAgents(paths).includes(agent)) continue;
      if (removeConfig(config, config.undo)) files.unshift(config.file);
      if (config.personal) removeExclude(repository, relative(repository.root, config.file), config.undo);
    }
    if (files.length > 0) removed.push({ agent, files });
  }
  const stillEnabled = named.length > 0 ? enabledAgents(paths).filter((agent) => !named.includes(agent)) : [];
  if (stillEnabled.length === 0) removeGitHooks(repository, paths.undo);
  setEnabledAgents(paths, stillEnabled.length > 0 ? stillEnabled : null);
  return { removed, stillEnabled };
}
