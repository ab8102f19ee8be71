// Reads the turns of a transcript. A cursor remembers where the last read stopped, and which turn was open.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { mayHoldNotes, SENTINEL } from "../english/comment.ts";
import { countEnglishWords } from "../english/words.ts";
import { log } from "../files.ts";
import { placeOf } from "../project.ts";
import { madeUpTurnId } from "../store/identity.ts";
import { type Line, readLines } from "../text.ts";
import { timestamp } from "../time.ts";
import type { Place, Turn } from "../turn.ts";
import { type Entry, readEntry } from "./entries.ts";
import { attendedAt } from "./payload.ts";

const MB = 1024 * 1024;
const CHUNK_BYTES = MB;
const SEAL_BYTES = 1024;

/** With more of a transcript unread than this, a hook reads only its head and tail. */
const MAX_UNREAD_BYTES = 32 * MB;
const HEAD_BYTES = MB;
const TAIL_BYTES = 4 * MB;

type Report = (turn: Turn) => void;

/**
 * Reports the answered turns past the cursor and moves it. Returns how many lines were skipped.
 * With the reach `ends`, the middle of a huge backlog is left to backfill.
 */
export async function readTurns(
  path: string,
  cursor: Cursor,
  report: Report,
  reach: "all" | "ends",
): Promise<number> {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("not a regular file");
  if (cursor.seal !== sealOf(path, cursor.offset)) Object.assign(cursor, newCursor());

  let skipped = 0;
  const readLine = (line: Line, from: number): void => {
    const entry = readEntry(line);
    // An unfinished line is left for the next read.
    if (entry?.kind === "lost" && !line.terminated) return;
    const startsMidLine = from > cursor.offset;
    if (entry?.kind === "lost" && !startsMidLine) skipped++;
    cursor.offset = line.end;
    const before = cursor.turn;
    if (entry) follow(cursor, entry, stats.mtimeMs);
    if (before !== cursor.turn && before?.answered) report(before);
  };
  const readRange = async (from: number, to: number): Promise<void> => {
    for await (const lines of readLines(readChunks(path, from, to), from))
      for (const line of lines) readLine(line, from);
    if (cursor.turn?.answered) report(cursor.turn);
    // The cursor is stored, so it keeps no reply. `forget` would miss that text.
    cursor.turn &&= { ...cursor.turn, replies: [] };
  };

  if (reach === "ends" && stats.size - cursor.offset > MAX_UNREAD_BYTES) {
    await readRange(cursor.offset, cursor.offset + HEAD_BYTES);
    cursor.turn = null;
    await readRange(stats.size - TAIL_BYTES, stats.size);
    log(
      "error",
      `${path}: too much was unread, so only its ends were read; eng-stats backfill reads the rest`,
    );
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

/** Its place is the first folder that the transcript names. */
export interface Cursor extends Place {
  offset: number;
  /** A hash of the bytes before the offset, to notice a file that was rewritten. */
  seal: string;
  coached: Turn["coached"];
  /** Whether this client marks where turns start. */
  marksTurns: boolean;
  /** The turn that is still open. */
  turn: Turn | null;
  /** A reply older than this time is a copy that a fork made. */
  copiesBefore: number;
}

export function newCursor(): Cursor {
  return {
    offset: 0,
    seal: "",
    project: null,
    coached: null,
    marksTurns: false,
    turn: null,
    copiesBefore: 0,
  };
}

/** `fileTime` dates a turn whose entry has no time. */
function follow(cursor: Cursor, entry: Entry, fileTime: number): void {
  const { kind, turnId, promptId, time, text } = entry;
  if (cursor.project === null) Object.assign(cursor, placeOf(entry.cwd));
  if (turnId) cursor.marksTurns = true;
  if (kind === "instructions") cursor.coached ||= text.includes(SENTINEL) ? 1 : 0;

  if (kind === "continuation" && cursor.turn) {
    // Nobody typed it, so notes in the answer are about the prompt before.
    cursor.turn = { ...cursor.turn, replies: [], alias: turnId ?? promptId ?? undefined };
  } else if (startsTurn(cursor, entry)) {
    cursor.turn = newTurn(cursor, entry, fileTime);
    cursor.copiesBefore = time ?? 0;
  } else if (kind === "summary") {
    cursor.copiesBefore = time ?? 0;
    if (cursor.marksTurns && !turnId) cursor.turn = null;
  }

  if (!cursor.turn) return;
  cursor.turn.coached = cursor.coached;
  const isCopy = time !== null && time < cursor.copiesBefore;
  if (kind === "prompt" || kind === "queued")
    cursor.turn.words = (cursor.turn.words ?? 0) + countEnglishWords(text);
  else if (kind === "interruption") cursor.turn.cutOff = true;
  else if (["reply", "tool", "plan"].includes(kind) && !isCopy) addReply(cursor.turn, entry);
}

function addReply(turn: Turn, { kind, text, model }: Entry): void {
  if (mayHoldNotes(text)) turn.replies.push(text);
  turn.model = model ?? turn.model;
  turn.answered = true;
  turn.cutOff = kind === "tool";
  turn.planned ||= kind === "plan";
}

function startsTurn({ turn, marksTurns }: Cursor, { kind, turnId, promptId }: Entry): boolean {
  if (turnId) return turnId !== turn?.id;
  if (kind === "prompt" || kind === "scheduled") return promptId !== turn?.id;
  if (marksTurns) return false;
  return kind === "command" || kind === "continuation" || (kind === "summary" && !turn);
}

function newTurn(
  { project, folder, main_folder, coached }: Cursor,
  entry: Entry,
  fileTime: number,
): Turn {
  const { turnId, promptId, session, time } = entry;
  return {
    // Forks overwrite promptId but keep the uuid.
    id: turnId ?? entry.uuid ?? promptId ?? madeUpTurnId(session, time, entry.text),
    ts: timestamp(time ?? fileTime),
    time: time ?? fileTime,
    session_id: session,
    project,
    folder,
    main_folder,
    model: null,
    words: null,
    coached,
    attended: attendedAt(entry.entrypoint),
    replies: [],
    alias: turnId ? undefined : (promptId ?? undefined),
    scheduled: entry.kind === "scheduled",
    copied: Boolean(turnId && promptId && turnId !== promptId),
  };
}
