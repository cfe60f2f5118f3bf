/** Results go to stdout and everything else to stderr. Colour is for terminals only. */

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export type Style = keyof typeof CODES;

export function paint(style: Style, text: string): string {
  const wanted = process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return wanted && text ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text;
}

/** Text from an agent or a repository, with the characters that could steer a terminal made visible. */
export function harmless(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(
    /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
    escapeCharacter,
  );
}

/** {@link harmless} text on one line, cut to at most `width` characters. */
export function oneLine(text: string, width = Infinity): string {
  const characters = [...harmless(text.slice(0, width * 8).replace(/\s+/g, " ").trim())];
  return characters.length > width ? `${characters.slice(0, width - 1).join("")}…` : characters.join("");
}

export function print(lines: string | string[]): void {
  process.stdout.write(`${[lines].flat().join("\n")}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2).replace(/[\x7f-\x9f]/g, escapeCharacter));
}

export function warn(message: string): void {
  process.stderr.write(`turnbook: ${harmless(message)}\n`);
}

function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
