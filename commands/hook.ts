/** What installed configs call. Whatever goes wrong, it prints nothing and exits 0. */
import { type AgentEntry, type AgentName, AGENTS, isAgentName } from "../adapters/agents/list.ts";
import { Failure, messageOf } from "../adapters/failure.ts";
import { findRepository } from "../adapters/git/repository.ts";
import { logFault } from "../adapters/store/faults.ts";
import { isEnabled, storePaths } from "../adapters/store/paths.ts";

export async function run([caller = "", event = "", ...rest]: string[]): Promise<void> {
  try {
    if (caller === "git") await (await import("./git-hook.ts")).run(event, rest);
    else if (isAgentName(caller)) await runAgentHook(caller, event, rest);
    else throw new Failure("unknown agent");
  } catch (error) {
    report(`${caller} ${event}`, messageOf(error));
  }
}

async function runAgentHook(agent: AgentName, event: string, args: string[]): Promise<void> {
  const { feeds = {} }: AgentEntry = AGENTS[agent];
  if (Object.hasOwn(feeds, event)) (await feeds[event]!()).run(args);
  else await (await import("./agent-hook.ts")).run(agent, event);
}

/** Input that cannot be read names no repository, so its fault goes to the one that the hook runs in. */
function report(source: string, message: string): void {
  try {
    const repository = findRepository(process.cwd());
    const paths = repository && storePaths(repository.commonDir);
    if (paths && isEnabled(paths)) logFault(paths, source, message);
  } catch {
    // The working folder is gone, and with it the place to report to.
  }
}
