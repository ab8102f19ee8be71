// Text from outside, whose shape we cannot trust: JSON fields, words, and lines of bytes.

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

export const tidy = (text: string): string => text.trim().toWellFormed();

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

/**
 * Bare tokens with a space on each side. One text holds another if its outline includes the
 * other's.
 */
export const outline = (tokens: string[]): string => ` ${tokens.map(bare).join(" ")} `;

// node:readline cannot tell us the offsets of lines, or limit their length.
export interface Line {
  /**
   * Without the newline. Of a line that is too long, only the end. Use it before asking for more
   * lines.
   */
  bytes: Buffer;
  /** The offset of the next line. */
  end: number;
  terminated: boolean;
  tooLong: boolean;
}

export const MAX_LINE_BYTES: number = 16 * 1024 * 1024;
const NEWLINE = 10;

/** `offset` is where the first chunk starts. */
export function* readLines(chunks: Iterable<Buffer>, offset = 0): Generator<Line> {
  let pieces: Buffer[] = [];
  let start = offset;
  let end = offset;
  const isTooLong = (): boolean => end - start > MAX_LINE_BYTES;
  for (const chunk of chunks) {
    let from = 0;
    for (let to = chunk.indexOf(NEWLINE); to >= 0; to = chunk.indexOf(NEWLINE, from)) {
      const piece = chunk.subarray(from, to);
      end += piece.length + 1;
      const bytes = pieces.length ? Buffer.concat([...pieces, piece]) : piece;
      yield { bytes, end, terminated: true, tooLong: isTooLong() };
      pieces = [];
      start = end;
      from = to + 1;
    }
    end += chunk.length - from;
    if (isTooLong()) pieces = pieces.slice(-1);
    pieces.push(Buffer.from(chunk.subarray(from)));
  }
  if (end === start) return;
  yield { bytes: Buffer.concat(pieces), end, terminated: false, tooLong: isTooLong() };
}
