// What the screen shows of a question: its sentence, the help after a first try, and the answer.
import type { Fix } from "#lib/turn.ts";
import { markChanges } from "../diff.ts";
import { onTerminal, paint, plain, say } from "../terminal.ts";
import { partsOf } from "./cards.ts";
import {
  mark,
  newWords,
  type WordChange,
  withGaps,
  withPlacesMarked,
  wordChange,
} from "./clues.ts";
import type { Miss } from "./grading.ts";
import { isAlreadyRight, readLesson } from "./lessons.ts";
import type { Question } from "./plan.ts";

/** A right sentence tests whether the user makes one of its lesson's changes. */
export function mistakesTestedBy(question: Question): Fix[] {
  if (question.kind === "own") return partsOf(question.card);
  const lesson = isAlreadyRight(question) ? (readLesson(question.rule)?.sentences ?? []) : [];
  return lesson.map(({ wrong, corrects: [correct = ""] }) => ({ wrong, correct }));
}

const changeTo = (correct: string, question: Question): WordChange =>
  wordChange({ wrong: question.wrong, correct }, mistakesTestedBy(question));

/** A lesson's sentence is never marked, since it may be right. */
export const isMarked = ({ kind }: Question): boolean => kind === "own" && onTerminal();

export function sentenceOf(question: Question): string {
  if (!isMarked(question)) return paint("bold", plain(question.wrong));
  return withPlacesMarked(changeTo(question.corrects[0] ?? "", question));
}

/** Anything more would tell whether the lesson's sentence is right. */
export function showRuleAsClue({ rule }: Question): void {
  say(plain(readLesson(rule)?.title), "Clue: ");
}

export function showGaps(question: Question, aim: string): void {
  const change = changeTo(aim, question);
  const giveUp = "To see the answer, type ?";
  if (newWords(change).length) {
    say(withGaps(change), "Clue: ");
    say(paint("dim", `You can type only the missing words. ${giveUp}`), "      ");
  } else {
    const place = isMarked(question) ? "" : `${withPlacesMarked(change)} — `;
    say(`${place}Remove a marked word, or move it. ${paint("dim", giveUp)}`, "Clue: ");
  }
}

/** A first answer may be good English, so it is never called wrong. */
export function showNews({ kind }: Miss, mayAskClaude: boolean): void {
  const news = {
    almost: "The stored answer has one different word.",
    unchanged: "This sentence has a mistake.",
    other: "The stored answer is different.",
  };
  const offer = mayAskClaude ? ", or press Enter to ask Claude about yours" : "";
  say(`${news[kind]} Try again${offer}.`);
}

export function showSlip(text: string, typed: string, aim: string): void {
  const change = wordChange({ wrong: text, correct: aim });
  const edits = change.edits.filter(({ start, end }) =>
    change.words.slice(start, end).join(" ").toLowerCase().includes(typed.toLowerCase()),
  );
  say(withPlacesMarked({ ...change, edits }), "You wrote: ");
  say(paint("dim", "You can type only that word."), "           ");
}

export function showAnswer(question: Question, aim: string): void {
  const { wrong, corrects, rule, reason } = question;
  if (isAlreadyRight(question)) say("This sentence was already right.", "  ");
  else {
    const [before, after] = markChanges(wrong, aim, mark);
    say(before, "  - ");
    say(after, "  + ");
  }
  // A sentence's reason was written for its first answer.
  const ofLesson = { rule_id: rule, explanation: aim === corrects[0] ? reason : null };
  const reasons = question.kind === "own" ? partsOf(question.card).toReversed() : [ofLesson];
  for (const { rule_id, explanation } of reasons) {
    const parts = [rule_id, explanation || readLesson(rule_id ?? "")?.title];
    const why = parts.filter(Boolean).join(": ");
    if (why) say(paint("dim", plain(why)), "    ");
  }
}
