// One run of the Stop hook: the payload and the transcript together, into the database or aside.
import { attendedNow, openPlace, type Payload } from "./claude/payload.ts";
import { type Cursor, newCursor, readTurns } from "./claude/transcript.ts";
import { mayHoldNotes } from "./english/comment.ts";
import { readNotes } from "./english/notes.ts";
import { loadRules } from "./english/rules.ts";
import { causeOf, codeOf, log } from "./files.ts";
import { pauseChecker } from "./pauses.ts";
import { loadCursor, saveCursor } from "./store/cursors.ts";
import { openDatabase, transact } from "./store/database.ts";
import { madeUpTurnId, possibleKeys } from "./store/identity.ts";
import { setAside, storePending } from "./store/pending.ts";
import { storeTurns } from "./store/turns.ts";
import { timestamp } from "./time.ts";
import type { Turn } from "./turn.ts";

/** Claude Code allows a SessionEnd hook 1.5 s in all. */
const SESSION_END_WAIT_MS = 900;

/** Throws only if the payload is unusable, or the turn could be neither stored nor set aside. */
export async function capture(payload: Payload): Promise<void> {
  const { event, transcript = "", reply } = payload;
  if (!transcript && reply === undefined)
    throw new Error("the payload has no reply and no transcript");
  // A subagent corrects the prompt that Claude wrote for it, not the user's.
  if (event === "SubagentStop") return;
  let turns: Turn[] | undefined;
  try {
    using db = openDatabase(event === "SessionEnd" ? { waitMs: SESSION_END_WAIT_MS } : {});
    const cursor = loadCursor(db, transcript) ?? newCursor();
    const found = await gatherTurns(payload, cursor);
    turns = found;
    // The cursor moves in the same transaction, so after a crash the turns are read again.
    transact(db, () => {
      storeTurns(db, found, "live");
      if (cursor.offset) saveCursor(db, transcript, cursor);
    });
    storePending(db);
  } catch (error) {
    log("error", `could not store the turn, so it is set aside: ${causeOf(error)}`);
    setAside(turns ?? (await gatherTurns(payload, newCursor())));
  }
}

/** The turns that the transcript has gained, and the one that just stopped. */
async function gatherTurns(payload: Payload, cursor: Cursor): Promise<Turn[]> {
  const turns: Turn[] = [];
  try {
    if (payload.transcript)
      await readTurns(payload.transcript, cursor, (turn) => turns.push(turn), "ends");
  } catch (error) {
    // On a first turn the file may not exist yet. The payload still has the reply.
    log(
      codeOf(error) === "ENOENT" ? "note" : "error",
      `transcript ${payload.transcript}: ${causeOf(error)}`,
    );
  }
  if (payload.event === "Stop" && (payload.reply !== undefined || cursor.turn)) {
    turns.push(stoppedTurn(payload, cursor, turns));
  }
  const admit = turnAdmitter();
  // The payload's cwd follows `cd`, so it is the last choice.
  const open = openPlace(cursor.project === null ? payload.cwd : undefined);
  const { project, folder, main_folder } = open.project === null ? cursor : open;
  const place = { project, folder, main_folder };
  return turns.flatMap(
    (turn) => admit({ ...turn, ...place, session_id: turn.session_id ?? payload.session }) ?? [],
  );
}

/** Returns the one gate to the store, for the hook and backfill. It reads a turn's notes, unless it must stay out. */
export function turnAdmitter(): (turn: Turn) => Turn | undefined {
  const [rules, wasPaused] = [loadRules(), pauseChecker()];
  return (unread) => {
    if (unread.scheduled || wasPaused(unread)) return undefined;
    const turn = readNotes(unread, rules);
    for (const correction of turn.corrections) {
      // A turn may wait on disk, so only the keys of these quotes stay.
      correction.formerKeys =
        correction.formerQuotes && possibleKeys(turn, correction.formerQuotes);
      correction.formerQuotes = undefined;
    }
    // If Claude never came to its notes, we do not know that the prompt was clean.
    return !turn.cutOff || turn.planned || turn.quiz || turn.corrections.length ? turn : undefined;
  };
}

/** The turn that just stopped. Its last reply is rarely in the transcript yet, so the payload gives it. */
function stoppedTurn(payload: Payload, cursor: Cursor, read: Turn[]): Turn {
  const { promptId, model, reply = "" } = payload;
  const turn = openTurn(payload, cursor, read) ?? unseenTurn(payload);
  // The reply's bullets may be in an earlier block, so those are read with it.
  const replies =
    mayHoldNotes(reply) && !turn.replies.includes(reply) ? [...turn.replies, reply] : [];
  return {
    ...turn,
    replies,
    model: model ?? turn.model,
    // Unless the transcript says otherwise, whoever runs the hook has the contract.
    coached: cursor.coached ?? 1,
    attended: attendedNow() ?? turn.attended,
    cutOff: false,
    guessed: !promptId && replies.length > 0,
  };
}

/** The transcript's open turn, if the payload is about it, with the replies that were just read. */
function openTurn({ promptId }: Payload, { turn }: Cursor, read: Turn[]): Turn | undefined {
  if (!turn) return undefined;
  // With no prompt id we can only guess that it is this turn. The store checks the guess later.
  if (!promptId) return turn;
  if (promptId !== turn.id && promptId !== turn.alias) return undefined;
  return { ...turn, replies: read.findLast(({ id }) => id === turn.id)?.replies ?? [] };
}

/** A turn that the transcript has not shown. */
function unseenTurn({ promptId, session, reply = "" }: Payload): Turn {
  const time = Date.now();
  const id = promptId ?? madeUpTurnId(session, null, reply);
  const unknown = { project: null, model: null, words: null, coached: null, attended: null };
  return { id, time, ts: timestamp(time), session_id: session, replies: [], ...unknown };
}
