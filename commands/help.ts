/** How help and usage errors read. */
import { type Command, Help } from "commander";
import { Failure } from "../adapters/failure.ts";
import { warn } from "./output/terminal.ts";

const FIRST_STEPS = `
To start, run \`turnbook enable\` in a repository, use your agent and commit.
\`turnbook explain\` then shows the work behind the commit.`;

/** Gives the finished program its `help` command, and each command's errors a pointer to its own help. */
export function addHelp(program: Command): Command {
  program.command("help").helpGroup("Set up:").description("show a command's arguments and options")
    .argument("[command...]", "such as `budget set`")
    .action((names: string[]) => names.reduce(subcommand, program).help());
  configure(program, program.name());
  return program.addHelpText("after", FIRST_STEPS);
}

function subcommand(parent: Command, name: string): Command {
  const command = parent.commands.find((each) => each.name() === name);
  if (!command) throw new Failure(`unknown command '${name}'; \`turnbook --help\` lists them`, 2);
  return command;
}

function configure(command: Command, path: string): void {
  command.showHelpAfterError(`See \`${path} --help\`.`)
    .configureOutput({ outputError: (message) => warn(message.replace(/^error: /, "").trimEnd()) })
    // Nearly every command has options, so in a list the word only takes room.
    .configureHelp({ subcommandTerm: (each) => new Help().subcommandTerm(each).replace(" [options]", "") });
  for (const each of command.commands) configure(each, `${path} ${each.name()}`);
}
