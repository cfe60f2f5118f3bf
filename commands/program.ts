/** The command line. Each command's file is loaded only when it runs. */
import { Argument, Command, Option } from "commander";
import { AGENT_NAMES } from "../adapters/agents/list.ts";
import manifest from "../package.json" with { type: "json" };
import { GROUPINGS } from "../recorder/usage/grouping.ts";
import { addHelp } from "./help.ts";
import { addAgent, portNumber, positiveInteger } from "./options.ts";

const JSON_OUTPUT = ["--json", "print JSON"] as const;

/** Every command with its arguments and options. */
export function createProgram(): Command {
  const program = new Command("turnbook")
    .description("Records what coding agents do and spend, and links it to your commits.")
    .version(manifest.version, "-V, --version", "print the version")
    .helpOption("-h, --help", "show this help")
    .enablePositionalOptions()
    .exitOverride();

  program.commandsGroup("Set up:");

  program.command("enable").description("install the hooks in this repository")
    .option(
      "--agent <name>",
      `install for this agent, not for all that are found; repeatable: ${AGENT_NAMES.join(", ")}`,
      addAgent,
    )
    .option("--user", "install in the agents' user settings, which cover every worktree and subfolder")
    .option("--shared-hooks", "allow editing a global git hooks folder")
    .option("--no-title", "leave the title command in Antigravity's global settings alone")
    .action(async (options) => (await import("./enable.ts")).run(options));

  program.command("disable").description("remove the hooks; what was recorded stays")
    .option("--agent <name>", "only this agent's; repeatable", addAgent)
    .option("--user", "remove them from the agents' user settings")
    .option("--global", "also give back Antigravity's title command, which all repositories share")
    .action(async (options) => (await import("./disable.ts")).run(options));

  program.command("doctor").description("check that everything can be recorded")
    .option("--fix", "mend hooks, rebuild a damaged store, and clear the log of faults").option(...JSON_OUTPUT)
    .action(async (options) => (await import("./doctor.ts")).run(options));

  program.command("completions").description("print the completion script for a shell")
    .addArgument(new Argument("<shell>", "the shell").choices(["bash", "zsh", "fish"]))
    .action(async (shell) => (await import("./completions.ts")).run(shell, program));

  program.commandsGroup("See what agents did:");

  program.command("status").description("show open sessions and uncommitted work").option(...JSON_OUTPUT)
    .action(async (options) => (await import("./status.ts")).run(options));

  program.command("sessions").description("list sessions with their subagents")
    .argument("[id]", "one session, by its id or the start of it").option(...JSON_OUTPUT)
    .action(async (id, options) => (await import("./sessions.ts")).run(id, options));

  program.command("explain").description("show the prompts and cost behind a commit")
    .argument("[rev]", "a commit or a checkpoint id", "HEAD").option("--transcript", "add the conversations")
    .addOption(new Option("--full", "add them with tool calls and results uncut").implies({ transcript: true }))
    .option(...JSON_OUTPUT)
    .action(async (rev, options) => (await import("./explain.ts")).run(rev, options));

  program.command("log").description("list commits with their prompts and cost")
    .argument("[range...]", "revisions as for git log, such as main..HEAD")
    .option("-n, --max-count <n>", "only the newest n commits", positiveInteger)
    .addOption(
      new Option("--format <format>", "markdown suits a pull request").choices(["text", "markdown"]).conflicts("json"),
    )
    .option(...JSON_OUTPUT)
    .action(async (range, options) => (await import("./log.ts")).run(range, options));

  program.command("blame").description("show the session and prompt behind each line")
    .argument("<file>", "a file in this repository").option(...JSON_OUTPUT)
    .action(async (file, options) => (await import("./blame.ts")).run(file, options));

  program.command("search").description("find text in committed prompts and replies")
    .argument("<text...>", "taken literally, in any case").option(...JSON_OUTPUT)
    .action(async (text, options) => (await import("./search.ts")).run(text, options));

  program.command("usage").description("show tokens and list-price dollars")
    .addOption(new Option("--by <key>", "what a row is").choices(GROUPINGS).default("day"))
    .option("--since <date>", "from this day, as 2027-01-31").option("--until <date>", "up to and including this day")
    .option("--timezone <zone>", "such as Europe/Paris, instead of your own")
    .option("--all", "read every agent's logs on this machine, instead of this repository's records")
    .option(...JSON_OUTPUT).addOption(new Option("--csv", "print CSV").conflicts("json"))
    .action(async (options) => (await import("./usage.ts")).run(options));

  program.command("inspect").description("open a live page of sessions; also as --inspect")
    .argument("[session|script]", "a session's id or the start of it, or a replay script")
    .option("--port <n>", "listen on this port instead of a free one", portNumber)
    .addOption(
      new Option("--format <format>", "print the state chart, or the page as one redacted file")
        .choices(["mermaid", "html"]).conflicts("port"),
    )
    .action(async (target, options) => (await import("./inspect.ts")).run(target, options));

  program.commandsGroup("Limit spending:");

  const budget = program.command("budget").description("show or set the subagents' shared budget")
    .argument("[id]", "one session, by its id or the start of it").option(...JSON_OUTPUT)
    .action(async (id, options) => (await import("./budget/show.ts")).run(id, options));

  budget.command("set").description("set your own caps for each session in this repository")
    .option("--max-cost <usd>", "what a session's subagents may cost together, at list prices")
    .option("--max-tokens <n>", "how many tokens they may use together")
    .option("--max-spawns <n>", "how many subagents a session may start")
    .option("--max-task-cost <usd>", "what one subagent may cost")
    .option("--let-running-finish", "at the shared cap, refuse only new delegation")
    .option("--no-let-running-finish", "at the shared cap, also refuse running subagents' tools (the default)")
    .action(async (options) => (await import("./budget/set.ts")).set(options));

  budget.command("off").description("remove your own caps")
    .action(async () => (await import("./budget/set.ts")).off());

  budget.command("add").description("count an outside cost against a session's budget")
    .argument("<usd>", "the amount").requiredOption("--session <id>", "the session, by its id or the start of it")
    .action(async (usd, options) => (await import("./budget/add.ts")).run(usd, options));

  budget.command("check").description("fail if commits cost more than a limit; for CI")
    .argument("[range]", "the commits, as for git log", "HEAD")
    .requiredOption("--max-cost <usd>", "the limit, at list prices")
    .option("--allow-incomplete", "pass even if checkpoints are missing or calls have no cost").option(...JSON_OUTPUT)
    .action(async (range, options) => (await import("./budget/check.ts")).run(range, options));

  program.command("prices").description("show or update the models' list prices")
    .argument("[model...]", "these models instead").option(...JSON_OUTPUT)
    .action(async (models, options) => (await import("./prices.ts")).run(models, options))
    .command("update").description("fetch a newer price table; the old one stays if that fails")
    .argument("[source]", "a file or URL in the format of genai-prices (default: that project's own)")
    .option(...JSON_OUTPUT)
    .action(async (source, options) => (await import("./prices.ts")).update(source, options));

  program.commandsGroup("Share and maintain:");

  program.command("sync").description("fetch and push checkpoints")
    .option("--remote <name>", "choose the git remote to share them with, now and after each `git push`")
    .addOption(new Option("--off", "forget the chosen remote").conflicts("remote")).option(...JSON_OUTPUT)
    .action(async (options) => (await import("./sync.ts")).run(options));

  program.command("sync-after-push", { hidden: true })
    .action(async () => (await import("./sync-after-push.ts")).run());

  program.command("resume").description("restore the session behind a commit")
    .argument("<rev>", "a commit or a checkpoint id")
    .option("--session <id>", "where it has several: this one, by its id or the start of it").option(...JSON_OUTPUT)
    .action(async (rev, options) => (await import("./resume.ts")).run(rev, options));

  program.command("prune").description("remove old records, or one checkpoint's text")
    .argument("[checkpoint]", "drop the text of this checkpoint, or of this commit's")
    .option("--older-than <age>", "remove the sessions that ended longer ago, such as 90d (h, d, w or y)")
    .option("--checkpoints", "with --older-than: also drop the text of checkpoints that old")
    .option("--remote", "drop the text on the chosen remote too, and so in every clone that syncs")
    .option("--dry-run", "only say what would go").option(...JSON_OUTPUT)
    .action(async (checkpoint, options) => (await import("./prune.ts")).run(checkpoint, options));

  program.command("attach").description("link a session to an existing commit")
    .argument("<session>", "its id or the start of it").argument("[rev]", "the commit", "HEAD").option(...JSON_OUTPUT)
    .action(async (session, rev, options) => (await import("./attach.ts")).run(session, rev, options));

  program.commandsGroup("Test and automate:");

  program.command("replay").description("run scripted sessions through the real hooks")
    .argument("<script...>", "YAML files, or folders of them")
    .option("--html <folder>", "write the inspector's page for each script that fails")
    .option("--junit <file>", "write JUnit XML").option("--keep", "keep the scratch folders").option(...JSON_OUTPUT)
    .action(async (scripts, options) => (await import("./replay.ts")).run(scripts, options));

  program.command("redact-batch", { hidden: true }).action(async () => (await import("./redact-batch.ts")).run());

  program.command("export").description("print a session as a redacted replay script")
    .argument("<session>", "its id or the start of it").option("--json", "print the script as JSON instead of YAML")
    .option("--no-check", "do not replay it to see whether it passes")
    .action(async (id, options) => (await import("./export.ts")).run(id, options));

  program.command("hook").description("record an event; the installed hooks call this")
    .argument("<agent>", "an agent's name, or git").argument("<event>", "its name for the event on stdin")
    .option("--wrap <command>", "for `antigravity title`: run this title command afterwards");

  return addHelp(program);
}
