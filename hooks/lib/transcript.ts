// Groups a transcript's entries into turns, going on from where the last read stopped.
import { type Entry, lineSplitter, readEntry } from "./entries.ts";
import { log } from "./home.ts";
import { countEnglishWords, mayHoldNotes, projectName, timestamp } from "./text.ts";
import type { Turn } from "./turn.ts";

export interface Cursor {
  offset: number;
  /** A hash of the bytes before the offset, to notice a file that was rewritten. */
  seal: string;
  project: string | null;
  coached: Turn["coached"];
  /** Whether this client marks where turns start. */
  marksTurns: boolean;
  /** The turn that is still open. Replies older than `copiesBefore` are a fork's copies. */
  turn: Turn | null;
  copiesBefore: number;
}

export const newCursor = (): Cursor => ({
  offset: 0,
  seal: "",
  project: null,
  coached: null,
  marksTurns: false,
  turn: null,
  copiesBefore: 0,
});

const MB = 1024 * 1024;
const CHUNK_BYTES = MB;
const SEAL_BYTES = 1024;

/** With more of a transcript unread than this, a hook reads only its head and tail. */
const MAX_UNREAD_BYTES = 32 * MB;
const HEAD_BYTES = MB;
const TAIL_BYTES = 4 * MB;

type Read = (from: number, to: number) => Promise<Buffer>;

/** Each read waits for another thread, so one chunk is fetched ahead: it usually holds the new turn and both seals. */
async function readAhead(file: Bun.BunFile, start: number): Promise<Read> {
  const read: Read = async (from, to) => Buffer.from(await file.slice(from, to).arrayBuffer());
  const ahead = await read(start, Math.min(file.size, start + SEAL_BYTES + CHUNK_BYTES));
  return async (from, to) =>
    from >= start && to <= start + ahead.length ? ahead.subarray(from - start, to - start) : read(from, to);
}

/**
 * Reports the turns past the cursor and moves it; returns how many lines were skipped.
 * A `bounded` read leaves the middle of a huge backlog to backfill.
 */
export async function readTurns(
  path: string,
  cursor: Cursor,
  report: (turn: Turn) => void,
  { bounded }: { bounded: boolean },
): Promise<number> {
  const file = Bun.file(path);
  const { size, lastModified } = file;
  if (size === Infinity) throw new Error("not a regular file");
  // A missing file has no size either, and this throws for it.
  if (!size) await file.stat();
  const sealStart = (): number => Math.max(0, cursor.offset - SEAL_BYTES);
  const read = await readAhead(file, Math.min(size, sealStart()));
  const seal = async (): Promise<string> => `${Bun.hash(await read(sealStart(), cursor.offset || 1))}`;
  if (cursor.seal !== (await seal())) Object.assign(cursor, newCursor());

  let skipped = 0;
  const skipsMiddle = bounded && size - cursor.offset > MAX_UNREAD_BYTES;
  const head = { from: cursor.offset, to: skipsMiddle ? cursor.offset + HEAD_BYTES : size };
  for (const { from, to } of skipsMiddle ? [head, { from: size - TAIL_BYTES, to: size }] : [head]) {
    if (from > head.from) cursor.turn = null;
    const feed = lineSplitter((line) => {
      const entry = readEntry(line);
      // An unfinished line is left for the next read.
      if (entry?.kind === "lost" && !line.terminated) return;
      const startsMidLine = from > cursor.offset;
      cursor.offset = line.end;
      if (!entry) return;
      if (entry.kind === "lost" && !startsMidLine) skipped++;
      const before = cursor.turn;
      follow(cursor, entry, lastModified);
      if (before && before !== cursor.turn && happened(before)) report(before);
    }, from);
    const chunkAt = (at: number): Promise<Buffer> => read(at, Math.min(to, at + CHUNK_BYTES));
    // The next chunk loads on another thread while this one is parsed.
    for (let at = from, next = at < to && chunkAt(at); next; ) {
      const chunk = await next;
      at += CHUNK_BYTES;
      next = at < to && chunkAt(at);
      feed(chunk);
    }
    feed();
    const open = cursor.turn;
    if (open && happened(open)) report(open);
    // The cursor is stored, and must not keep a copy of text that `forget` would miss.
    cursor.turn = open && { ...open, replies: [] };
  }

  if (skipsMiddle)
    log("error", `${path}: too much was unread, so only its ends were read; eng-stats backfill reads the rest`);
  if (cursor.offset < size) log("note", `${path}: the last line is half-written`);
  if (skipped) log("error", `${path}: skipped ${skipped} malformed or overlong line(s)`);
  cursor.seal = await seal();
  return skipped;
}

/** Older clients log local commands like prompts, though the model never hears of them. */
const happened = (turn: Turn): boolean => turn.words !== null || turn.model !== null || turn.replies.length > 0;

function follow(cursor: Cursor, entry: Entry, fileTime: number): void {
  const { kind, turnId, promptId } = entry;
  cursor.project ??= projectName(entry.cwd);
  if (turnId) cursor.marksTurns = true;

  if (kind === "notification" && cursor.turn) {
    // Nobody typed it, so notes in the answer are about the prompt before.
    cursor.turn = { ...cursor.turn, replies: [], alias: turnId ?? promptId ?? undefined };
  } else if (startsTurn(cursor, entry)) {
    cursor.turn = newTurn(cursor, entry, fileTime);
    cursor.copiesBefore = entry.time || 0;
  } else if (kind === "summary") {
    cursor.copiesBefore = entry.time || 0;
    if (cursor.marksTurns && !turnId) cursor.turn = null;
  }

  const { turn } = cursor;
  if (kind === "instructions") cursor.coached ||= entry.text.includes("<!-- english-notes") ? 1 : 0;
  if (!turn) return;
  if (kind === "prompt" || kind === "queued") turn.words = (turn.words ?? 0) + countEnglishWords(entry.text);
  if (kind === "reply" && !(entry.time < cursor.copiesBefore)) {
    if (mayHoldNotes(entry.text)) turn.replies.push(entry.text);
    turn.model = entry.model ?? turn.model;
  }
  turn.coached = cursor.coached;
}

function startsTurn({ turn, marksTurns }: Cursor, { kind, turnId, promptId }: Entry): boolean {
  if (turnId) return turnId !== turn?.id;
  if (kind === "prompt") return promptId !== turn?.id;
  if (marksTurns) return false;
  return kind === "command" || kind === "notification" || (kind === "summary" && !turn);
}

function newTurn({ project, coached }: Cursor, entry: Entry, fileTime: number): Turn {
  const { turnId, promptId, session, time } = entry;
  return {
    // Forks overwrite promptId but keep the uuid.
    id: turnId ?? entry.uuid ?? promptId ?? `${session}@${time || Bun.hash(entry.text)}`,
    ts: timestamp(time || fileTime),
    session_id: session,
    project,
    model: null,
    words: null,
    coached,
    replies: [],
    alias: (!turnId && promptId) || undefined,
    copied: Boolean(turnId && promptId && turnId !== promptId),
  };
}
