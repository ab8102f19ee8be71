// One question, from the user's first try to the stored result. No lock is held while we wait.
import { maskSecrets } from "#lib/secrets.ts";
import type { Database } from "#lib/store/sql.ts";
import { isWord } from "#lib/text.ts";
import { preciseNow } from "#lib/time.ts";
import type { Answer } from "#lib/turn.ts";
import { canAskClaude } from "../model.ts";
import { confirm, isInteractive, type Prompt } from "../prompt.ts";
import { forget, wipeTraces } from "../queries/erase.ts";
import { acceptedAnswers, saveAnswer } from "../queries/practice.ts";
import { paint, plain, say } from "../terminal.ts";
import {
  isMarked,
  mistakesTestedBy,
  showAnswer,
  showGaps,
  showNews,
  showRuleAsClue,
  showSlip,
} from "./feedback.ts";
import { type Grade, grade, type Miss, mends, type Shown } from "./grading.ts";
import { askClaude } from "./judge.ts";
import { isAlreadyRight } from "./lessons.ts";
import type { Question } from "./plan.ts";

export type Outcome = Answer["result"] | "forgotten" | "quit";

export const DRILL_KEYS = "? (a clue), /skip, /forget (erase this card) or /quit";

interface Asking {
  db: Database;
  prompt: Prompt;
  question: Question;
  shown: Shown;
  askedForClue: boolean;
}

type Try<Graded = Grade> = { text: string; graded: Graded };

/** `accepted` is an answer that Claude called good. */
type Ending = { outcome: Outcome; accepted?: string };

/** `again` is true if the question was missed earlier in this drill. */
export async function practise(
  db: Database,
  prompt: Prompt,
  question: Question,
  again: boolean,
): Promise<Outcome> {
  const shown = isMarked(question) ? "place" : "nothing";
  const asking: Asking = { db, prompt, question, shown, askedForClue: false };
  const { outcome, accepted = null } = await firstTry(asking);
  if (outcome === "quit" || outcome === "forgotten") return outcome;
  const kind = again ? "again" : null;
  const answer: Answer = { card: question.key, ts: preciseNow(), result: outcome, accepted, kind };
  saveAnswer(db, answer, idsOf(question));
  return outcome;
}

function idsOf(question: Question): number[] {
  return question.kind === "own" ? question.card.corrections.map(({ id }) => id) : [];
}

/** A person gets a second try, and a pipe does not. */
async function firstTry(asking: Asking): Promise<Ending> {
  const { question, askedForClue } = asking;
  const input = await readTry(asking, false);
  if ("outcome" in input) return input;
  const { text, graded } = input;
  if (graded.kind === "right") return endRight(question, graded.aim, askedForClue);
  if (text === "?" && !askedForClue) return await firstTry(giveClue(asking, graded.aim));
  if (text === "?" || !isInteractive() || isAlreadyRight(question)) {
    return endMissed(question, { text, graded });
  }
  if (graded.kind === "unchanged" && question.kind === "own") {
    return await dispute(asking, { text, graded });
  }

  const mayAskClaude = graded.kind !== "unchanged" && isWord(text) && canAskClaude();
  showNews(graded, mayAskClaude);
  if (graded.kind === "almost") showSlip(text, graded.typed, graded.aim);
  else showGaps(question, graded.aim);
  const shown = graded.kind === "almost" ? asking.shown : "gaps";
  return await secondTry({ ...asking, shown }, { text, graded }, mayAskClaude);
}

function giveClue(asking: Asking, aim: string): Asking {
  const { question } = asking;
  if (question.kind === "own") showGaps(question, aim);
  else showRuleAsClue(question);
  return { ...asking, shown: question.kind === "own" ? "gaps" : asking.shown, askedForClue: true };
}

async function secondTry(asking: Asking, first: Try<Miss>, mayAskClaude: boolean): Promise<Ending> {
  const { question } = asking;
  const input = await readTry(asking, mayAskClaude);
  if ("outcome" in input) return input;
  const { text, graded } = input;
  if (!text && mayAskClaude) {
    const ending = await appeal(asking, first);
    return ending ?? (await secondTry(asking, first, false));
  }
  if (graded.kind === "right") return endRight(question, graded.aim, true);

  const { aim } = first.graded;
  const fix = { wrong: question.wrong, correct: aim };
  if (mends(first.text, text, fix, mistakesTestedBy(question))) {
    return endRight(question, aim, true);
  }
  if (graded.kind !== "almost") return endMissed(question, { text, graded: { ...graded, aim } });
  // One new slip is forgiven, but not the same one again.
  const isRepeat = first.graded.kind === "almost" && first.graded.meant === graded.meant;
  if (!isRepeat) return endRight(question, graded.aim, true);
  return endMissed(question, { text, graded: { kind: "other", aim } });
}

/** Asks Claude about the first try. Nothing if the question stays open. */
async function appeal(asking: Asking, { text, graded }: Try): Promise<Ending | undefined> {
  const { prompt, question, askedForClue } = asking;
  const fix = { wrong: question.wrong, correct: graded.aim };
  say("Asking Claude…");
  const ruling = await askClaude(prompt, fix, text);
  if (ruling.kind === "yes") {
    showAnswer(question, graded.aim);
    say(paint("green", "Right. Claude says that yours is good too."));
    return {
      outcome: askedForClue ? "hinted" : "right",
      accepted: maskSecrets(text, [fix.wrong, fix.correct]),
    };
  }
  say(plain(ruling.kind === "no" ? `Claude says no. ${ruling.clue}`.trim() : ruling.reason));
  say("Try again, or type ? to see the answer.");
  return undefined;
}

/** The user says that their own sentence had no mistake. */
async function dispute(asking: Asking, attempt: Try<Miss>): Promise<Ending> {
  const ending = endMissed(asking.question, attempt);
  const question = "Claude can be wrong. If your sentence was right, forget this card?";
  return (await confirm(asking.prompt, question)) ? erase(asking) : ending;
}

/** Reads lines until one is an answer, or a command that ends the question. */
async function readTry(asking: Asking, mayBeEmpty: boolean): Promise<Try | Ending> {
  for (;;) {
    const text = (await asking.prompt.ask()) ?? "/quit";
    const graded = gradeAnswer(asking, text);
    // The right answer can be a word such as "skip".
    if (graded.kind === "right" || (mayBeEmpty && !text)) return { text, graded };
    const ending = await obey(asking, text);
    if (ending) return ending;
    // It is an empty line, or a command that did not end the question.
    const isNoAnswer = isInteractive() && /^(?:\/\w+)?$/.test(text);
    if (!isNoAnswer) return { text, graded };
    say(`Type the right text, or ${DRILL_KEYS}.`);
  }
}

/** Forgetting cannot be undone, so only that command needs its slash. */
async function obey(asking: Asking, text: string): Promise<Ending | undefined> {
  const { prompt, question } = asking;
  if (/^\/?quit$/i.test(text)) return { outcome: "quit" };
  if (/^\/?skip$/i.test(text)) return { outcome: "skipped" };
  if (!/^\/forget$/i.test(text)) return undefined;
  if (question.kind === "lesson") {
    say("This sentence is from a lesson, so there is nothing to erase.");
    return { outcome: "skipped" };
  }
  // After a miss, the user may mean the card before this one.
  const isSure =
    !isInteractive() || (await confirm(prompt, `Erase "${plain(question.wrong)}" for good?`));
  return isSure ? erase(asking) : undefined;
}

function gradeAnswer({ db, question, shown }: Asking, text: string): Grade {
  const tested = mistakesTestedBy(question);
  const graded = grade(text, question, tested, shown);
  if (graded.kind === "right" || graded.kind === "unchanged") return graded;
  const corrects = acceptedAnswers(db, question.key);
  const wasAccepted =
    corrects.length > 0 &&
    grade(maskSecrets(text, [question.wrong, graded.aim]), { ...question, corrects }, tested)
      .kind === "right";
  return wasAccepted ? { kind: "right", aim: graded.aim } : graded;
}

function erase({ db, question }: Asking): Ending {
  forget(db, idsOf(question));
  wipeTraces(db);
  say("Forgotten.");
  return { outcome: "forgotten" };
}

function endRight(question: Question, aim: string, hadHelp: boolean): Ending {
  showAnswer(question, aim);
  say(paint("green", "Right."));
  return { outcome: hadHelp ? "hinted" : "right" };
}

function endMissed(question: Question, { text, graded }: Try<Miss>): Ending {
  showAnswer(question, graded.aim);
  if (graded.kind === "almost") {
    say(`One word differs. You wrote "${plain(graded.typed)}" for "${plain(graded.meant)}".`);
    return { outcome: "hinted" };
  }
  if (graded.kind === "unchanged" || !isWord(text)) say(paint("red", "Missed."));
  else if (isAlreadyRight(question)) say("Your version may be right too.");
  else say("That is not the stored answer, so it counts as a miss.");
  return { outcome: "missed" };
}
