// Puts a transcript's entries together into turns. A cursor is all that this needs to remember.
import { mayHoldNotes, SENTINEL } from "../english/comment.ts";
import { countEnglishWords } from "../english/words.ts";
import { madeUpTurnId } from "../store/identity.ts";
import { timestamp } from "../time.ts";
import type { Folders, SeenTurn } from "../turn.ts";
import type { Entry } from "./entries.ts";
import { afterLine, afterMove, NO_FOLDERS } from "./folders.ts";
import { attendedAt } from "./payload.ts";

export interface Cursor {
  offset: number;
  /** A hash of the bytes before the offset, to notice a file that was rewritten. */
  seal: string;
  folders: Folders;
  coached: SeenTurn["coached"];
  /** Whether this client marks where turns start. */
  marksTurns: boolean;
  /** The turn that is still open. */
  turn: SeenTurn | null;
  /** A reply older than this time is a copy that a fork made. */
  copiesBefore: number;
}

export function newCursor(): Cursor {
  return {
    offset: 0,
    seal: "",
    folders: NO_FOLDERS,
    coached: null,
    marksTurns: false,
    turn: null,
    copiesBefore: 0,
  };
}

/** `fileTime` dates a turn whose entry has no time. */
export function follow(cursor: Cursor, entry: Entry, fileTime: number): void {
  followConversation(cursor, entry);
  followTurns(cursor, entry, fileTime);
  if (cursor.turn) addToTurn(cursor.turn, cursor, entry);
}

function followConversation(cursor: Cursor, { kind, turnId, text, cwd }: Entry): void {
  if (kind === "move") cursor.folders = afterMove(cursor.folders, cwd);
  else cursor.folders = afterLine(cursor.folders, cwd, FROM_THE_USER.includes(kind));
  if (turnId) cursor.marksTurns = true;
  if (kind === "instructions") cursor.coached ||= text.includes(SENTINEL) ? 1 : 0;
}

/** One of these comes first when a conversation is resumed. */
const FROM_THE_USER: Entry["kind"][] = ["prompt", "command", "summary", "shell", "instructions"];
/** Notes in the reply to one of these belong with the prompt before. */
const CONTINUATIONS: Entry["kind"][] = ["report", "shell", "chat"];

function followTurns(cursor: Cursor, entry: Entry, fileTime: number): void {
  const { kind, turnId, promptId, time } = entry;
  if (cursor.turn && CONTINUATIONS.includes(kind)) {
    cursor.turn = { ...cursor.turn, replies: [], alias: turnId ?? promptId ?? undefined };
  } else if (startsTurn(cursor, entry)) {
    cursor.turn = newTurn(cursor, entry, fileTime);
    cursor.copiesBefore = time ?? 0;
  } else if (kind === "summary") {
    cursor.copiesBefore = time ?? 0;
    if (cursor.marksTurns && !turnId) cursor.turn = null;
  }
}

function addToTurn(turn: SeenTurn, { coached, copiesBefore, folders }: Cursor, entry: Entry): void {
  const { kind, time, text } = entry;
  turn.coached = coached;
  if (["prompt", "queued", "chat"].includes(kind)) {
    turn.words = (turn.words ?? 0) + countEnglishWords(text);
  }
  // A person wrote it, so a pause that began since the prompt applies.
  if (kind === "chat") Object.assign(turn, { time: time ?? turn.time, folders });
  if (kind === "interruption") turn.cutOff = true;
  const isCopy = time !== null && time < copiesBefore;
  if (["reply", "tool", "plan"].includes(kind) && !isCopy) addReply(turn, entry);
}

function addReply(turn: SeenTurn, { kind, text, model }: Entry): void {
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
  return kind === "command" || CONTINUATIONS.includes(kind) || (kind === "summary" && !turn);
}

function newTurn({ folders, coached }: Cursor, entry: Entry, fileTime: number): SeenTurn {
  const { turnId, promptId, session, time } = entry;
  return {
    // Forks overwrite promptId but keep the uuid.
    id: turnId ?? entry.uuid ?? promptId ?? madeUpTurnId(session, time, entry.text),
    ts: timestamp(time ?? fileTime),
    time: time ?? fileTime,
    session_id: session,
    folders,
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
