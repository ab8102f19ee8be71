// One small screen: how it is going, and what to do next.
import { openPlace } from "#lib/claude/payload.ts";
import { loadRules, PORTUGUESE_WORD, type Rules } from "#lib/english/rules.ts";
import { isPaused, type Pause } from "#lib/pauses.ts";
import type { Database } from "#lib/store/database.ts";
import { EVERYTHING } from "#lib/store/filter.ts";
import { focusRules, hitsByRule, studyPeriod } from "#lib/store/today.ts";
import { localTime, localWeek, midnight, timestamp } from "#lib/time.ts";
import { type Arguments, type Flags, UsageError } from "../arguments.ts";
import { showFix } from "../diff.ts";
import { NO_DATA_YET, openHistory } from "../history.ts";
import { checkPrompts, whyCaptureStopped } from "../install/stopped.ts";
import { activePauses } from "../queries/pause-list.ts";
import type { CountedTurn } from "../queries/rates.ts";
import { hasCorrections } from "../queries/reports.ts";
import { latestExamples } from "../study/cards.ts";
import { compareEnds } from "../study/comparison.ts";
import { between, goneHabits, ratedTurns } from "../study/counting.ts";
import { describeToday, practiceStreak, questionsLeft } from "../study/plan.ts";
import { per100Words, type Total, totalOf } from "../study/verdict.ts";
import { paint, plain, plural, print, say, toJson } from "../terminal.ts";
import { describePause } from "./pause.ts";

const FIRST_STEPS =
  "To practise common mistakes now, run eng-stats drill. eng-stats --help lists the commands.";
const SHORT_WIDTH = 60;
const MOST_HABITS_SHOWN = 3;

interface Status {
  focus: string[];
  due: number;
  streak: number;
  pauses: Pause[];
  warnings: string[];
}

export function runStatus({ flags }: Arguments): void {
  if (flags.short && flags.json) throw new UsageError("--short and --json do not go together");
  using db = openHistory();
  const rules = loadRules();
  const status = {
    focus: focusRules(db, rules).map(([id]) => id),
    due: questionsLeft(db),
    streak: practiceStreak(db),
    pauses: activePauses(),
    warnings: findWarnings(db),
  };
  if (flags.short) print(shortLine(status));
  else printStatus(db, rules, status, flags);
}

function findWarnings(db: Database): string[] {
  const [stopped, { detail, fix }] = [whyCaptureStopped(db), checkPrompts(db)];
  const off = fix ? [`The notes are off: ${detail}. Fix: ${fix}.`] : [];
  return (stopped ? [`Capture has stopped: ${stopped}. Run eng-stats doctor.`, ...off] : off).map(
    plain,
  );
}

function shortLine({ focus: [rule], due, streak, pauses, warnings }: Status): string {
  const isPausedHere = isPaused(pauses, openPlace(process.cwd()), Date.now());
  const parts = [
    warnings.length && "notes stopped: eng-stats doctor",
    isPausedHere && "notes paused",
    describeToday(due).toLowerCase(),
    streak && `${streak}-day streak`,
    plain(rule),
  ];
  const fits = (line: string): boolean =>
    Math.max(line.length, Bun.stringWidth(line)) <= SHORT_WIDTH;
  const shown = parts.filter(Boolean).map(String);
  return shown.reduce((line, part) => (fits(`${line} · ${part}`) ? `${line} · ${part}` : line));
}

function printStatus(
  db: Database,
  rules: Rules,
  { focus, due, streak, pauses, warnings }: Status,
  flags: Flags,
): void {
  const { turns } = ratedTurns(db, EVERYTHING);
  const [this_week, last_week] = [weekTotal(turns, 0), weekTotal(turns, 1)];
  const ends = compareEnds(turns, "month");
  const habits = goneHabits(db, rules);
  const next = due ? "drill" : focus.length ? "explain" : "progress";
  if (flags.json) {
    const rates = { this_week, last_week, verdict: ends.verdict };
    const beaten = habits.map(({ rule }) => rule);
    const paused = pauses.map(({ project, until }) => ({
      project,
      until: until && localTime(timestamp(until)),
    }));
    print(
      toJson({ focus, beaten, due, streak, ...rates, paused, warnings, next: `eng-stats ${next}` }),
    );
    return;
  }
  for (const warning of warnings) say(paint("yellow", warning));
  if (!turns.length && !streak && !hasCorrections(db)) {
    for (const line of [NO_DATA_YET, FIRST_STEPS, ...pauses.map(describePause)]) say(line);
    return;
  }

  const row = (name: string, text: string): void =>
    say(text, paint("bold", name) + " ".repeat(11 - name.length));
  const rate = this_week.words && `${per100Words(this_week).toFixed(2)} mistakes per 100 words.`;
  row("This week", rate || "No counted prompts yet.");
  row("Progress", ends.text);
  for (const [at, rule] of focus.entries()) {
    const [example] = latestExamples(db, { ...EVERYTHING, rule }, 1);
    row(at ? "" : "Focus", plain(rule));
    if (example) say(showFix(clip(example.wrong), clip(example.correct)), " ".repeat(13));
  }
  for (const [at, { rule, days, times }] of habits.slice(0, MOST_HABITS_SHOWN).entries()) {
    row(
      at ? "" : "Old habits",
      `Not seen for ${days} days: ${paint("green", plain(rule))} (${times} times before)`,
    );
  }
  const lacked = hitsByRule(db, studyPeriod({ ...EVERYTHING, rule: PORTUGUESE_WORD })).size > 0;
  if (lacked) row("Words", `To see the words that you lacked: eng-stats rule ${PORTUGUESE_WORD}`);
  row(
    "Practice",
    `${describeToday(due)}.${streak ? ` Your streak: ${plural(streak, "day")}.` : ""}`,
  );
  for (const pause of pauses) row("Pause", describePause(pause));
  row("Next", `eng-stats ${next}`);
}

/** Weeks start on Monday, as in `progress --weekly`. */
function weekTotal(turns: CountedTurn[], weeksAgo: number): Total {
  const monday = new Date(`${localWeek(new Date())}T12:00`);
  return totalOf(
    between(turns, {
      since: midnight(monday, -7 * weeksAgo),
      until: midnight(monday, 7 - 7 * weeksAgo),
    }),
  );
}

/** A very long sentence would push the rest off the screen. */
const clip = (text: string): string => text.replace(/^(.{90}).+/su, "$1…");
