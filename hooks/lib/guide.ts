// What Claude is told before it replies (the focus, or that the notes are off), and the user's daily reminder.
import { attendedNow, openProject, type Payload, projectName } from "./claude/payload.ts";
import { loadRules } from "./english/rules.ts";
import { causeOf, log, variable } from "./files.ts";
import { isPaused, readPauses, rememberPaused } from "./pauses.ts";
import { type Database, openIfPresent } from "./store/database.ts";
import { claimReminder, focusRules } from "./store/today.ts";

interface HookAnswer {
  hookSpecificOutput?: { hookEventName: string; additionalContext: string };
  /** Shown to the user, and never to the model. */
  systemMessage?: string;
}

/** An old pasted contract knows nothing of notices, so this one explains itself. */
const NOTES_OFF =
  "English Notes are off for this one prompt, whatever CLAUDE.md says. Do not correct the user's English in this reply: " +
  "write no English Notes section and no english-notes comment, and do not mention this notice.";

/** Three of these still fit in 400 characters. Another program may have stored any text as an id. */
const PLAIN_ID = /^[\p{L}\d_-]{1,80}$/u;
/** The user is waiting to start work. */
const LOCK_WAIT_MS = 500;

export function guide({ event, source, cwd, promptId }: Payload): HookAnswer | undefined {
  const tell = (text: string): HookAnswer => ({
    hookSpecificOutput: { hookEventName: event, additionalContext: text },
  });
  const isScript = attendedNow() === 0;
  const isInPause = isPaused(readPauses(), openProject() ?? projectName(cwd), Date.now());
  const isQuiet = isScript || isInPause;
  // After Esc and a crash, no other hook sees this turn.
  if (event === "UserPromptSubmit" && isInPause && promptId) rememberPaused(promptId);
  if (event === "UserPromptSubmit") return isQuiet ? tell(NOTES_OFF) : undefined;
  if (event !== "SessionStart" || isScript) return undefined;

  // The focus is given during a pause too, since the pause may end before the conversation does.
  using db = openIfPresent({ waitMs: LOCK_WAIT_MS });
  const focus = focusText(db);
  const mayRemind = !isQuiet && source !== "compact" && variable("ENGLISH_NOTES_REMINDER") !== "off";
  const systemMessage = mayRemind ? dailyReminder(db) : undefined;
  return focus || systemMessage ? { ...(focus && tell(focus)), systemMessage } : undefined;
}

function dailyReminder(db: Database): string | undefined {
  try {
    return claimReminder(db) ? "Today's English practice is waiting: eng-stats drill" : undefined;
  } catch (error) {
    // A locked database must not cost the focus too.
    log("note", `no reminder: ${causeOf(error)}`);
    return undefined;
  }
}

/** Only ids: the user's sentences may come from another client's project. */
function focusText(db: Database): string | undefined {
  const ids = focusRules(db, loadRules()).flatMap(([id]) => (PLAIN_ID.test(id) ? id : []));
  if (!ids.length) return undefined;
  return `The user's focus rules in English: ${ids.join(", ")}. When you write English Notes, show mistakes under these rules first.`;
}
