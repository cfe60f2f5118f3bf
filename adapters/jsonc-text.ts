import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { Failure } from "./failure.ts";

/** Keys and array indexes that lead from a document's root to a value. */
export type JsonPath = readonly (string | number)[];

const MAX_DEPTH = 100;

/** The value that JSONC text holds, undefined when it holds none, or a {@link Failure} with `file:line:column`. */
export function parseJsonc(text: string, file: string): unknown {
  const refuse = (offset: number, cause: string): never => {
    const lines = text.slice(0, offset).replace(/^\uFEFF/, "").split("\n");
    throw new Failure(`${file}:${lines.length}:${lines.at(-1)!.length + 1}: ${cause}; correct the file and try again`);
  };
  // The parser recurses, so depth is checked before it runs.
  let depth = 0;
  for (const { offset, first } of tokens(text, 0, text.length)) {
    if (first === "}" || first === "]") depth = Math.max(0, depth - 1);
    if ((first === "{" || first === "[") && ++depth > MAX_DEPTH) refuse(offset, `nested over ${MAX_DEPTH} levels deep`);
  }
  const errors: ParseError[] = [];
  const root = treeOf(text, errors);
  if (errors[0]) {
    const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&").toLowerCase();
    refuse(errors[0].offset, `not valid JSON (${cause})`);
  }
  return root && plainValue(root);
}

/** The value at `path` of valid JSONC text, or undefined. */
export function valueAt(text: string, path: JsonPath): unknown {
  const node = nodeAt(text, path);
  return node && plainValue(node);
}

/** Whether `path` holds an object or array with nothing in it, not even a comment. */
export function isEmptyAt(text: string, path: JsonPath): boolean {
  const node = nodeAt(text, path);
  return !!node && /^[[{]\s*[\]}]$/.test(text.slice(node.offset, endOf(node)));
}

/** Refuses a file unless `path` is absent or holds `kind`, and only objects lead to it. */
export function requireKind(text: string, path: JsonPath, kind: "object" | "array", file: string): void {
  if (path.length > 0) requireKind(text, path.slice(0, -1), "object", file);
  const node = nodeAt(text, path);
  if (!node || node.type === kind) return;
  const place = path.length > 0 ? `"${path.join(".")}"` : "the top level";
  throw new Failure(`${file}: ${place} must be an ${kind}, got ${node.type}; correct the file and try again`);
}

/**
 * The text with `value` at `path`, in the file's own layout. Missing parents are made, and an index past the end
 * appends. The library's `modify` is not used because it reformats neighbouring lines and drops their comments.
 */
export function withValue(text: string, path: JsonPath, value: unknown): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const print = (indent: string) => JSON.stringify(value, null, step).replaceAll("\n", eol + indent);

  const node = nodeAt(text, path);
  if (node) return splice(text, node.offset, endOf(node), print(indentAt(text, node.offset)));
  const key = path.at(-1);
  if (key === undefined) return text + (/(^\uFEFF?|\n)$/.test(text) ? "" : eol) + print("") + eol;
  const parent = nodeAt(text, path.slice(0, -1));
  if (!parent) return withValue(text, path.slice(0, -1), typeof key === "number" ? [value] : { [key]: value });

  const label = typeof key === "string" ? `${JSON.stringify(key)}: ` : "";
  const close = endOf(parent) - 1;
  const at = text.slice(0, close).trimEnd().length;
  const outer = indentAt(text, parent.offset);
  const last = parent.children?.at(-1);
  if (!last) return splice(text, at, close, eol + outer + step + label + print(outer + step) + eol + outer);

  const indent = indentAt(text, last.offset);
  const onOwnLines = text.slice(at, close).includes("\n");
  const added = onOwnLines ? eol + indent + label + print(indent) : ` ${label}${JSON.stringify(value)}`;
  if (commaBetween(text, endOf(last), close) !== undefined) return splice(text, at, at, `${added},`);
  return splice(splice(text, at, at, added), endOf(last), endOf(last), ",");
}

/** The text without the member or element at `path`. Comments around it stay. */
export function withoutValue(text: string, path: JsonPath): string {
  const node = nodeAt(text, path);
  const item = node?.parent?.type === "property" ? node.parent : node;
  const parent = item?.parent;
  if (!item || !parent?.children) return text;
  const index = parent.children.indexOf(item);
  const previous = parent.children[index - 1];
  const commaAfter = commaBetween(text, endOf(item), parent.children[index + 1]?.offset ?? endOf(parent));

  let rest = commaAfter === undefined ? text : splice(text, commaAfter, commaAfter + 1, "");
  const gapStart = text.slice(0, item.offset).trimEnd().length;
  // The line break before the item may end a `//` comment, so it goes only when another follows.
  const gapCanGo = !/[\r\n]/.test(text.slice(gapStart, item.offset)) || /^[ \t]*[\r\n]/.test(rest.slice(endOf(item)));
  rest = splice(rest, gapCanGo ? gapStart : item.offset, endOf(item), "");
  if (commaAfter === undefined && previous) {
    const commaBefore = commaBetween(text, endOf(previous), item.offset)!;
    rest = splice(rest, commaBefore, commaBefore + 1, "");
  }
  return rest.slice(0, parent.offset + 1) + rest.slice(parent.offset + 1).replace(/^\s+(?=[\]}])/, "");
}

function treeOf(text: string, errors: ParseError[] = []): Node | undefined {
  // A space in place of the BOM keeps every offset true.
  return parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
}

/** Of repeated keys the last one counts, as it does for the agents that read the file. */
function nodeAt(text: string, path: JsonPath): Node | undefined {
  let node = treeOf(text);
  for (const key of path) {
    if (node?.type !== (typeof key === "number" ? "array" : "object")) return undefined;
    node = typeof key === "number"
      ? node.children?.[key]
      : node.children?.findLast((member) => member.children?.[0]?.value === key)?.children?.[1];
  }
  return node;
}

/** The library's objects have no prototype, which would make them unequal to ordinary ones. */
function plainValue(node: Node): unknown {
  return structuredClone(getNodeValue(node));
}

function* tokens(text: string, from: number, to: number): Generator<{ offset: number; first: string }> {
  const scanner = createScanner(text, true);
  scanner.setPosition(from);
  for (scanner.scan(); scanner.getTokenOffset() < to; scanner.scan()) {
    yield { offset: scanner.getTokenOffset(), first: text.charAt(scanner.getTokenOffset()) };
  }
}

function commaBetween(text: string, from: number, to: number): number | undefined {
  return [...tokens(text, from, to)].find(({ first }) => first === ",")?.offset;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))![0];
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, from: number, to: number, added: string): string {
  return text.slice(0, from) + added + text.slice(to);
}
