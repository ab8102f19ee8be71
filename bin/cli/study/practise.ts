// One question, from the user's answer to the stored result, and what the screen shows on the way.
// No lock is held while we wait.
import type { Database } from "#lib/store/database.ts";
import { cardKey } from "#lib/store/identity.ts";
import { preciseNow } from "#lib/time.ts";
import type { Answer, Fix } from "#lib/turn.ts";
import { markChanges } from "../diff.ts";
import { isInteractive, isYes, type Prompt } from "../prompt.ts";
import { forget } from "../queries/edits.ts";
import { acceptedAnswers, saveAnswer } from "../queries/practice.ts";
import { wipeTraces } from "../queries/traces.ts";
import { onTerminal, paint, plain, say } from "../terminal.ts";
import { partsOf } from "./cards.ts";
import {
  loosely,
  mark,
  newWords,
  type WordChange,
  withGaps,
  withPlacesMarked,
  wordChange,
} from "./clues.ts";
import { type Grade, grade, type Shown } from "./grading.ts";
import { isAlreadyRight, readLesson } from "./lessons.ts";
import type { Question } from "./plan.ts";
import { boxAfter } from "./schedule.ts";

export type Outcome = Answer["result"] | "forgotten" | "quit";

type Command = "skip" | "quit" | "forget";
type Input =
  { kind: "command"; name: Command } | { kind: "answer"; graded: Grade; hadHelp: boolean };

export const DRILL_KEYS = "? (a clue), /skip, /forget (erase this card) or /quit";

/** `again` is true if the question was missed earlier in this drill. */
export async function practise(
  db: Database,
  prompt: Prompt,
  question: Question,
  again: boolean,
): Promise<Outcome> {
  const ids = question.kind === "own" ? question.card.corrections.map(({ id }) => id) : [];
  const input = await readInput(db, prompt, question);
  if (input.kind === "command" && input.name === "quit") return "quit";
  if (input.kind === "command" && input.name === "forget" && ids.length) return erase(db, ids);

  const result = input.kind === "command" ? "skipped" : showResult(question, input);
  if (
    input.kind === "answer" &&
    input.graded.kind === "unchanged" &&
    ids.length &&
    isInteractive()
  ) {
    const reply = await prompt.ask(
      "Claude can be wrong. If your sentence was right, forget this card? [y/N] ",
    );
    if (isYes(reply)) return erase(db, ids);
  }
  const answer: Answer = {
    card: question.key,
    ts: preciseNow(),
    result,
    accepted: null,
    kind: again ? "again" : null,
  };
  saveAnswer(db, answer, again || result === "skipped" ? [] : ids, boxAfter(result));
  return result;
}

function erase(db: Database, ids: number[]): Outcome {
  forget(db, ids);
  wipeTraces(db);
  say("Forgotten.");
  return "forgotten";
}

/** The mistakes that a question is about. A right sentence tests whether the user makes one of its lesson's changes. */
function testedBy(question: Question): Fix[] {
  if (question.kind === "own") return partsOf(question.card);
  const lesson = isAlreadyRight(question) ? (readLesson(question.rule)?.sentences ?? []) : [];
  return lesson.map(({ wrong, corrects: [correct = ""] }) => ({ wrong, correct }));
}

const changeTo = (correct: string, question: Question): WordChange =>
  wordChange({ wrong: question.wrong, correct }, testedBy(question));

export function sentenceOf(question: Question): string {
  if (question.kind === "own" && onTerminal())
    return withPlacesMarked(changeTo(question.card.correct, question));
  // A lesson's sentence is never marked, since it may be right.
  return paint("bold", plain(question.wrong));
}

function graderFor(db: Database, question: Question): (answer: string, shown: Shown) => Grade {
  const tested = testedBy(question);
  // Earlier versions let the user accept an answer, even the mistake itself.
  const isFix = (answer: string): boolean =>
    !["unchanged", "wrong"].includes(grade(answer, question, tested).kind);
  const corrects = [
    ...question.corrects,
    ...acceptedAnswers(db, [question.key, ...tested.map(cardKey)]).filter(isFix),
  ];
  return (answer, shown) => grade(answer, { ...question, corrects }, tested, shown);
}

/** An empty line, or a mistyped command. */
const NO_ANSWER = /^(?:\/\w+)?$/;

/** Forgetting cannot be undone, so only that one needs its slash. */
const commandIn = (line: string): Command | undefined =>
  /^(?:\/?skip|\/?quit|\/forget)$/i.exec(line)?.[0].replace("/", "").toLowerCase() as
    | Command
    | undefined;

/** Asks until there is a command or a last answer. A person gets a second try, and a pipe does not. */
async function readInput(db: Database, prompt: Prompt, question: Question): Promise<Input> {
  const gradeIt = graderFor(db, question);
  const isOwn = question.kind === "own";
  let shown: Shown = isOwn && onTerminal() ? "place" : "nothing";
  let hadHelp = false;
  let first: Grade | undefined;
  for (;;) {
    const text = (await prompt.ask("> ")) ?? "/quit";
    const graded = afterFirstTry(gradeIt(text, shown), text, first);
    const name = graded.kind !== "right" && commandIn(text);
    if (name) return { kind: "command", name };

    const isRight = graded.kind === "right";
    const wantsClue = text === "?";
    const disputesCard = graded.kind === "unchanged" && isOwn;
    const hasSecondTry = isInteractive() && !first && !isAlreadyRight(question) && !disputesCard;
    if (!isRight && isInteractive() && NO_ANSWER.test(text)) {
      say(`Type the right text, or ${DRILL_KEYS}.`);
      continue;
    }
    if (isRight || (wantsClue ? hadHelp : !hasSecondTry))
      return { kind: "answer", graded, hadHelp };
    if (!wantsClue) first = graded;
    shown = showHelp(question, text, graded) ? "gaps" : shown;
    hadHelp = true;
  }
}

/** At the second try, the word that differed is enough, and one new slip is forgiven. */
function afterFirstTry(graded: Grade, text: string, first: Grade | undefined): Grade {
  if (!first || graded.kind === "right") return graded;
  const slip = first.kind === "almost" ? first.meant : undefined;
  if (slip && loosely(text) === loosely(slip)) return { kind: "right", aim: first.aim };
  if (graded.kind === "almost")
    return { kind: graded.meant === slip ? "other" : "right", aim: graded.aim };
  return { kind: graded.kind, aim: first.aim };
}

/** A first answer may be good English, so it is never called wrong. Returns whether the gaps were shown. */
function showHelp(question: Question, text: string, graded: Grade): boolean {
  if (text === "?" && question.kind === "lesson") {
    // Anything more would tell whether the sentence is right.
    say(plain(readLesson(question.rule)?.title), "Clue: ");
    return false;
  }
  if (graded.kind === "almost") {
    const { words, edits } = wordChange({ wrong: text, correct: graded.aim });
    const slips = edits.filter(({ start, end }) =>
      words.slice(start, end).join(" ").includes(graded.typed),
    );
    say("One word is not as in the stored answer. Try once more. That word is enough.");
    say(withPlacesMarked({ words, edits: slips }), "You wrote: ");
    return false;
  }
  const news =
    graded.kind === "unchanged" ? "This sentence has a mistake" : "The stored answer is different";
  if (text !== "?") say(`${news}. Try once more.`);
  const change = changeTo(graded.aim, question);
  const hasGaps = newWords(change).length > 0;
  say(hasGaps ? withGaps(change) : withPlacesMarked(change), "Clue: ");
  const advice = hasGaps ? "The words of the gaps are enough." : "A word must go or move.";
  say(paint("dim", `${advice} To see the answer, type ?`), "      ");
  return true;
}

function showResult(
  question: Question,
  { graded, hadHelp }: Extract<Input, { kind: "answer" }>,
): Answer["result"] {
  showAnswer(question, graded.aim);
  if (graded.kind === "right") {
    say(paint("green", "Right."));
    return hadHelp ? "hinted" : "right";
  }
  if (graded.kind === "almost") {
    say(`One word differs. You wrote "${plain(graded.typed)}" for "${plain(graded.meant)}".`);
    return "hinted";
  }
  if (graded.kind !== "other") say(paint("red", "Missed."));
  else if (isAlreadyRight(question)) say("Your version may be right too.");
  else say("That is not the stored answer, so it counts as a miss.");
  return "missed";
}

function showAnswer(question: Question, aim: string): void {
  const { wrong, corrects, rule, reason } = question;
  const correct = corrects.includes(aim) ? aim : corrects[0];
  const [before, after] = markChanges(wrong, correct, mark);
  if (isAlreadyRight(question)) say("This sentence was already right.", "  ");
  else {
    say(before, "  - ");
    say(after, "  + ");
  }
  // A sentence's reason was written for its first answer.
  const lesson = [{ rule_id: rule, explanation: correct === corrects[0] ? reason : null }];
  for (const { rule_id, explanation } of question.kind === "own"
    ? partsOf(question.card).toReversed()
    : lesson) {
    const why = [rule_id, explanation || readLesson(rule_id ?? "")?.title]
      .filter(Boolean)
      .join(": ");
    if (why) say(paint("dim", plain(why)), "    ");
  }
}
