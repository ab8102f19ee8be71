// Reads the turns of a transcript, going on from where the last read stopped.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { log } from "../log.ts";
import { readLines } from "../text/lines.ts";
import type { Turn } from "../turn.ts";
import { type Cursor, follow, newCursor } from "./cursor.ts";
import { readEntry } from "./entries.ts";

const MB = 1024 * 1024;
const CHUNK_BYTES = MB;
const SEAL_BYTES = 1024;

/** With more of a transcript unread than this, a hook reads only its head and tail. */
const MAX_UNREAD_BYTES = 32 * MB;
const HEAD_BYTES = MB;
const TAIL_BYTES = 4 * MB;

/**
 * Reports the answered turns past the cursor and moves it. Returns how many lines were skipped.
 * A `bounded` read leaves the middle of a huge backlog to backfill.
 */
export async function readTurns(
  path: string,
  cursor: Cursor,
  report: (turn: Turn) => void,
  { bounded }: { bounded: boolean },
): Promise<number> {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("not a regular file");
  if (cursor.seal !== sealOf(path, cursor.offset)) Object.assign(cursor, newCursor());

  let skipped = 0;
  const readRange = async (from: number, to: number): Promise<void> => {
    for await (const line of readLines(readChunks(path, from, to), from)) {
      const entry = readEntry(line);
      // An unfinished line is left for the next read.
      if (entry?.kind === "lost" && !line.terminated) break;
      const startsMidLine = from > cursor.offset;
      if (entry?.kind === "lost" && !startsMidLine) skipped++;
      cursor.offset = line.end;
      const before = cursor.turn;
      if (entry) follow(cursor, entry, stats.mtimeMs);
      if (before !== cursor.turn && before?.answered) report(before);
    }
    if (cursor.turn?.answered) report(cursor.turn);
    // The cursor is stored, and must not keep a copy of text that `forget` would miss.
    cursor.turn &&= { ...cursor.turn, replies: [] };
  };

  if (bounded && stats.size - cursor.offset > MAX_UNREAD_BYTES) {
    await readRange(cursor.offset, cursor.offset + HEAD_BYTES);
    cursor.turn = null;
    await readRange(stats.size - TAIL_BYTES, stats.size);
    log("error", `${path}: too much was unread, so only its ends were read; eng-stats backfill reads the rest`);
  } else await readRange(cursor.offset, stats.size);

  if (cursor.offset < stats.size) log("note", `${path}: the last line is half-written`);
  if (skipped) log("error", `${path}: skipped ${skipped} malformed or overlong line(s)`);
  cursor.seal = sealOf(path, cursor.offset);
  return skipped;
}

/** Each chunk overwrites the one before. */
function* readChunks(path: string, from: number, to: number): Generator<Buffer> {
  const buffer = Buffer.alloc(Math.min(CHUNK_BYTES, to - from));
  const file = openSync(path, "r");
  try {
    for (let at = from; at < to; at += CHUNK_BYTES) {
      yield buffer.subarray(0, readSync(file, buffer, 0, Math.min(CHUNK_BYTES, to - at), at));
    }
  } finally {
    closeSync(file);
  }
}

function sealOf(path: string, offset: number): string {
  const [bytes] = readChunks(path, Math.max(0, offset - SEAL_BYTES), offset);
  return bytes ? String(Bun.hash(bytes)) : "";
}
