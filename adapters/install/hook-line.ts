const CALL = '"$HOME/.turnbook/bin/turnbook" hook ';

/**
 * The POSIX sh line that runs `turnbook hook <args>`. It passes stdin and stdout through, and is silent on stderr and
 * exits 0 even when the executable is gone or crashes.
 */
export function hookLine(args: string[]): string {
  return guardedCall(args.map(shellWord).join(" "));
}

/** Like {@link hookLine}, for arguments that are already shell text. */
export function guardedCall(words: string): string {
  // Either variable would make a Bun executable run other code. One group, so that a pipe or redirection covers it all.
  return `{ unset BUN_OPTIONS BUN_BE_BUN; ${CALL}${words} || :; } 2>/dev/null`;
}

/** Whether a command in an agent's settings is one that Turnbook installed. */
export function isOurs(command: string): boolean {
  return command.includes(CALL);
}

/** Text as one word of a shell command. */
export function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
