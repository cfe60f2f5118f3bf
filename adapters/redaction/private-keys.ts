import { matchAt, type Rule } from "./rule.ts";

const KEY_HEADER = /PRIVATE KEY(?: BLOCK)?[ -]----/y;
/** What a listing, a diff, grep, a comment or source code puts between two lines of a key. */
const BETWEEN_LINES =
  /(?:\n[\w./+-]{1,200}?(?:-\d{1,6}-|:\d{1,6}:|\.(?:pem|key)[:-])|[\s"'`,+#>*|:→-]|\\{1,8}[nr"]|\d{1,6}(?=[\t→:| -])){0,80}/y;
/** A header of an encrypted key, a full line, or a short one at the key's end. */
const KEY_LINE =
  /(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\"]{0,100}|[A-Za-z0-9+/]{16,}={0,2}|[A-Za-z0-9+/=]{1,15}(?=[^A-Za-z]{0,40}(?:\\n[^A-Za-z]{0,20})?(?:END |=\w{4}\s)|$)/y;

/** Lines up to the key's footer, even if they are mangled or shortened. */
const WHOLE_BODY = /\r?\n(?:(?!-----)[^"'`]){1,8000}(?=-----END )/y;

/** Where the lines of a key that start at `start` end. */
function endOfKeyLines(text: string, start: number): number {
  for (let end = start;;) {
    const lineStart = end + matchAt(BETWEEN_LINES, text, end)![0].length;
    const line = matchAt(KEY_LINE, text, lineStart);
    if (!line) return end;
    end = lineStart + line[0].length;
  }
}

/** A private key as far as it goes, since `head`, `tail` and size limits cut keys off. */
export const privateKeyRule: Rule = {
  keywords: ["private key"],
  read(text, at, found) {
    const header = matchAt(KEY_HEADER, text, at);
    if (!header) return at;
    const lead = /-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,24}$/.exec(text.slice(Math.max(0, at - 40), at));
    if (!lead) return at;
    const start = at - lead[0].length;
    const bodyStart = at + header[0].length;
    if (lead[1] === "END") {
      const tail = startOfKeyLines(text, start);
      if (tail < start) found.push({ start: tail, end: bodyStart });
      return bodyStart;
    }
    let end = Math.max(
      endOfKeyLines(text, bodyStart),
      bodyStart + (matchAt(WHOLE_BODY, text, bodyStart)?.[0].length ?? 0),
    );
    if (end - bodyStart < 4) return end;
    end += matchAt(/[^A-Za-z]{0,40}?-{4,5} ?END [A-Z0-9 ]{0,40}-{4,5}/y, text, end)?.[0].length ?? 0;
    found.push({ start, end });
    return end;
  },
};

/** Where the base64 lines that end at `end` begin, for a key whose start `tail` cut off. */
function startOfKeyLines(text: string, end: number): number {
  const lineBefore = /(?<=(?<![A-Za-z0-9+/=])([A-Za-z0-9+/=]{1,80})(\r?\n[ \t\d→+-]{0,16}?))/y;
  let start = end;
  for (let line; (line = matchAt(lineBefore, text, start));) {
    if (start < end && line[1]!.length < 40) break;
    start -= line[1]!.length + line[2]!.length;
  }
  return end - start >= 40 ? start : end;
}
