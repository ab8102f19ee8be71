// Lines of bytes. node:readline cannot tell us their offsets, or limit their length.

export interface Line {
  /** Without the newline. Of a line that is too long, only the end. */
  bytes: Buffer;
  /** The offset of the next line. */
  end: number;
  terminated: boolean;
  tooLong: boolean;
}

export const MAX_LINE_BYTES: number = 16 * 1024 * 1024;
const NEWLINE = 10;

/** `offset` is where the first chunk starts in its file. */
export async function* readLines(chunks: AsyncIterable<Buffer>, offset = 0): AsyncGenerator<Line> {
  let pieces: Buffer[] = [];
  let start = offset;
  let end = offset;
  const isTooLong = (): boolean => end - start > MAX_LINE_BYTES;
  for await (let rest of chunks) {
    for (let at = rest.indexOf(NEWLINE); at >= 0; at = rest.indexOf(NEWLINE)) {
      end += at + 1;
      yield { bytes: Buffer.concat([...pieces, rest.subarray(0, at)]), end, terminated: true, tooLong: isTooLong() };
      pieces = [];
      start = end;
      rest = rest.subarray(at + 1);
    }
    end += rest.length;
    pieces = isTooLong() ? [...pieces.slice(-1), rest] : [...pieces, rest];
  }
  if (end > start) yield { bytes: Buffer.concat(pieces), end, terminated: false, tooLong: isTooLong() };
}
