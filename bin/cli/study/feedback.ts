// What the drill shows about a question: the hint, the answer, and where the user's answer differs.
import { applyEdits, diff, type Edit, editDistance } from "../../../hooks/lib/text/diff.ts";
import { markChanges } from "../terminal/changes.ts";
import { say } from "../terminal/output.ts";
import { type Color, inColor, paint, plain } from "../terminal/style.ts";
import { partsOf } from "./cards.ts";
import { isAlreadyRight, readLesson } from "./lessons.ts";
import type { Question } from "./plan.ts";

const BLANK = "___";

/** Without colour, brackets mark the words. */
const mark = (color: Color, word: string): string => (inColor() ? paint(color, word) : `[${word}]`);

const nearest = (corrects: string[], answer: string): string =>
  corrects.reduce((a, b) => (editDistance(answer, b) < editDistance(answer, a) ? b : a));

const wordsOf = (text: string): string[] => plain(text).split(" ");

/** How `text` must change. Capitals and marks at the ends of words count only if nothing else differs. */
function wordChanges(text: string, correct: string): Edit[] {
  const loosely = (text: string): string[] =>
    wordsOf(text).map((word) =>
      word
        .toLowerCase()
        .replace(/’/g, "'")
        .replace(/[.,;:!?]+$/, ""),
    );
  const edits = diff(loosely(text), loosely(correct));
  return edits.length ? edits : diff(wordsOf(text), wordsOf(correct));
}

function replaceChanges(text: string, correct: string, replace: (words: string[]) => string[]): string {
  const words = wordsOf(text);
  const edits = wordChanges(text, correct).map((edit) => ({
    ...edit,
    added: replace(words.slice(edit.start, edit.end)),
  }));
  return applyEdits(words, edits).join(" ");
}

export function showHint(question: Question): void {
  const {
    wrong,
    corrects: [correct = ""],
  } = question;
  const blanked = replaceChanges(wrong, correct, () => [BLANK]);
  const [hint, advice] = isAlreadyRight(question)
    ? ["Maybe nothing is wrong.", "If you agree, type ok."]
    : [blanked, "Change, add or remove something there."];
  say(hint, "Hint: ");
  say(paint("dim", `${advice} Type ? to see the answer.`), "      ");
}

export function showDifference({ corrects }: Question, answer: string): void {
  const marked = (words: string[]): string[] => (words.length ? words : [BLANK]).map((word) => mark("yellow", word));
  say(replaceChanges(answer, nearest(corrects, answer), marked), "You wrote: ");
}

export function showAnswer(question: Question, answer: string): void {
  const { wrong, corrects, rule, reason, card } = question;
  const [before, after] = markChanges(wrong, nearest(corrects, answer), mark);
  if (isAlreadyRight(question)) say("This sentence was already right.", "  ");
  else {
    say(before, "  - ");
    say(after, "  + ");
  }
  for (const { rule_id, explanation } of card ? partsOf(card).toReversed() : [{ rule_id: rule, explanation: reason }]) {
    const why = [rule_id, explanation || readLesson(rule_id ?? "")?.title].filter(Boolean).join(": ");
    if (why) say(paint("dim", plain(why)), "    ");
  }
}
