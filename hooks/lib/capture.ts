// One run of the Stop hook: the payload and the transcript together, into the database or aside.
import { type Cursor, newCursor } from "./claude/cursor.ts";
import { foldersNow, startFolder } from "./claude/folders.ts";
import { attendedNow, type Payload } from "./claude/payload.ts";
import { logGaps, readTurns } from "./claude/transcript.ts";
import { mayHoldNotes } from "./english/comment.ts";
import { causeOf, codeOf, log } from "./files.ts";
import { openGate } from "./gate.ts";
import { renewBackup } from "./store/backup.ts";
import { openDatabase } from "./store/database.ts";
import { setAside, storePending } from "./store/pending.ts";
import { transact } from "./store/sql.ts";
import { loadCursor, saveCursor, storeTurns } from "./store/turns.ts";
import { timestamp } from "./time.ts";
import type { SeenTurn, Turn } from "./turn.ts";

/** Claude Code may allow a SessionEnd hook only 1.5 s in all. */
const SESSION_END_WAIT_MS = 900;
const BACKUP_WAIT_MS = 100;

/** Throws if the payload is unusable, the turn cannot even be set aside, or the backup fails. */
export function capture(payload: Payload): void {
  const { event, transcript, promptId } = payload;
  if (!transcript && !promptId) throw new Error("the payload names no turn and no transcript");
  // A subagent corrects the prompt that Claude wrote for it, not the user's.
  if (event === "SubagentStop") return;
  let turns: Turn[] | undefined;
  try {
    using db = openDatabase(event === "SessionEnd" ? SESSION_END_WAIT_MS : undefined);
    const cursor = loadCursor(db, transcript) ?? newCursor();
    const found = gatherTurns(payload, cursor);
    turns = found;
    // The cursor moves in the same transaction, so after a crash the turns are read again.
    transact(db, () => {
      storeTurns(db, found, "live");
      if (cursor.offset) saveCursor(db, transcript, cursor);
    });
    storePending(db);
  } catch (error) {
    log("error", `could not store the turn, so it is set aside: ${causeOf(error)}`);
    setAside(turns ?? gatherTurns(payload, newCursor()));
    return;
  }
  if (event !== "SessionEnd") return;
  using db = openDatabase(BACKUP_WAIT_MS);
  renewBackup(db);
}

/** The turns that the transcript has gained, and the one that just stopped. */
function gatherTurns(payload: Payload, cursor: Cursor): Turn[] {
  const { event, transcript, promptId, session } = payload;
  const turns = transcript ? readNewTurns(transcript, cursor) : [];
  // With no prompt id, the reply waits until the transcript shows whose it is.
  if (event === "Stop" && promptId) turns.push(stoppedTurn(promptId, payload, cursor, turns));
  const admit = openGate(startFolder());
  return turns.flatMap((turn) => admit({ ...turn, session_id: turn.session_id ?? session }) ?? []);
}

function readNewTurns(path: string, cursor: Cursor): SeenTurn[] {
  const turns: SeenTurn[] = [];
  try {
    const gaps = readTurns(path, cursor, (turn) => turns.push(turn), "ends");
    logGaps(path, gaps);
  } catch (error) {
    // On a first turn the file may not exist yet. The payload still has the reply.
    log(codeOf(error) === "ENOENT" ? "note" : "error", `transcript ${path}: ${causeOf(error)}`);
  }
  return turns;
}

/** Its last reply is rarely in the transcript yet, so the payload gives it. */
function stoppedTurn(id: string, payload: Payload, cursor: Cursor, read: SeenTurn[]): SeenTurn {
  const { model, reply } = payload;
  const isOpen = cursor.turn?.id === id || cursor.turn?.alias === id;
  const turn = cursor.turn && isOpen ? cursor.turn : unseenTurn(id, payload, cursor);
  // The reply's bullets may be in an earlier block, so those are read with it.
  const earlier = read.findLast((other) => other.id === turn.id)?.replies ?? [];
  const isNews = mayHoldNotes(reply) && !earlier.includes(reply);
  return {
    ...turn,
    replies: isNews ? [...earlier, reply] : [],
    model: model ?? turn.model,
    // Unless the transcript says otherwise, whoever runs the hook has the contract.
    coached: cursor.coached ?? 1,
    attended: attendedNow() ?? turn.attended,
    cutOff: false,
  };
}

/** A turn that the transcript has not shown. */
function unseenTurn(id: string, { session, cwd, transcript }: Payload, cursor: Cursor): SeenTurn {
  const time = Date.now();
  return {
    id,
    time,
    ts: timestamp(time),
    session_id: session,
    folders: foldersNow(cursor.folders, cwd, transcript),
    replies: [],
    model: null,
    words: null,
    coached: null,
    attended: null,
  };
}
