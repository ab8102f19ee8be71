// One question, from the user's answer to the stored result. No lock is held while we wait.
import type { Database } from "../../../hooks/lib/store/database.ts";
import { cardKey } from "../../../hooks/lib/store/identity.ts";
import { cleanText } from "../../../hooks/lib/text/clean.ts";
import { preciseNow } from "../../../hooks/lib/text/time.ts";
import type { Answer } from "../../../hooks/lib/turn.ts";
import { forget, wipeTraces } from "../queries/forget.ts";
import { acceptedAnswers, saveAnswer } from "../queries/practice.ts";
import { say } from "../terminal/output.ts";
import { isInteractive, isYes, type Prompt } from "../terminal/prompt.ts";
import { paint, plain, plural } from "../terminal/style.ts";
import { type Card, nextBox, partsOf, waitDays } from "./cards.ts";
import { showAnswer, showDifference, showHint } from "./feedback.ts";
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
  const attempt = await readAnswer(input, question, graderFor(db, question));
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
    say(
      `${paint("green", "Almost right.")} You wrote "${plain(graded.typed)}". The sentence has "${plain(graded.meant)}".`,
    );
    return record("hinted");
  }
  if (graded.kind === "unchanged" && card && isInteractive()) {
    const agrees = isYes(await input.ask("Claude can be wrong. If your sentence was right, forget this card? [y/N] "));
    return agrees ? erase(db, card) : record("missed");
  }

  record("missed");
  const reply = await readReply(input, question, attempt);
  if (isYes(reply) && graded.kind === "other") return record(hadHint ? "hinted" : "right", cleanText(answer));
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

type DrillKey = "skip" | "quit" | "forget";

/** Forgetting cannot be undone, so only that one needs its slash. */
const commandIn = (line: string): DrillKey | undefined =>
  /(?<=^\/?)(?:skip|quit)$|(?<=^\/)forget$/.exec(line.toLowerCase())?.[0] as DrillKey | undefined;

async function readAnswer(
  input: Prompt,
  question: Question,
  gradeIt: (answer: string) => Grade,
): Promise<Attempt | DrillKey> {
  let hadHint = false;
  let hasSecondTry = isInteractive();
  for (;;) {
    const answer = (await input.ask("> ")) ?? "/quit";
    const graded = gradeIt(answer);
    const command = graded.kind !== "right" && commandIn(answer);
    const isSettled =
      graded.kind === "right" || graded.kind === "almost" || (graded.kind === "unchanged" && question.card);
    if (command) return command;
    if (isSettled) return { answer, graded, hadHint };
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
async function readReply(input: Prompt, question: Question, { answer, graded }: Attempt): Promise<string> {
  const mayBeRight = graded.kind === "other";
  if (mayBeRight) showDifference(question, answer);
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
