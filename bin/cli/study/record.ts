// The record of practice: what is left today, the streak of days, and how the answers went.
import { EVERYTHING } from "#lib/store/filter.ts";
import type { Database } from "#lib/store/sql.ts";
import { firstTriesLeft, firstTriesToday } from "#lib/store/today.ts";
import { midnight, parseStored, timestamp } from "#lib/time.ts";
import type { Answer } from "#lib/turn.ts";
import { firstTries, lastPracticeBefore, wroteBetween } from "../queries/practice.ts";
import { plural } from "../terminal.ts";
import { missesToRepeat } from "./questions.ts";

/** After the day's questions, its misses are still to come again. */
export const questionsLeft = (db: Database): number =>
  firstTriesLeft(db) || missesToRepeat(db, EVERYTHING).length;

/** How today's first tries went. */
export function describeResults(db: Database): string {
  const today = firstTriesToday(db);
  const names = { right: "right", hinted: "with help", missed: "missed" };
  const counts = Object.entries(names).flatMap(([name, words]) => {
    const { length } = today.filter(({ result }) => result === name);
    return length ? `${length} ${words}` : [];
  });
  return `Today: ${counts.join(", ") || "nothing answered"}.`;
}

export const describeToday = (left: number): string =>
  left ? `${plural(left, "question")} left today` : "Today's practice is done";

/** Days of practice in a row. Only a past day with writing and no practice ends it. */
export function practiceStreak(db: Database): number {
  let streak = 0;
  let until = midnight(new Date());
  let last = lastPracticeBefore(db, timestamp(Date.now() + 1000));
  while (last && !wroteBetween(db, midnight(parseStored(last), 1), until)) {
    streak++;
    until = midnight(parseStored(last));
    last = lastPracticeBefore(db, until);
  }
  return streak;
}

/** The first tries in the drill and in the quiz, oldest first. */
export const answered = (db: Database): Answer[] =>
  firstTries(db).filter(({ result }) => result !== "skipped");

export interface Score {
  questions: number;
  right: number;
}

const isRight = ({ result }: Answer): boolean => result === "right";

export function scoreOf(answers: Answer[]): Score {
  return { questions: answers.length, right: answers.filter(isRight).length };
}

/** How many questions were once not right at the first try, and were right the last time. */
export function countMended(answers: Answer[]): number {
  const questions = [...Map.groupBy(answers, ({ card }) => card).values()];
  return questions.filter((tries) => tries.at(-1)?.result === "right" && !tries.every(isRight))
    .length;
}
