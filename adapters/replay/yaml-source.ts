import { statSync } from "node:fs";
import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
} from "yaml";
import { Failure, messageOf, unlessMissing } from "../failure.ts";
import { readText } from "../text-file.ts";

const MAX_FILE_MB = 16;
const MAX_DEPTH = 64;
const MAX_ALIASES = 10_000;
const MAX_VALUES = 1_000_000;
const MAX_TEXT_MB = 64;

/** A place in a script's file, for messages. */
export interface Place {
  file: string;
  line: number;
  /** The place of a value inside this one, or the nearest to it that the file has. */
  at(...path: PropertyKey[]): Place;
}

/** A reason may quote a value, which may be huge. */
const MAX_REASON = 1500;

/** A script that cannot be run. Its message starts with the file and line. */
export class BadScript extends Failure {
  constructor(readonly place: Pick<Place, "file" | "line">, readonly reason: string) {
    super(`${place.file}:${place.line}: ${reason.length > MAX_REASON ? `${reason.slice(0, MAX_REASON)}…` : reason}`, 2);
  }
}

/** What `work` returns. Whatever it throws becomes a {@link BadScript} at `place`, unless it has a place already. */
export function blaming<T>(place: Pick<Place, "file" | "line">, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof BadScript ? error : new BadScript(place, messageOf(error));
  }
}

/** The value in a YAML or JSON file and its place. A file past the limits is a {@link BadScript}. */
export function readYaml(file: string): { value: unknown; place: Place } {
  const refuse = (reason: string, line = 1) => new BadScript({ file, line }, reason);
  const stat = unlessMissing(() => statSync(file));
  if (!stat?.isFile()) throw refuse("there is no such file");
  if (stat.size > MAX_FILE_MB * 2 ** 20) throw refuse(`the file is larger than ${MAX_FILE_MB} MB; split the script`);

  const text = blaming({ file, line: 1 }, () => readText(file)) ?? "";
  const lines = new LineCounter();
  const [document, second] = new Composer({ merge: true, logLevel: "silent" }).compose(tokens(file, text, lines), true);
  if (second) throw refuse("a file holds one script; remove this `---`", lines.linePos(second.range[0]).line);
  const [fault] = [...document!.errors, ...document!.warnings];
  if (fault) {
    const { line } = lines.linePos(fault.pos[0]);
    const unquoted = /[:\-,\[] +[^"'\s]*\{[\w.]+\}/.test(text.split("\n")[line - 1] ?? "");
    throw refuse(fault.message + (unquoted ? "; put quotes around text that holds a {placeholder}" : ""), line);
  }
  const place = placeOf(file, document!, lines, document!.contents, 0);
  const value: unknown = blaming(place, () => document!.toJS({ maxAliasCount: MAX_ALIASES }));
  blaming(place, () => requireWithinLimits(value));
  return { value, place };
}

/** Throws when aliases or placeholders have made a value endless or enormous. */
export function requireWithinLimits(value: unknown): void {
  let values = 0;
  let characters = 0;
  const visit = (inner: unknown, depth: number): void => {
    if (depth > MAX_DEPTH) throw new Failure(`values are nested more than ${MAX_DEPTH} deep`);
    if (++values > MAX_VALUES) throw new Failure(`this expands to more than ${MAX_VALUES} values`);
    if (typeof inner === "string") characters += inner.length;
    if (characters > MAX_TEXT_MB * 2 ** 20) throw new Failure(`this expands to more than ${MAX_TEXT_MB} MB`);
    if (typeof inner === "object" && inner) { for (const item of Object.values(inner)) visit(item, depth + 1); }
  };
  visit(value, 0);
}

/** Depth is checked while parsing, because the stages after it recurse. */
function* tokens(file: string, text: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH) {
      throw new BadScript({ file, line: lines.lineStarts.length }, `values are nested more than ${MAX_DEPTH} deep`);
    }
  }
  yield* parser.end();
}

function placeOf(file: string, document: Document, lines: LineCounter, node: unknown, offset: number): Place {
  const child = (key: PropertyKey): Place => {
    const target = isAlias(node) ? node.resolve(document) : node;
    const pair = isMap(target) ? target.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
    const start = pair?.key ?? (isSeq(target) && typeof key === "number" ? target.items[key] : null);
    return placeOf(file, document, lines, pair?.value ?? start, (isNode(start) ? start.range?.[0] : null) ?? offset);
  };
  const place: Place = {
    file,
    line: lines.linePos(offset).line,
    at: (key?: PropertyKey, ...rest: PropertyKey[]) => key === undefined ? place : child(key).at(...rest),
  };
  return place;
}
