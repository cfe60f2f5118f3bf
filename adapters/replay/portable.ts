/** Makes values from this machine fit for a script: its folders become placeholders, and other text stays as it is. */
import { join } from "node:path";
import { confineValues, parsedJson } from "./confinement.ts";
import { escapePlaceholders, isMapping } from "./placeholders.ts";

/** Stands for the scratch folder when asking whether replay would accept a value. */
const SCRATCH = "/turnbook-scratch";

/** A function that copies a JSON value for a script. `folders` gives the placeholder's name for each absolute path. */
export function portableValues(folders: Map<string, string>): (value: unknown) => unknown {
  const replacements = new Map<string, string>();
  for (const [folder, name] of folders) {
    if (folder === "/") continue;
    replacements.set(folder, `{${name}}`);
    // Agents name a project's folder after its path, which would give away the user's name.
    const flattened = folder.slice(1).replace(/[^A-Za-z0-9]/g, "-");
    if (folder.lastIndexOf("/") === 0) continue;
    for (const form of [flattened, folder.slice(1).replaceAll("/", "-")]) replacements.set(form, name);
    replacements.set(encodeURI(folder), `{${name}}`);
  }
  const longestFirst = [...replacements.keys()].sort((a, b) => b.length - a.length);
  const paths = longestFirst.map((path) => RegExp.escape(path) + (path.startsWith("/") ? "(?![\\w-]|\\.\\w)" : "\\b"));
  // The start may follow an escape such as \n, in JSON that is held as text.
  const pattern = new RegExp(`(?<=^|[^\\w.]|\\\\[nrt])(?:${paths.join("|")})`, "g");
  const textOf = (text: string) => escapePlaceholders(text).replace(pattern, (path) => replacements.get(path)!);

  return function copy(value: unknown, key = ""): unknown {
    if (Array.isArray(value)) return value.map((item) => copy(item, key));
    if (isMapping(value)) {
      return Object.fromEntries(Object.entries(value).map(([name, item]) => [textOf(name), copy(item, name)]));
    }
    if (typeof value !== "string") return value;
    const text = textOf(value);
    if (isConfined(text, key)) return text;
    const decoded = parsedJson(value);
    if (decoded !== undefined) return JSON.stringify(copy(decoded, key));
    return `{scratch}/outside${join("/", text.replace(/^file:\/\//, "").replaceAll("\0", ""))}`;
  };
}

function isConfined(text: string, key: string): boolean {
  if (!/\/|\.\.|\0/.test(text)) return true;
  try {
    confineValues(SCRATCH, text, key);
    return true;
  } catch {
    return false;
  }
}
