// One run of the hook: the payload and the transcript together, into the database or aside.
import type { Database } from "bun:sqlite";
import { causeOf, codeOf, log, mayHavePending, projectDir } from "./home.ts";
import { openDatabase, storeTurns, transact } from "./store.ts";
import { isFields, label, mayHoldNotes, projectName, timestamp } from "./text.ts";
import { type Cursor, newCursor, readTurns } from "./transcript.ts";
import type { Turn } from "./turn.ts";

/** What Claude Code sends on stdin. Every field is optional there, since older clients lack most. */
interface Payload {
  event: string;
  session: string | null;
  promptId: string | null;
  model: string | null;
  transcript: string | undefined;
  cwd: string | undefined;
  reply: string | undefined;
}

const MAX_PAYLOAD_BYTES = 16 * 1024 * 1024;
const STDIN_WAIT_MS = 2000;
/** Claude Code allows a SessionEnd hook 1.5 s in all. */
const SESSION_END_WAIT_MS = 900;

let notesReader: Promise<typeof import("./notes.ts")> | undefined;

/** Most turns are clean, and never load it. Asked for once: on Bun 1.3 a second import() resolves too early. */
const loadNotesReader = (): Promise<typeof import("./notes.ts")> => (notesReader ??= import("./notes.ts"));

/** Throws only if the payload is unusable, or the turn could be neither stored nor set aside. */
export async function capture(): Promise<void> {
  const payload = await readPayload();
  // A subagent corrects the prompt that Claude wrote for it, not the user's.
  if (payload.event === "SubagentStop") return;
  const { transcript = "", reply = "" } = payload;
  // It loads while we wait for the transcript. A failure is met where it is awaited.
  if (mayHoldNotes(reply)) loadNotesReader().catch(() => {});
  let turns: Turn[] | undefined;
  try {
    using db = openDatabase(payload.event === "SessionEnd" ? SESSION_END_WAIT_MS : undefined);
    const cursor = loadCursor(db, transcript);
    const found = await gatherTurns(payload, cursor);
    turns = found;
    transact(db, () => {
      storeTurns(db, found, "live");
      // The cursor moves in the same transaction, so a crash leaves the turns to be read again.
      if (cursor.offset)
        db.query("replace into cursors (path, state) values (?, ?)").run(transcript, JSON.stringify(cursor));
    });
    if (mayHavePending()) (await import("./pending.ts")).storePending(db);
  } catch (error) {
    log("error", `could not store the turn, so it is set aside: ${causeOf(error)}`);
    const { setAside } = await import("./pending.ts");
    setAside(turns ?? (await gatherTurns(payload, newCursor())));
  }
}

function loadCursor(db: Database, path: string): Cursor {
  const row = db.query<{ state: string }, [string]>("select state from cursors where path = ?").get(path);
  return row ? JSON.parse(row.state) : newCursor();
}

/** The turns that the transcript has gained, and the one that just stopped. A bad transcript costs only its own. */
async function gatherTurns(payload: Payload, cursor: Cursor): Promise<Turn[]> {
  const turns: Turn[] = [];
  try {
    if (payload.transcript) await readTurns(payload.transcript, cursor, (turn) => turns.push(turn), { bounded: true });
  } catch (error) {
    // On a first turn the file may not exist yet.
    log(codeOf(error) === "ENOENT" ? "note" : "error", `transcript ${payload.transcript}: ${causeOf(error)}`);
  }
  if (payload.event === "Stop" && (payload.reply !== undefined || cursor.turn))
    turns.push(stoppedTurn(payload, cursor, turns));

  // The payload's cwd follows `cd`, so it is the last resort.
  const root = projectName(projectDir);
  for (const turn of turns) {
    turn.session_id ??= payload.session;
    turn.project = root ?? turn.project ?? projectName(payload.cwd);
  }
  return turns.some((turn) => turn.replies.length) ? turns.map((await loadNotesReader()).readNotes) : turns;
}

/** The turn that just stopped. Its last reply is rarely in the transcript yet. */
function stoppedTurn({ promptId, session, model, reply = "" }: Payload, cursor: Cursor, read: Turn[]): Turn {
  const { turn: open, project } = cursor;
  const isOpenTurn = open && (!promptId || promptId === open.id || promptId === open.alias);
  const id = promptId ?? `${session}@${Bun.hash(reply)}`;
  const turn = isOpenTurn ? open : { id, ts: timestamp(Date.now()), session_id: session, project, model, words: null };
  // Without a prompt id the open turn may be an earlier one with the same reply, so the store decides.
  const alreadyRead = promptId && isOpenTurn && read.at(-1)?.replies.includes(reply);
  const replies = mayHoldNotes(reply) && !alreadyRead ? [reply] : [];
  // Unless the transcript says otherwise, whoever runs the hook has the contract.
  const coached = cursor.coached ?? 1;
  return { ...turn, model: model ?? turn.model, coached, replies, guessed: !promptId && replies.length > 0 };
}

async function readPayload(): Promise<Payload> {
  let fields: unknown;
  const json = await readStdin();
  try {
    fields = JSON.parse(json);
  } catch {
    // The parser's own message would quote the input.
    throw new Error(json ? "the payload is not JSON" : "no payload arrived on stdin");
  }
  if (!isFields(fields)) throw new Error("the payload is not a JSON object");
  const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
  const payload = {
    event: text(fields.hook_event_name) ?? "Stop",
    session: label(fields.session_id),
    promptId: label(fields.prompt_id),
    model: label(fields.model),
    transcript: text(fields.transcript_path),
    cwd: text(fields.cwd),
    reply: text(fields.last_assistant_message),
  };
  if (!payload.transcript && payload.reply === undefined) throw new Error("the payload has no reply and no transcript");
  return payload;
}

/** If stdin stays open, whatever arrived in time is the payload. */
async function readStdin(): Promise<string> {
  const reader = Bun.stdin.stream().getReader();
  const deadline = setTimeout(() => reader.cancel(), STDIN_WAIT_MS);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > MAX_PAYLOAD_BYTES) throw new Error(`skipped a payload of over ${MAX_PAYLOAD_BYTES} bytes`);
    chunks.push(read.value);
  }
  clearTimeout(deadline);
  return Buffer.concat(chunks).toString().trim();
}
