// Text from outside, whose shape we cannot trust: JSON fields, secrets, tokens, and lines of bytes.

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Undefined if the text is not JSON. The parser's own message would quote the user's text. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A short id or name, fit to store. */
export const label = (value: unknown): string | null =>
  typeof value === "string" && value ? value.slice(0, 1000).toWellFormed() : null;

const TOKEN =
  /\b(?:[spr]k[-_](?:ant|proj|live|test)[-_][\w-]{8,}|sk-[A-Za-z\d]{20}[\w-]*|(?:gh[pousr]|npm|hf|whsec)_[A-Za-z\d]{16}\w*|(?:github_pat_|glpat-|pypi-Ag|xox[a-z]-|xapp-|AIza|ya29\.)[\w-]{10,}|A[KS]IA[A-Z\d]{16}|eyJ[\w-]{8,}(?:\.[\w-]*){0,2})|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-"]*/g;
const URL_PASSWORD = /(:\/\/[^\s:/@"]{0,256}:)[^\s/"]{1,256}(?=@)/g;
const ASSIGNED = /((?:password|passwd|secret|token|(?:api|access|secret)_?key)=)[^\s&"\\]{6,}/gi;
const BEARER = /\b([Bb]earer )(?=[A-Za-z]{0,40}[\d._])[\w.~+/=-]{16,}/g;

export const MASK = "[secret]";

/** The keys of version 0.3 come from text that was masked like this, so these four patterns must not change. */
export const maskTokens = (text: string): string =>
  text
    .replace(TOKEN, MASK)
    .replace(URL_PASSWORD, `$1${MASK}`)
    .replace(ASSIGNED, `$1${MASK}`)
    .replace(BEARER, `$1${MASK}`);

const SECRET_NAME =
  /pass(?:word|wd|phrase)|(?<![a-z])(?:db)?pass|_pwd|senha|secret|token|(?:api|access|secret)[_-]?key/;
const QUOTED_VALUE = /(?<=["'`“])[^"'`”\\\n]{6,256}(?=["'`”])/;
/** A mark at its end belongs to the sentence. */
const BARE_VALUE = /[^\s"'`“\\][^\s"`\\]{4,}[^\s"'`”\\.,;:?)]/;
const PASSWORD = new RegExp(
  `((?:${SECRET_NAME.source})["']? *([=:]) *["'\`“]?)(${QUOTED_VALUE.source}|${BARE_VALUE.source})`,
  "gi",
);

export function maskSecrets(text: string): string {
  return maskTokens(text).replace(PASSWORD, (whole, name: string, sign: string, value: string) => {
    // As in "the token: expired again".
    const isProse = sign === ":" && /^[\p{L}\p{M}'’ ]+$/u.test(value);
    return isProse || value.startsWith(MASK) ? whole : name + MASK;
  });
}

/** Text that is fit to store. */
export const cleanText = (text: string): string => maskSecrets(text.trim().toWellFormed());

/** What stays the same when a model repeats a sentence. */
export const comparable = (text: string): string => text.normalize().replace(/\s+/g, " ");

/** Words and marks, each with the space before it, so that joining them gives the text back. */
export const toTokens = (text: string): string[] =>
  ` ${comparable(text).trim()}`.match(/ ?(?:[\p{L}\p{N}]+(?:['’]\p{L}+)*|\S)/gu) ?? [];

/** For sorting. Unlike localeCompare, it is the same on every machine. */
export const inOrder = (a = "", b = ""): number => Number(a > b) - Number(a < b);

export const isWord = (token: string): boolean => /[\p{L}\p{N}]/u.test(token);

/** A token without what a quote of it may change. */
export const bare = (token: string): string => token.trim().toLowerCase().replaceAll("’", "'");

/** Bare tokens with a space on each side. One text holds another if its outline includes the other's. */
export const outline = (tokens: string[]): string => ` ${tokens.map(bare).join(" ")} `;

// node:readline cannot tell us the offsets of lines, or limit their length.
export interface Line {
  /** Without the newline. Of a line that is too long, only the end. Use it before asking for the next line. */
  bytes: Buffer;
  /** The offset of the next line. */
  end: number;
  terminated: boolean;
  tooLong: boolean;
}

export const MAX_LINE_BYTES: number = 16 * 1024 * 1024;
const NEWLINE = 10;

/** `offset` is where the first chunk starts in its file. */
export async function* readLines(chunks: Iterable<Buffer> | AsyncIterable<Buffer>, offset = 0): AsyncGenerator<Line> {
  let pieces: Buffer[] = [];
  let start = offset;
  let end = offset;
  const isTooLong = (): boolean => end - start > MAX_LINE_BYTES;
  for await (const chunk of chunks) {
    let from = 0;
    for (let to = chunk.indexOf(NEWLINE); to >= 0; to = chunk.indexOf(NEWLINE, from)) {
      const piece = chunk.subarray(from, to);
      end += piece.length + 1;
      yield {
        bytes: pieces.length ? Buffer.concat([...pieces, piece]) : piece,
        end,
        terminated: true,
        tooLong: isTooLong(),
      };
      pieces = [];
      start = end;
      from = to + 1;
    }
    end += chunk.length - from;
    if (isTooLong()) pieces = pieces.slice(-1);
    pieces.push(Buffer.from(chunk.subarray(from)));
  }
  if (end > start) yield { bytes: Buffer.concat(pieces), end, terminated: false, tooLong: isTooLong() };
}
