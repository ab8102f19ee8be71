// Lines of bytes. node:readline cannot tell us their offsets, or limit their length.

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
