// One question, from the user's answer to the stored result. No lock is held while we wait.
import { type Card, nextBox, partsOf, waitDays } from "../../../hooks/lib/learning/cards.ts";
import { grade } from "../../../hooks/lib/learning/grading.ts";
import { type Answer, acceptedAnswers, saveAnswer } from "../../../hooks/lib/store/answers.ts";
import { saveBox } from "../../../hooks/lib/store/cards.ts";
import { type Database, transact } from "../../../hooks/lib/store/database.ts";
import { correctionsWithIds, forget, wipeTraces } from "../../../hooks/lib/store/forget.ts";
import { cardKey } from "../../../hooks/lib/store/identity.ts";
import { cleanText } from "../../../hooks/lib/text/clean.ts";
import { preciseNow } from "../../../hooks/lib/text/time.ts";
import { say } from "../terminal/output.ts";
import { isInteractive, isYes, type Prompt } from "../terminal/prompt.ts";
import { paint, plain, plural } from "../terminal/style.ts";
import { showAnswer, showDifference, showHint } from "./feedback.ts";
import type { Question } from "./plan.ts";

export type Outcome = Answer["result"] | "forgotten" | "quit";

export const DRILL_KEYS = "? (a hint), /skip, /forget (erase this card) or /quit";
const COMMANDS = ["/skip", "/forget", "/quit"];

export async function practise(db: Database, input: Prompt, question: Question): Promise<Outcome> {
  const { key, wrong, corrects, card } = question;
  const record = (result: Answer["result"], accepted: string | null = null): Outcome => {
    transact(db, () => {
      // Another command may have forgotten the card while we waited, and the answer repeats its words.
      const isGone = card && correctionsWithIds(db, idsOf(card)).length < card.notes.length;
      saveAnswer(db, { card: key, ts: preciseNow(), result, accepted: isGone ? null : accepted });
    });
    return result;
  };
  const { answer, hadHint } = await readAnswer(input, question);
  if (answer === "/quit") return "quit";
  if (answer === "/skip") return record("skipped");
  if (answer === "/forget") return card ? erase(db, card) : record("skipped");

  const parts = card ? partsOf(card) : [];
  const accepted = acceptedAnswers(db, [key, ...parts.map(cardKey)]);
  const graded = grade(answer, wrong, [...corrects, ...accepted], parts);
  const right = hadHint ? "hinted" : "right";
  showAnswer(question, answer);
  if (graded) {
    if (graded.typo) say(`A typo: you wrote "${plain(graded.typo.typed)}" for "${plain(graded.typo.meant)}".`);
    promote(db, card, hadHint);
    return record(right);
  }

  if (card) saveBox(db, idsOf(card), 0);
  if (answer) showDifference(question, answer);
  const choices = `Enter goes on, y if yours is right too${card ? ", /forget" : ""}`;
  const reply = (await input.ask(`${paint("red", "Missed.")} ${choices}: `)) ?? "/quit";
  if (isYes(reply)) {
    promote(db, card, hadHint);
    return record(right, cleanText(answer) || null);
  }
  const isForget = reply.toLowerCase() === "/forget";
  if (isForget && card) return erase(db, card);
  // A pipe cannot see that it missed, so its next line is for the next card. A person has not seen that card yet.
  if (reply === "/quit" || (reply && !isForget && !isInteractive())) input.putBack(reply);
  return record("missed");
}

async function readAnswer(input: Prompt, question: Question): Promise<{ answer: string; hadHint: boolean }> {
  let hadHint = false;
  for (;;) {
    const answer = (await input.ask("> ")) ?? "/quit";
    const isMistyped = /^\/\w+$/.test(answer) && ![...COMMANDS, ...question.corrects].includes(answer);
    if (isMistyped) say(`Type the right text, or ${DRILL_KEYS}.`);
    else if (answer !== "?") return { answer, hadHint };
    else {
      showHint(question);
      hadHint = true;
    }
  }
}

const idsOf = ({ notes }: Card): number[] => notes.map(({ id }) => id);

function erase(db: Database, card: Card): Outcome {
  forget(db, idsOf(card));
  wipeTraces(db);
  say("Forgotten.");
  return "forgotten";
}

/** A card that needed a hint does not move up. */
function promote(db: Database, card: Card | undefined, hadHint: boolean): void {
  const box = card && (hadHint ? Math.max(1, card.box) : nextBox(card.box));
  if (box) saveBox(db, idsOf(card), box);
  say(paint("green", "Right.") + (box ? ` It returns in ${plural(waitDays(box), "day")}.` : ""));
}
