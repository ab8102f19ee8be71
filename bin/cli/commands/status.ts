// The home screen: how it is going, and what to do next. Also as JSON, and as one short line.
import { howToDrill } from "#lib/claude/client.ts";
import { currentPlace } from "#lib/claude/folders.ts";
import { loadRules, PORTUGUESE_WORD, type Rules } from "#lib/english/rules.ts";
import { activePauses, isPaused, type Pause } from "#lib/pauses.ts";
import { EVERYTHING } from "#lib/store/filter.ts";
import type { Database } from "#lib/store/sql.ts";
import { focusRules, hitsByRule, studyPeriod } from "#lib/store/today.ts";
import { localTime, timestamp } from "#lib/time.ts";
import type { Answer } from "#lib/turn.ts";
import { type Arguments, UsageError } from "../arguments.ts";
import { showFix } from "../diff.ts";
import { NO_DATA_YET, openHistory } from "../history.ts";
import { checkPrompts, whyCaptureStopped } from "../install/stopped.ts";
import { hasCorrections } from "../queries/reports.ts";
import { describeProgress } from "../study/comparison.ts";
import { between, goneHabits, ratedTurns, totalOf } from "../study/counting.ts";
import { latestExamples } from "../study/examples.ts";
import { readLesson } from "../study/lessons.ts";
import {
  answered,
  countMended,
  describeToday,
  practiceStreak,
  questionsLeft,
  type Score,
  scoreOf,
} from "../study/record.ts";
import {
  describeRuleWeeks,
  describeWeeks,
  finishedWeeks,
  type Week,
  weekOf,
} from "../study/weeks.ts";
import { clip, paint, plain, plural, print, say, toJson } from "../terminal.ts";
import { describePause } from "./pause.ts";

const SHORT_WIDTH = 60;
const NAME_WIDTH = 11;
/** A very long sentence would push the rest off the screen. */
const LONGEST_TEXT = 90;
const MOST_HABITS_SHOWN = 2;

/** What is quick to know. */
interface Status {
  rules: Rules;
  focus: string[];
  due: number;
  streak: number;
  pauses: Pause[];
  warnings: string[];
}

export function runStatus({ flags }: Arguments): void {
  if (flags.short && flags.json) throw new UsageError("--short and --json do not go together");
  using db = openHistory({ isScreen: !flags.short && !flags.json });
  const rules = loadRules();
  const status = {
    rules,
    focus: focusRules(db, rules),
    due: questionsLeft(db),
    streak: practiceStreak(db),
    pauses: activePauses(),
    warnings: findWarnings(db),
  };
  if (flags.short) print(shortLine(status));
  else if (flags.json) print(toJson(toReport(db, status)));
  else printScreen(db, status);
}

function findWarnings(db: Database): string[] {
  const warnings: string[] = [];
  const stopped = whyCaptureStopped(db);
  if (stopped) warnings.push(`Capture has stopped: ${stopped}. Run eng-stats doctor.`);
  const { detail, fix } = checkPrompts(db);
  if (fix) warnings.push(`The notes are off: ${detail}. Fix: ${fix}.`);
  return warnings.map(plain);
}

function shortLine({ focus: [rule], due, streak, pauses, warnings }: Status): string {
  const parts = [
    warnings.length && "notes stopped: eng-stats doctor",
    isPaused(pauses, [currentPlace()]) && "notes paused",
    due ? `${plural(due, "question")} to practise` : "practice done",
    streak && `${streak}-day streak`,
    plain(rule),
  ];
  const [first, ...others] = parts.filter(Boolean);
  let line = `English: ${first}`;
  for (const part of others) {
    const longer = `${line} · ${part}`;
    if (Math.max(longer.length, Bun.stringWidth(longer)) <= SHORT_WIDTH) line = longer;
  }
  return line;
}

type Weeks<Value> = Record<"this_week" | "last_week", Value>;

function byWeek<Dated extends { ts: string }, Value>(
  rows: Dated[],
  sum: (rows: Dated[]) => Value,
): Weeks<Value> {
  const sumOf = (weeksAgo: number): Value => sum(between(rows, weekOf(new Date(), weeksAgo)));
  return { this_week: sumOf(0), last_week: sumOf(1) };
}

function nextCommand({ due, focus }: Status): string {
  if (due) return "eng-stats drill";
  return focus.length ? "eng-stats explain" : "eng-stats progress";
}

function toReport(db: Database, status: Status): object {
  const { rules, focus, due, streak, pauses, warnings } = status;
  const { turns } = ratedTurns(db, EVERYTHING);
  const answers = answered(db);
  return {
    focus,
    beaten: goneHabits(db, rules, focus).map(({ rule }) => rule),
    due,
    streak,
    practice: byWeek(answers, scoreOf),
    mended: countMended(answers),
    ...byWeek(turns, totalOf),
    weekly: finishedWeeks(db, turns, focus),
    paused: pauses.map(({ project, until }) => ({
      project,
      until: until && localTime(timestamp(until)),
    })),
    warnings,
    next: nextCommand(status),
  };
}

function printScreen(db: Database, status: Status): void {
  const { focus, due, streak, pauses, warnings } = status;
  const { turns } = ratedTurns(db, EVERYTHING);
  const answers = answered(db);
  for (const warning of warnings) say(paint("yellow", warning));
  if (!turns.length && !streak && !answers.length && !hasCorrections(db)) {
    say(NO_DATA_YET);
    say(`You can practise common mistakes now. ${howToDrill()}.`);
    say("eng-stats --help lists the commands.");
    for (const pause of pauses) say(describePause(pause));
    return;
  }

  const today = `${describeToday(due)}.${streak ? ` Your streak: ${plural(streak, "day")}.` : ""}`;
  printRow("Practice", [...describePractice(answers), today]);
  const weeks = finishedWeeks(db, turns, focus);
  printRow("Mistakes", [describeWeeks(weeks, byWeek(turns, totalOf).this_week)]);
  printRow("Progress", [describeProgress(turns)]);
  printFocus(db, status, weeks);
  printRow("Old habits", describeHabits(db, status));
  if (hitsByRule(db, studyPeriod({ ...EVERYTHING, rule: PORTUGUESE_WORD })).size) {
    printRow("Words", [`Your Portuguese words, in English: eng-stats rule ${PORTUGUESE_WORD}`]);
  }
  printRow("Pause", pauses.map(describePause));
  printRow("Next", [due ? howToDrill() : `Run ${nextCommand(status)}`]);
}

function printRow(name: string, texts: (string | undefined)[]): void {
  for (const [at, text = ""] of texts.filter(Boolean).entries()) {
    say(text, paint("bold", (at ? "" : name).padEnd(NAME_WIDTH)));
  }
}

function describePractice(answers: Answer[]): string[] {
  const { this_week, last_week } = byWeek(answers, scoreOf);
  const ratio = ({ right, questions }: Score): string => `${right} of ${questions}`;
  const weeks = [
    this_week.questions && `${ratio(this_week)} this week`,
    last_week.questions && `last week ${ratio(last_week)}`,
  ].filter(Boolean);
  const mended = countMended(answers);
  const lines: string[] = [];
  if (weeks.length) lines.push(`Right at the first try: ${weeks.join("; ")}.`);
  if (mended) lines.push(`You now get ${plural(mended, "question")} right that you missed before.`);
  return lines;
}

/** A rule with no lesson has only its example. */
const titleOf = (id: string, rules: Rules): string =>
  clip(plain(readLesson(id)?.title ?? rules.get(id)?.text), LONGEST_TEXT);

function printFocus(db: Database, { focus, rules }: Status, weeks: Week[]): void {
  const indent = " ".repeat(NAME_WIDTH + 2);
  for (const [at, rule] of focus.entries()) {
    const title = titleOf(rule, rules);
    const heading = title ? `${title} ${paint("dim", `(${plain(rule)})`)}` : plain(rule);
    printRow(at ? "" : "Focus", [heading]);
    const counts = describeRuleWeeks(weeks, rule);
    if (counts) say(counts, indent);
    for (const { wrong, correct } of latestExamples(db, { ...EVERYTHING, rule }, 1)) {
      say(showFix(clip(wrong, LONGEST_TEXT), clip(correct, LONGEST_TEXT)), indent);
    }
  }
}

function describeHabits(db: Database, { focus, rules }: Status): string[] {
  const habits = goneHabits(db, rules, focus).slice(0, MOST_HABITS_SHOWN);
  return habits.map(({ rule, days, times }) => {
    const fact = `Not seen for ${days} days: ${paint("green", plain(rule))} (${times} times before).`;
    return `${fact} ${paint("dim", titleOf(rule, rules))}`.trim();
  });
}
