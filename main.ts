/** Dispatch only: a hook loads none of the commands that people run. */
const args = process.argv.slice(2);

if (args[0] === "hook" && !["--help", "-h"].includes(args[1] ?? "--help")) {
  await (await import("./commands/hook.ts")).run(args.slice(1));
} else if (args[0] === "--scan-logs") {
  await (await import("./recorder/usage/scan-process.ts")).serve();
} else {
  await (await import("./commands/run.ts")).run(args);
}
