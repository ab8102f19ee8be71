// Our place in a transcript, and how each entry starts or extends a turn.
import { mayHoldNotes, SENTINEL } from "../english/sentinel.ts";
import { countEnglishWords } from "../english/words.ts";
import { timestamp } from "../text/time.ts";
import type { Turn } from "../turn.ts";
import { attendedAt } from "./attendance.ts";
import type { Entry } from "./entries.ts";
import { projectName } from "./project.ts";

export interface Cursor {
  offset: number;
  /** A hash of the bytes before the offset, to notice a file that was rewritten. */
  seal: string;
  project: string | null;
  coached: Turn["coached"];
  /** Whether this client marks where turns start. */
  marksTurns: boolean;
  /** The turn that is still open. */
  turn: Turn | null;
  /** A reply older than this time is a copy that a fork made. */
  copiesBefore: number;
}

export function newCursor(): Cursor {
  return { offset: 0, seal: "", project: null, coached: null, marksTurns: false, turn: null, copiesBefore: 0 };
}

/** `fileTime` dates a turn whose entry has no time. */
export function follow(cursor: Cursor, entry: Entry, fileTime: number): void {
  const { kind, turnId, promptId, time, text } = entry;
  cursor.project ??= projectName(entry.cwd);
  if (turnId) cursor.marksTurns = true;
  if (kind === "instructions") cursor.coached ||= text.includes(SENTINEL) ? 1 : 0;

  if (kind === "notification" && cursor.turn) {
    // Nobody typed it, so notes in the answer are about the prompt before.
    cursor.turn = { ...cursor.turn, replies: [], alias: turnId ?? promptId ?? undefined };
  } else if (startsTurn(cursor, entry)) {
    cursor.turn = newTurn(cursor, entry, fileTime);
    cursor.copiesBefore = time ?? 0;
  } else if (kind === "summary") {
    cursor.copiesBefore = time ?? 0;
    if (cursor.marksTurns && !turnId) cursor.turn = null;
  }

  const { turn } = cursor;
  if (!turn) return;
  turn.coached = cursor.coached;
  if (kind === "prompt" || kind === "queued") turn.words = (turn.words ?? 0) + countEnglishWords(text);
  const isCopy = time !== null && time < cursor.copiesBefore;
  if (kind === "reply" && !isCopy) {
    if (mayHoldNotes(text)) turn.replies.push(text);
    turn.model = entry.model ?? turn.model;
    turn.answered = true;
  }
}

function startsTurn({ turn, marksTurns }: Cursor, { kind, turnId, promptId }: Entry): boolean {
  if (turnId) return turnId !== turn?.id;
  if (kind === "prompt" || kind === "scheduled") return promptId !== turn?.id;
  if (marksTurns) return false;
  return kind === "command" || kind === "notification" || (kind === "summary" && !turn);
}

function newTurn({ project, coached }: Cursor, entry: Entry, fileTime: number): Turn {
  const { turnId, promptId, session, time } = entry;
  return {
    // Forks overwrite promptId but keep the uuid.
    id: turnId ?? entry.uuid ?? promptId ?? `${session}@${time ?? Bun.hash(entry.text)}`,
    ts: timestamp(time ?? fileTime),
    time: time ?? fileTime,
    session_id: session,
    project,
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
