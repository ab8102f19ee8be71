// The line above Claude Code's prompt: whether there is one, and which sentence it shows.
import { currentPlace } from "#lib/claude/folders.ts";
import { loadRules, SPELLING } from "#lib/english/rules.ts";
import { activePauses, isPaused } from "#lib/pauses.ts";
import { openIfPresent } from "#lib/store/database.ts";
import { type Database, transact } from "#lib/store/sql.ts";
import { answersToday, focusRules, wantsReminders } from "#lib/store/today.ts";
import { midnight, minutesAgo } from "#lib/time.ts";
import { linesSince, saveLine } from "../queries/practice.ts";
import { withFixMarked } from "./clues.ts";
import { isAlreadyRight, readLesson } from "./lessons.ts";
import { inTurn, lessonQuestions, type Question } from "./questions.ts";
import { questionsLeft } from "./record.ts";

const MOST_IN_A_DAY = 5;
const MINUTES_BETWEEN = 20;
/** A late line is of no use. */
const LOCK_WAIT_MS = 500;

/** What it says while Claude works, and afterwards. Asking for it counts as showing it. */
export function nextLine(width: number): string[] {
  if (!wantsReminders() || isPaused(activePauses(), [currentPlace(null)])) return [];
  using db = openIfPresent(LOCK_WAIT_MS);
  if (isTooSoon(db) || !questionsLeft(db)) return [];

  const rules = loadRules();
  // Seeing a misspelling again makes it more likely.
  const focus = focusRules(db, rules).filter((id) => rules.get(id)?.category !== SPELLING);
  const candidates = inTurn(lessonQuestions(focus).filter((one) => !isAlreadyRight(one)));
  return transact(db, () => {
    // Asked again under the lock: another conversation may have got there first.
    if (isTooSoon(db)) return [];
    const question = leastShown(db, candidates).find((one) => toLines(one, width).length);
    if (!question) return [];
    saveLine(db, keyOf(question));
    return toLines(question, width);
  });
}

function isTooSoon(db: Database): boolean {
  const lately = linesSince(db, minutesAgo(MINUTES_BETWEEN));
  return lately.length > 0 || linesSince(db, midnight(new Date())).length >= MOST_IN_A_DAY;
}

const keyOf = ({ keys: [key = ""] }: Question): string => key;

/** Those that were never shown come first. Any that the user has seen today is left out. */
function leastShown(db: Database, questions: Question[]): Question[] {
  const seen = [
    ...linesSince(db, midnight(new Date())),
    ...answersToday(db).map(({ card }) => card),
  ];
  const ever = linesSince(db, "");
  const unseen = questions.filter((one) => !seen.includes(keyOf(one)));
  return unseen.sort((a, b) => ever.indexOf(keyOf(a)) - ever.indexOf(keyOf(b)));
}

/** Nothing if the sentence does not fit. */
function toLines({ wrong, corrects: [correct = ""], rule }: Question, width: number): string[] {
  const fits = (line: string): boolean => Bun.stringWidth(line) <= width;
  const question = `English  Fix it: ${wrong}`;
  const fixed = `English  ${withFixMarked({ wrong, correct })}`;
  const answer = [`${fixed}  ${readLesson(rule)?.title} · /drill`, `${fixed} · /drill`].find(fits);
  return answer && fits(question) ? [question, answer] : [];
}
