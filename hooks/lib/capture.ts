// One run of the Stop hook: the payload and the transcript together, into the database or aside.
import { attendedNow, openProject, type Payload, projectName } from "./claude/payload.ts";
import { type Cursor, newCursor, readTurns } from "./claude/transcript.ts";
import { mayHoldNotes } from "./english/comment.ts";
import { readNotes } from "./english/notes.ts";
import { loadRules } from "./english/rules.ts";
import { causeOf, codeOf, log } from "./files.ts";
import { pauseChecker } from "./pauses.ts";
import { openDatabase, transact } from "./store/database.ts";
import { madeUpTurnId } from "./store/identity.ts";
import { loadCursor, saveCursor, setAside, storePending } from "./store/pending.ts";
import { storeTurns } from "./store/turns.ts";
import { timestamp } from "./time.ts";
import type { Turn } from "./turn.ts";

/** Claude Code allows a SessionEnd hook 1.5 s in all. */
const SESSION_END_WAIT_MS = 900;

/** Throws only if the payload is unusable, or the turn could be neither stored nor set aside. */
export async function capture(payload: Payload): Promise<void> {
  const { event, transcript = "", reply } = payload;
  if (!transcript && reply === undefined) throw new Error("the payload has no reply and no transcript");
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
    if (payload.transcript) await readTurns(payload.transcript, cursor, (turn) => turns.push(turn), { bounded: true });
  } catch (error) {
    // On a first turn the file may not exist yet. The payload still has the reply.
    log(codeOf(error) === "ENOENT" ? "note" : "error", `transcript ${payload.transcript}: ${causeOf(error)}`);
  }
  if (payload.event === "Stop" && (payload.reply !== undefined || cursor.turn)) {
    turns.push(stoppedTurn(payload, cursor, turns));
  }
  const admit = turnAdmitter();
  return turns.flatMap((found) => {
    // The payload's cwd follows `cd`, so it is the last choice.
    const project = openProject() ?? found.project ?? projectName(payload.cwd);
    return admit({ ...found, project, session_id: found.session_id ?? payload.session }) ?? [];
  });
}

/** Returns the one gate to the store, for the hook and backfill. It reads a turn's notes, unless it must stay out. */
export function turnAdmitter(): (turn: Turn) => Turn | undefined {
  const [rules, wasPaused] = [loadRules(), pauseChecker()];
  return (turn) => (turn.scheduled || wasPaused(turn) ? undefined : readNotes(turn, rules));
}

/** The turn that just stopped. Its last reply is rarely in the transcript yet. */
function stoppedTurn({ promptId, session, model, reply = "" }: Payload, cursor: Cursor, read: Turn[]): Turn {
  const { turn: open, project } = cursor;
  const isOpenTurn = open && (!promptId || promptId === open.id || promptId === open.alias);
  const id = promptId ?? madeUpTurnId(session, null, reply);
  const time = Date.now();
  const unseen = { id, time, ts: timestamp(time), session_id: session, project, model, words: null, attended: null };
  const turn = isOpenTurn ? open : unseen;
  // Without a prompt id the open turn may be an earlier one with the same reply, so the store decides.
  const earlier = (promptId && isOpenTurn && read.findLast(({ id }) => id === open.id)?.replies) || [];
  // The reply's bullets may be in an earlier block, so those are read with it.
  const replies = mayHoldNotes(reply) && !earlier.includes(reply) ? [...earlier, reply] : [];
  // Unless the transcript says otherwise, whoever runs the hook has the contract.
  const coached = cursor.coached ?? 1;
  const attended = attendedNow() ?? turn.attended;
  return { ...turn, model: model ?? turn.model, coached, attended, replies, guessed: !promptId && replies.length > 0 };
}
