import type { ConfigEntry } from "../install/config-file.ts";
import { hookLine } from "../install/hook-line.ts";

/**
 * Settings entries in the shape that Claude Code introduced: under `root`, each event has groups of handlers. `events`
 * gives each event's matcher, or null for none; `handler` adds keys such as a timeout.
 */
export function hookGroups(
  agent: string,
  events: Record<string, string | null>,
  { root = ["hooks"], handler = {} }: { root?: string[]; handler?: object } = {},
): ConfigEntry[] {
  return Object.entries(events).map(([event, matcher]) => ({
    path: [...root, event],
    mode: "append",
    value: {
      ...(matcher === null ? {} : { matcher }),
      hooks: [{ type: "command", command: hookLine([agent, event]), ...handler }],
    },
  }));
}
