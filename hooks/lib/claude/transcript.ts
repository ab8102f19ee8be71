// Reads a transcript from where the last read stopped.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { log } from "../files.ts";
import { type Line, readLines } from "../text.ts";
import type { SeenTurn } from "../turn.ts";
import { type Cursor, follow, newCursor } from "./cursor.ts";
import { readEntry } from "./entries.ts";

const MB = 1024 * 1024;
const CHUNK_BYTES = MB;
const SEAL_BYTES = 1024;

/** With more of a transcript unread than this, a hook reads only its head and tail. */
const MAX_UNREAD_BYTES = 32 * MB;
const HEAD_BYTES = MB;
const TAIL_BYTES = 4 * MB;

interface Reading {
  path: string;
  cursor: Cursor;
  report: (turn: SeenTurn) => void;
  /** It dates a turn whose line has no time. */
  fileTime: number;
  skippedLines: number;
}

/** What a read could not take in. */
interface Gaps {
  skippedLines: number;
  skippedMiddle: boolean;
  halfWritten: boolean;
}

/**
 * Reports the answered turns past the cursor, and moves it.
 * With the reach `ends`, the middle of a huge backlog is left to backfill.
 */
export function readTurns(
  path: string,
  cursor: Cursor,
  report: Reading["report"],
  reach: "all" | "ends",
): Gaps {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("not a regular file");
  if (cursor.seal !== sealOf(path, cursor.offset)) Object.assign(cursor, newCursor());

  const reading = { path, cursor, report, fileTime: stats.mtimeMs, skippedLines: 0 };
  const skippedMiddle = reach === "ends" && stats.size - cursor.offset > MAX_UNREAD_BYTES;
  if (skippedMiddle) {
    readRange(reading, cursor.offset, cursor.offset + HEAD_BYTES);
    cursor.turn = null;
  }
  readRange(reading, skippedMiddle ? stats.size - TAIL_BYTES : cursor.offset, stats.size);
  cursor.seal = sealOf(path, cursor.offset);
  const halfWritten = cursor.offset < stats.size;
  return { skippedLines: reading.skippedLines, skippedMiddle, halfWritten };
}

export function logGaps(path: string, { skippedLines, skippedMiddle, halfWritten }: Gaps): void {
  const advice = "eng-stats backfill reads the rest";
  if (skippedMiddle) log("error", `${path}: too much was unread, so only its ends were; ${advice}`);
  if (halfWritten) log("note", `${path}: the last line is half-written`);
  if (skippedLines) log("error", `${path}: skipped ${skippedLines} malformed or overlong line(s)`);
}

function readRange(reading: Reading, from: number, to: number): void {
  const { path, cursor, report } = reading;
  for (const line of readLines(readChunks(path, from, to), from)) readLine(reading, line, from);
  if (cursor.turn?.answered) report(cursor.turn);
  // The cursor is stored, so it keeps no reply. `forget` would miss that text.
  cursor.turn &&= { ...cursor.turn, replies: [] };
}

function readLine(reading: Reading, line: Line, rangeStart: number): void {
  const { cursor, report, fileTime } = reading;
  const entry = readEntry(line);
  const isLost = entry?.kind === "lost";
  // An unfinished line is left for the next read.
  if (isLost && !line.terminated) return;
  const startsMidLine = rangeStart > cursor.offset;
  if (isLost && !startsMidLine) reading.skippedLines++;
  cursor.offset = line.end;
  if (!entry) return;

  const before = cursor.turn;
  follow(cursor, entry, fileTime);
  if (before !== cursor.turn && before?.answered) report(before);
}

/** Each chunk overwrites the one before. */
function* readChunks(path: string, from: number, to: number): Generator<Buffer> {
  const buffer = Buffer.alloc(Math.min(CHUNK_BYTES, to - from));
  const file = openSync(path, "r");
  try {
    for (let at = from; at < to; at += CHUNK_BYTES) {
      const size = readSync(file, buffer, 0, Math.min(CHUNK_BYTES, to - at), at);
      yield buffer.subarray(0, size);
    }
  } finally {
    closeSync(file);
  }
}

function sealOf(path: string, offset: number): string {
  const [bytes] = readChunks(path, Math.max(0, offset - SEAL_BYTES), offset);
  return bytes ? String(Bun.hash(bytes)) : "";
}
