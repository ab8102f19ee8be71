// What the screen shows of a question: its sentence, the help on the way, and the answer.
import { loadRules } from "#lib/english/rules.ts";
import type { Fix } from "#lib/turn.ts";
import { markChanges } from "../diff.ts";
import { clip, onTerminal, paint, plain, say } from "../terminal.ts";
import { mark, newWords, withGaps, withMistakeMarked, wordChange } from "./clues.ts";
import type { Miss, Shown } from "./grading.ts";
import { isAlreadyRight, readLesson } from "./lessons.ts";
import { isOwn, type Question } from "./questions.ts";

/** A right sentence tests whether the user makes one of its lesson's changes. */
export function mistakesTestedBy(question: Question): Fix[] {
  const lesson = isAlreadyRight(question) ? (readLesson(question.rule)?.sentences ?? []) : [];
  return lesson.map(({ wrong, corrects: [correct = ""] }) => ({ wrong, correct }));
}

/** A lesson's sentence is never marked, since it may be right. */
export const isMarked = (question: Question): boolean => isOwn(question) && onTerminal();

export function sentenceOf(question: Question): string {
  const {
    wrong,
    corrects: [correct = ""],
  } = question;
  if (!isMarked(question)) return paint("bold", plain(wrong));
  return withMistakeMarked(wordChange({ wrong, correct }));
}

/** Returns what it has shown of the fix, if anything. */
export function showClue(question: Question, aim: string): Shown | undefined {
  if (isOwn(question)) return showGaps(question, aim);
  // Anything more would tell whether the lesson's sentence is right.
  say(plain(readLesson(question.rule)?.title), "Clue: ");
  return undefined;
}

export function showRule({ rule }: Question): void {
  const title = readLesson(rule)?.title;
  const example = loadRules().get(rule)?.text;
  say(title ?? `${clip(plain(rule), 40)}. It has no lesson.`, "Rule: ");
  if (example) say(clip(plain(example), 120), "      ");
  if (title) say(paint("dim", `eng-stats explain ${rule}`), "More: ");
}

function showGaps(question: Question, aim: string): Shown {
  const change = wordChange({ wrong: question.wrong, correct: aim });
  const giveUp = "To see the answer, type ?";
  if (newWords(change).length) {
    say(withGaps(change), "Clue: ");
    say(paint("dim", `You can type only the missing words. ${giveUp}`), "      ");
  } else {
    const marks = isMarked(question) ? "" : `${withMistakeMarked(change)} — `;
    say(`${marks}Remove a marked word, or move it. ${paint("dim", giveUp)}`, "Clue: ");
  }
  return "gaps";
}

/** After the first try. It may be good English, so it is never called wrong. */
export function showNews(
  question: Question,
  text: string,
  miss: Miss,
  mayAsk: boolean,
): Shown | undefined {
  const news = {
    almost: "One word is different.",
    unchanged: isOwn(question) ? "Claude noted a mistake here." : "This sentence has a mistake.",
    other: "The stored answer is different.",
  };
  say(`${news[miss.kind]} Try again${mayAsk ? ", or press Enter to ask Claude" : ""}.`);
  if (miss.kind !== "almost") return showGaps(question, miss.aim);

  const change = wordChange({ wrong: text, correct: miss.aim });
  const edits = change.edits.filter(({ start, end }) =>
    change.words.slice(start, end).join(" ").toLowerCase().includes(miss.typed.toLowerCase()),
  );
  say(withMistakeMarked({ ...change, edits }), "You wrote: ");
  say(paint("dim", "You can type only that word."), "           ");
  return undefined;
}

export function showAnswer(question: Question, aim: string): void {
  const { wrong, corrects, rule, reason, corrections } = question;
  if (isAlreadyRight(question)) say("This sentence was already right.", "  + ");
  else {
    const [before, after] = markChanges(wrong, aim, mark);
    say(before, "  - ");
    say(after, "  + ");
  }
  const noted = corrections.find(({ correct, explanation }) => correct === aim && explanation);
  // A lesson's reason was written for its first answer.
  const why =
    noted?.explanation ?? (aim === corrects[0] ? reason : undefined) ?? readLesson(rule)?.title;
  const parts = [noted?.rule_id ?? rule, why].filter(Boolean);
  if (parts.length) say(paint("dim", plain(parts.join(": "))), "    ");
}
