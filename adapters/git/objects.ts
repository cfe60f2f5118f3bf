import { gitBytes, type GitOptions } from "./run.ts";

/** The contents of these objects in one run of git; null for each that does not exist. Names may be `rev:path`. */
export function readObjects(names: string[], options: Omit<GitOptions, "input">): (Buffer | null)[] {
  if (names.length === 0) return [];
  const output = gitBytes(["cat-file", "--batch"], { ...options, input: names.map((name) => `${name}\n`).join("") });
  let position = 0;
  return names.map(() => {
    const headerEnd = output.indexOf(10, position);
    const size = output.toString("utf8", position, headerEnd).match(/^[0-9a-f]+ \w+ (\d+)$/)?.[1];
    position = headerEnd + 1;
    if (size === undefined) return null;
    const content = output.subarray(position, position + Number(size));
    position += content.length + 1;
    return content;
  });
}
