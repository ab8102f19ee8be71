// What Claude is told before it replies (the focus, and whether the notes are on), and the user's daily reminder.
import { attendedNow, openPlace, type Payload, showsMessages } from "./claude/payload.ts";
import { loadRules } from "./english/rules.ts";
import { countEnglishWords } from "./english/words.ts";
import { causeOf, log, variable } from "./files.ts";
import { isPaused, readPauses, rememberPaused } from "./pauses.ts";
import { type Database, openIfPresent } from "./store/database.ts";
import { claimReminder, focusRules } from "./store/today.ts";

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

/** Three of these still fit in 400 characters. Another program may have stored any text as an id. */
const PLAIN_ID = /^[\p{L}\d_-]{1,80}$/u;
/** Short, because the session does not start until this hook ends. */
const LOCK_WAIT_MS = 500;

export function guide({
  event,
  source,
  cwd,
  promptId,
  prompt = "",
}: Payload): HookAnswer | undefined {
  const tell = (text: string) => ({
    hookSpecificOutput: { hookEventName: event, additionalContext: text },
  });
  const isScript = attendedNow() === 0;
  const isInPause = isPaused(readPauses(), openPlace(cwd), Date.now());
  const isQuiet = isScript || isInPause;
  if (event === "UserPromptSubmit") {
    // After Esc and a crash, no other hook sees this turn.
    if (isInPause && promptId) rememberPaused(promptId);
    if (isQuiet) return tell(NOTES_OFF);
    return countEnglishWords(prompt) >= FEWEST_WORDS ? tell(NOTES_ON) : undefined;
  }
  if (event !== "SessionStart" || isScript) return undefined;

  // The focus is given during a pause too, since the pause may end before the conversation does.
  using db = openIfPresent({ waitMs: LOCK_WAIT_MS });
  const focus = focusText(db);
  const mayRemind =
    !isQuiet &&
    source !== "compact" &&
    showsMessages() &&
    variable("ENGLISH_NOTES_REMINDER") !== "off";
  const systemMessage = mayRemind ? dailyReminder(db) : undefined;
  return focus || systemMessage ? { ...(focus && tell(focus)), systemMessage } : undefined;
}

function dailyReminder(db: Database): string | undefined {
  try {
    return claimReminder(db)
      ? "Today's English practice is waiting. In a terminal, run eng-stats drill"
      : undefined;
  } catch (error) {
    // A locked database must not cost the focus too.
    log("note", `no reminder: ${causeOf(error)}`);
    return undefined;
  }
}

/** Only rule ids. The user's sentences may come from another client's project. */
function focusText(db: Database): string | undefined {
  const ids = focusRules(db, loadRules()).flatMap(([id]) => (PLAIN_ID.test(id) ? id : []));
  if (!ids.length) return undefined;
  return `The user's focus rules in English: ${ids.join(", ")}. When you write English Notes, show mistakes under these rules first.`;
}
