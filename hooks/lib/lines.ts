import { LIMITS } from "./limits.ts";

export interface Line {
  /** Without the newline. Of a line that is too long, only the end. */
  bytes: Buffer;
  /** The offset of the next line. */
  end: number;
  terminated: boolean;
  tooLong: boolean;
}

const NEWLINE = 10;

/** Returns a function to feed with chunks of input, then with nothing at the end. Memory stays bounded. */
export function lineSplitter(visit: (line: Line) => void, offset = 0): (chunk?: Buffer) => void {
  let pieces: Buffer[] = [];
  let start = offset;
  let fed = offset;
  const finish = (last: Buffer, end: number, terminated: boolean): void => {
    const bytes = pieces.length ? Buffer.concat([...pieces, last]) : last;
    visit({ bytes, end, terminated, tooLong: end - start > LIMITS.lineBytes });
    pieces = [];
    start = end;
  };
  return (chunk) => {
    if (!chunk) return start < fed ? finish(Buffer.alloc(0), fed, false) : undefined;
    let from = 0;
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, from)) {
      finish(chunk.subarray(from, at), fed + at + 1, true);
      from = at + 1;
    }
    fed += chunk.length;
    if (fed - start > LIMITS.lineBytes) pieces = pieces.slice(-1);
    if (from < chunk.length) pieces.push(chunk.subarray(from));
  };
}
