// What the drill shows about a question: the hint, the answer, and where the user's answer differs.
import { loadRules } from "../../../hooks/lib/english/rules.ts";
import { partsOf } from "../../../hooks/lib/learning/cards.ts";
import { diff, type Edit, editDistance } from "../../../hooks/lib/text/diff.ts";
import { markChanges } from "../terminal/changes.ts";
import { say } from "../terminal/output.ts";
import { type Color, inColor, paint, plain } from "../terminal/style.ts";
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
  // Last first, so that the earlier positions stay true.
  for (const { start, end } of wordChanges(text, correct).reverse()) {
    words.splice(start, end - start, ...replace(words.slice(start, end)));
  }
  return words.join(" ");
}

export function showHint({ wrong, corrects: [correct = ""] }: Question): void {
  say(
    replaceChanges(wrong, correct, () => [BLANK]),
    "Hint: ",
  );
  say(paint("dim", "Change, add or remove something there."), "      ");
}

export function showDifference({ corrects }: Question, answer: string): void {
  const marked = (words: string[]): string[] => (words.length ? words : [BLANK]).map((word) => mark("yellow", word));
  say(replaceChanges(answer, nearest(corrects, answer), marked), "You wrote: ");
}

export function showAnswer({ wrong, corrects, rule, card }: Question, answer: string): void {
  const [before, after] = markChanges(wrong, nearest(corrects, answer), mark);
  say(before, "  - ");
  say(after, "  + ");
  const rules = loadRules();
  for (const { rule_id, explanation } of card ? partsOf(card).toReversed() : [{ rule_id: rule, explanation: null }]) {
    const why = [rule_id, explanation || rules.get(rule_id ?? "")?.text].filter(Boolean).join(": ");
    if (why) say(paint("dim", plain(why)), "    ");
  }
}
