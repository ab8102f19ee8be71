// One question, from the user's answer to the stored result, and what the screen shows on the way.
// No lock is held while we wait.
import type { Database } from "../../../hooks/lib/store/database.ts";
import { cardKey } from "../../../hooks/lib/store/identity.ts";
import { bare, cleanText } from "../../../hooks/lib/text.ts";
import { preciseNow } from "../../../hooks/lib/time.ts";
import type { Answer } from "../../../hooks/lib/turn.ts";
import { editDistance, markChanges, replaceChanges } from "../diff.ts";
import { isInteractive, isYes, type Prompt } from "../prompt.ts";
import { forget, wipeTraces } from "../queries/edits.ts";
import { acceptedAnswers, saveAnswer } from "../queries/practice.ts";
import { type Color, inColor, paint, plain, plural, say } from "../terminal.ts";
import { type Card, nextBox, partsOf, waitDays } from "./cards.ts";
import { type Grade, grade } from "./grading.ts";
import { isAlreadyRight, readLesson } from "./lessons.ts";
import type { Question } from "./plan.ts";

export type Outcome = Answer["result"] | "forgotten" | "quit";

interface Attempt {
  answer: string;
  graded: Grade;
  hadHint: boolean;
}

export const DRILL_KEYS = "? (a hint), /skip, /forget (erase this card) or /quit";

/** `again` is true if the question was missed earlier in this drill. */
export async function practise(db: Database, input: Prompt, question: Question, again: boolean): Promise<Outcome> {
  const { key, card } = question;
  const attempt = await readAnswer(db, input, question);
  const ts = preciseNow();
  const record = (result: Answer["result"], accepted: string | null = null): Outcome => {
    const box = boxAfter(result, again ? 0 : (card?.box ?? 0));
    const ids = card && result !== "skipped" ? idsOf(card) : [];
    saveAnswer(db, { card: key, ts, result, accepted, kind: again ? "again" : null }, ids, box);
    if (box && ids.length) say(paint("dim", `It returns in ${plural(waitDays(box), "day")}.`));
    return result;
  };
  if (attempt === "quit") return "quit";
  if (attempt === "forget" && card) return erase(db, card);
  if (typeof attempt === "string") return record("skipped");

  const { answer, graded, hadHint } = attempt;
  showAnswer(question, answer);
  if (graded.kind === "right") {
    say(paint("green", "Right."));
    return record(hadHint ? "hinted" : "right");
  }
  if (graded.kind === "almost") {
    say(`${paint("green", "Almost right.")} You wrote "${plain(graded.typed)}" for "${plain(graded.meant)}".`);
    return record("hinted");
  }
  if (graded.kind === "unchanged" && card && isInteractive()) {
    const agrees = isYes(await input.ask("Claude can be wrong. If your sentence was right, forget this card? [y/N] "));
    return agrees ? erase(db, card) : record("missed");
  }

  record("missed");
  const mayBeRight = graded.kind === "other";
  if (mayBeRight) showDifference(question, answer);
  const reply = await readReply(input, mayBeRight);
  if (isYes(reply) && mayBeRight) return record(hadHint ? "hinted" : "right", cleanText(answer));
  return commandIn(reply) === "forget" && card ? erase(db, card) : "missed";
}

function graderFor(db: Database, question: Question): (answer: string) => Grade {
  const { key, card, rule, corrects } = question;
  // A sentence that is already right tests whether the user makes one of its lesson's changes.
  const lesson = isAlreadyRight(question) ? (readLesson(rule)?.sentences ?? []) : [];
  const tested = card ? partsOf(card) : lesson.map(({ wrong, corrects: [correct = ""] }) => ({ wrong, correct }));
  // Earlier versions let the user accept anything.
  const accepted = acceptedAnswers(db, [key, ...tested.map(cardKey)]).filter(
    (answer) => !["unchanged", "wrong"].includes(grade(answer, question, tested).kind),
  );
  return (answer) => grade(answer, { ...question, corrects: [...corrects, ...accepted] }, tested);
}

/** Forgetting cannot be undone, so only that one needs its slash. */
const commandIn = (line: string): string | undefined =>
  /^(?:\/?skip|\/?quit|\/forget)$/i.exec(line)?.[0].replace("/", "").toLowerCase();

/** Asks until there is an answer to judge. A string is a command. */
async function readAnswer(db: Database, input: Prompt, question: Question): Promise<Attempt | string> {
  const gradeIt = graderFor(db, question);
  let hadHint = false;
  let hasSecondTry = isInteractive();
  for (;;) {
    const answer = (await input.ask("> ")) ?? "/quit";
    const graded = gradeIt(answer);
    const command = graded.kind !== "right" && commandIn(answer);
    if (command) return command;
    const disputesCard = graded.kind === "unchanged" && question.card;
    if (graded.kind === "right" || graded.kind === "almost" || disputesCard) return { answer, graded, hadHint };
    if (/^\/\w+$/.test(answer) || (!answer && isInteractive())) {
      say(`Type the right text, or ${DRILL_KEYS}.`);
      continue;
    }
    if (answer === "?" ? hadHint : !hasSecondTry) return { answer, graded, hadHint };
    if (answer !== "?") {
      say("That is not the stored answer. Try once more.");
      hasSecondTry = false;
    }
    showHint(question);
    hadHint = true;
  }
}

/** What the user says after a miss. */
async function readReply(input: Prompt, mayBeRight: boolean): Promise<string> {
  const message = mayBeRight ? "That is not the stored answer. Is yours right too? [y/N] " : paint("red", "Missed.");
  if (isInteractive() && !mayBeRight) {
    say(message);
    return "";
  }
  const reply = (await input.ask(message)) ?? "/quit";
  // A pipe cannot see that it missed, so its next line is for the next card. A person has not seen that card yet.
  const isForUs = !reply || isYes(reply) || /^(?:no?|não|nao|\/forget)$/i.test(reply);
  if (commandIn(reply) === "quit" || (!isForUs && !isInteractive())) input.putBack(reply);
  return reply;
}

/** A card that needed help does not move up. */
const boxAfter = (result: Answer["result"], box: number): number =>
  ({ right: nextBox(box), hinted: Math.max(1, box), missed: 0, skipped: box })[result];

const idsOf = ({ notes }: Card): number[] => notes.map(({ id }) => id);

function erase(db: Database, card: Card): Outcome {
  forget(db, idsOf(card));
  wipeTraces(db);
  say("Forgotten.");
  return "forgotten";
}

/** Without colour, brackets mark the words. */
const mark = (color: Color, word: string): string => (inColor() || !word ? paint(color, word) : `[${word}]`);

const nearest = (corrects: string[], answer: string): string =>
  corrects.reduce((a, b) => (editDistance(answer, b) < editDistance(answer, a) ? b : a));

/** Capitals, and marks at the ends of words, are pointed at only if nothing else differs. */
function pointAt(text: string, correct: string | undefined, replace: (words: string[]) => string[]): string {
  const pointed = replaceChanges(text, correct, replace, (word) => bare(word).replace(/[.,;:!?]+$/, ""));
  return pointed === plain(text) ? replaceChanges(text, correct, replace) : pointed;
}

function showHint(question: Question): void {
  if (isAlreadyRight(question)) say("Maybe nothing is wrong. Then type ok.", "Hint: ");
  else {
    const blanked = pointAt(question.wrong, question.corrects[0], () => ["___"]);
    say(blanked, "Hint: ");
    say(paint("dim", "Change, add or remove something there. Or type ? to see the answer."), "      ");
  }
}

function showDifference({ corrects }: Question, answer: string): void {
  const marked = (words: string[]): string[] => (words.length ? words : ["___"]).map((word) => mark("yellow", word));
  say(pointAt(answer, nearest(corrects, answer), marked), "You wrote: ");
}

function showAnswer(question: Question, answer: string): void {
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
