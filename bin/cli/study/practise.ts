// One question, from the user's first try to the stored result. No lock is held while we wait.
import { maskSecrets } from "#lib/secrets.ts";
import type { Database } from "#lib/store/sql.ts";
import { isWord } from "#lib/text.ts";
import type { Answer } from "#lib/turn.ts";
import { canAskClaude } from "../model.ts";
import { confirm, isInteractive, type Prompt } from "../prompt.ts";
import { forgetSentence, wipeTraces } from "../queries/erase.ts";
import { acceptedAnswers, saveAnswer } from "../queries/practice.ts";
import { paint, plain, say } from "../terminal.ts";
import {
  isMarked,
  mistakesTestedBy,
  showAnswer,
  showClue,
  showNews,
  showRule,
} from "./feedback.ts";
import { type Grade, grade, type Miss, mends, type Shown } from "./grading.ts";
import { askClaude, type Ruling } from "./judge.ts";
import { isAlreadyRight } from "./lessons.ts";
import { isOwn, type Question } from "./questions.ts";

export const DRILL_KEYS = "? (a clue), /why (the rule), /skip, /forget or /quit";

/** After `quit`, the drill asks nothing more. */
type Ending = "next" | "quit";

interface Asking {
  db: Database;
  prompt: Prompt;
  question: Question;
  shown: Shown;
  /** A `?` or a `/why`. */
  hadClue: boolean;
  /** The time of its stored answer, once it has one. */
  ts?: string;
}

type Try<Graded = Grade> = { text: string; graded: Graded };

export function practise(db: Database, prompt: Prompt, question: Question): Promise<Ending> {
  const shown = isMarked(question) ? "marks" : "nothing";
  return firstTry({ db, prompt, question, shown, hadClue: false }, true);
}

/** It is stored as missed at the first wrong try or clue, so that leaving erases nothing. */
function store(asking: Asking, result: Answer["result"], accepted: string | null = null): void {
  asking.ts = saveAnswer(asking.db, asking.question, { ts: asking.ts, result, accepted });
}

/** A person gets a second try, and a pipe does not. */
async function firstTry(asking: Asking, hasClueLeft: boolean): Promise<Ending> {
  const { question } = asking;
  const input = await readTry(asking, false);
  if (typeof input === "string") return input;
  const { text, graded } = input;
  if (graded.kind === "right") return endRight(asking, graded.aim, asking.hadClue);

  store(asking, "missed");
  if (text === "?" && hasClueLeft) {
    asking.hadClue = true;
    asking.shown = showClue(question, graded.aim) ?? asking.shown;
    return await firstTry(asking, false);
  }
  if (text === "?" || !isInteractive()) return endMissed(asking, { text, graded });
  if (isAlreadyRight(question)) return await lastWord(asking, { text, graded }, asking.hadClue);

  const mayAsk = mayAskClaude(question, input);
  asking.shown = showNews(question, text, graded, mayAsk) ?? asking.shown;
  return await secondTry(asking, { text, graded }, mayAsk);
}

async function secondTry(asking: Asking, first: Try<Miss>, mayAsk: boolean): Promise<Ending> {
  const input = await readTry(asking, mayAsk);
  if (typeof input === "string") return input;
  const { text, graded } = input;
  if (!text) {
    const { kind } = await appeal(asking, first, asking.hadClue);
    if (kind === "yes") return "next";
    say("Try again, or type ? to see the answer.");
    return await secondTry(asking, first, kind === "failed");
  }
  if (graded.kind === "right") return endRight(asking, graded.aim, true);

  const { aim } = first.graded;
  const fix = { wrong: asking.question.wrong, correct: aim };
  if (mends(first.text, text, fix)) return endRight(asking, aim, true);
  // One new slip is forgiven, but not the same one again.
  const slip = first.graded.kind === "almost" ? first.graded.meant : undefined;
  if (graded.kind === "almost" && graded.meant !== slip) return endRight(asking, graded.aim, true);
  const kind = graded.kind === "unchanged" ? "unchanged" : "other";
  return await lastWord(asking, { text, graded: { kind, aim } }, true);
}

/** No try is left, but Claude may still take this answer. */
async function lastWord(asking: Asking, last: Try<Miss>, hadHelp: boolean): Promise<Ending> {
  if (!mayAskClaude(asking.question, last)) return endMissed(asking, last);
  say("Not the stored answer. Type ? to see it, or press Enter to ask Claude.");
  const input = await readTry(asking, true);
  if (typeof input === "string") return input;
  const ruling = input.text ? undefined : await appeal(asking, last, hadHelp);
  if (ruling?.kind === "failed") return await lastWord(asking, last, hadHelp);
  return ruling?.kind === "yes" ? "next" : endMissed(asking, last);
}

/** A lesson's mistake is sure, but Claude's note on the user's sentence may have been wrong. */
function mayAskClaude(question: Question, { text, graded }: Try): boolean {
  return isWord(text) && (graded.kind !== "unchanged" || isOwn(question)) && canAskClaude();
}

/** Asks Claude. A yes ends the question. */
async function appeal(asking: Asking, { text, graded }: Try, hadHelp: boolean): Promise<Ruling> {
  const { prompt, question } = asking;
  const isUnchanged = graded.kind === "unchanged";
  say("Asking Claude…");
  const fix = { wrong: question.wrong, correct: graded.aim };
  const ruling = await askClaude(prompt, fix, isUnchanged ? question.wrong : text);
  const result = hadHelp ? "hinted" : "right";
  if (ruling.kind !== "yes") {
    say(plain(ruling.kind === "no" ? `Claude says no. ${ruling.clue}`.trim() : ruling.reason));
  } else if (isUnchanged) {
    store(asking, result);
    say(paint("green", "Right. Claude says that your sentence was fine."));
    if (await confirm(prompt, "Forget this card?")) erase(asking);
  } else {
    store(asking, result, masked(question, text));
    showAnswer(question, graded.aim);
    say(paint("green", "Right. Claude says that yours is good too."));
  }
  return ruling;
}

/** Reads lines until one is an answer, or a command that ends the question. */
async function readTry(asking: Asking, mayBeEmpty: boolean): Promise<Try | Ending> {
  for (;;) {
    const text = (await asking.prompt.ask()) ?? "/quit";
    const graded = gradeAnswer(asking, text);
    // The right answer can be a word such as "skip".
    if (graded.kind === "right" || (mayBeEmpty && !text)) return { text, graded };
    const command = /^(?:\/?(quit|skip)|\/(forget|why))$/i.exec(text)?.findLast(Boolean);
    const isNoAnswer = isInteractive() && /^(?:\/\w+)?$/.test(text);
    if (!command && !isNoAnswer) return { text, graded };
    const ending = await obey(asking, command?.toLowerCase());
    if (ending) return ending;
  }
}

/** Nothing if the question stays open. */
async function obey(asking: Asking, command: string | undefined): Promise<Ending | undefined> {
  const { prompt, question } = asking;
  if (command === "quit") return "quit";
  if (command === "why") {
    asking.hadClue = true;
    store(asking, "missed");
    showRule(question);
    return undefined;
  }
  if (command === "forget" && isOwn(question)) {
    // After a miss, the user may mean the card before this one.
    const isSure =
      !isInteractive() || (await confirm(prompt, `Erase "${plain(question.wrong)}" for good?`));
    if (isSure) return erase(asking);
  } else if (command) {
    if (command === "forget") say("This sentence is from a lesson, so there is nothing to erase.");
    store(asking, "skipped");
    return "next";
  }
  say(`Type the right text, or ${DRILL_KEYS}.`);
  return undefined;
}

/** The card may say that a word of the answer is a password. */
const masked = ({ wrong, corrects }: Question, text: string): string =>
  maskSecrets(text, [wrong, ...corrects]);

function gradeAnswer({ db, question, shown }: Asking, text: string): Grade {
  const tested = mistakesTestedBy(question);
  const graded = grade(text, question, tested, shown);
  if (graded.kind === "right" || graded.kind === "unchanged") return graded;
  const corrects = acceptedAnswers(db, question.keys);
  const wasAccepted =
    corrects.length > 0 &&
    grade(masked(question, text), { ...question, corrects }, tested).kind === "right";
  return wasAccepted ? { kind: "right", aim: graded.aim } : graded;
}

function erase({ db, question }: Asking): Ending {
  forgetSentence(db, question.wrong);
  wipeTraces(db);
  say("Forgotten.");
  return "next";
}

function endRight(asking: Asking, aim: string, hadHelp: boolean): Ending {
  store(asking, hadHelp ? "hinted" : "right");
  showAnswer(asking.question, aim);
  say(paint("green", "Right."));
  return "next";
}

function endMissed(asking: Asking, { text, graded }: Try<Miss>): Ending {
  showAnswer(asking.question, graded.aim);
  if (graded.kind === "almost") {
    store(asking, "hinted");
    say(`One word differs. You wrote "${plain(graded.typed)}" for "${plain(graded.meant)}".`);
  } else if (graded.kind === "unchanged" || !isWord(text)) say(paint("red", "Missed."));
  else say("Yours is not the stored answer, so it counts as a miss.");
  return "next";
}
