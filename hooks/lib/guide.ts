// What Claude is told before it replies, and the user's daily reminder.
import { howToDrill } from "./claude/client.ts";
import { newCursor } from "./claude/cursor.ts";
import { filingFolderAround, foldersNow, placesOf, startFolder } from "./claude/folders.ts";
import { attendedNow, type Payload, showsMessages } from "./claude/payload.ts";
import { readTurns } from "./claude/transcript.ts";
import { loadRules } from "./english/rules.ts";
import { countEnglishWords } from "./english/words.ts";
import { causeOf, log } from "./files.ts";
import { activePauses, isPaused, pausedTurns, rememberPaused } from "./pauses.ts";
import { openIfPresent } from "./store/database.ts";
import type { Database } from "./store/sql.ts";
import { claimReminder, focusRules, wantsReminders } from "./store/today.ts";

interface HookAnswer {
  hookSpecificOutput?: { hookEventName: string; additionalContext: string };
  /** Shown to the user, and never to the model. */
  systemMessage?: string;
}

// Both state facts, since Claude may take an order from a hook for an attack.
/** CLAUDE.md fades in a long conversation, and a forgotten note looks like a clean prompt. */
const NOTES_ON =
  "Where CLAUDE.md asks for English Notes, the final reply ends with them if this prompt has English mistakes. " +
  "Practice in /english gets none.";
/** An old pasted contract knows nothing of notices, so this one explains itself. */
const NOTES_OFF =
  "English Notes are off for this one prompt, by the user's own setting. " +
  "The reply has no English corrections and no english-notes comment. The user already knows this.";
const FEWEST_WORDS = 3;

/**
 * Three of these still fit in 400 characters. Another program may have stored any text as an id.
 */
const PLAIN_ID = /^[\p{L}\d_-]{1,80}$/u;
/** Short, because the session does not start until this hook ends. */
const LOCK_WAIT_MS = 500;

export function guide(payload: Payload): HookAnswer | undefined {
  if (payload.event === "UserPromptSubmit") return beforePrompt(payload);
  return payload.event === "SessionStart" ? atStart(payload) : undefined;
}

function tell({ event }: Payload, additionalContext: string): HookAnswer {
  return { hookSpecificOutput: { hookEventName: event, additionalContext } };
}

function beforePrompt(payload: Payload): HookAnswer | undefined {
  const isInPause = isPausedHere(payload);
  // After Esc and a crash, no other hook sees this turn.
  if (isInPause && payload.promptId) rememberPaused(payload.promptId);
  if (isInPause || attendedNow() === 0) return tell(payload, NOTES_OFF);
  return countEnglishWords(payload.prompt) >= FEWEST_WORDS ? tell(payload, NOTES_ON) : undefined;
}

function atStart(payload: Payload): HookAnswer | undefined {
  // A compaction in mid-turn drops the notice that came with the prompt.
  const isCompaction = payload.source === "compact";
  if (attendedNow() === 0) return isCompaction ? tell(payload, NOTES_OFF) : undefined;
  const isInPause = isPausedHere(payload);
  const isOff = isCompaction && (isInPause || pausedTurns().has(payload.promptId ?? ""));
  const mayRemind = showsMessages() && wantsReminders();

  // The focus is given during a pause too, since the pause may end before the conversation does.
  const { focus, reminder } = readToday(mayRemind && !isInPause && !isCompaction);
  const context = [focus, isOff ? NOTES_OFF : undefined].filter(Boolean).join("\n");
  if (context) return { ...tell(payload, context), systemMessage: reminder };
  return reminder ? { systemMessage: reminder } : undefined;
}

function isPausedHere({ cwd, transcript }: Payload): boolean {
  const pauses = activePauses();
  if (!pauses.length) return false;
  const cursor = newCursor();
  try {
    // It may have been resumed from another folder, and only its transcript knows the first.
    if (transcript && !filingFolderAround(cwd, transcript)) {
      readTurns(transcript, cursor, () => {}, "ends");
    }
  } catch {
    // On a first prompt there is no file to read.
  }
  return isPaused(pauses, placesOf(foldersNow(cursor.folders, cwd, transcript), startFolder()));
}

/** A fault in the database must not cost the notice that the notes are off. */
function readToday(mayRemind: boolean): { focus?: string; reminder?: string } {
  try {
    using db = openIfPresent(LOCK_WAIT_MS);
    return { focus: focusText(db), reminder: mayRemind ? dailyReminder(db) : undefined };
  } catch (error) {
    log("error", causeOf(error));
    return {};
  }
}

function dailyReminder(db: Database): string | undefined {
  try {
    return claimReminder(db) ? `Today's English practice is waiting. ${howToDrill()}` : undefined;
  } catch (error) {
    // A locked database must not cost the focus too.
    log("note", `no reminder: ${causeOf(error)}`);
    return undefined;
  }
}

/** Only rule ids. The user's sentences may come from another client's project. */
function focusText(db: Database): string | undefined {
  const ids = focusRules(db, loadRules()).filter((id) => PLAIN_ID.test(id));
  if (!ids.length) return undefined;
  return `The user's focus rules in English: ${ids.join(", ")}. When you write English Notes, show mistakes under these rules first.`;
}
