// One small screen: how it is going, and what to do next.
import { openProject, projectName } from "../../../hooks/lib/claude/payload.ts";
import { loadRules, type Rules } from "../../../hooks/lib/english/rules.ts";
import { isPaused, type Pause } from "../../../hooks/lib/pauses.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import { EVERYTHING } from "../../../hooks/lib/store/filter.ts";
import { focusRules } from "../../../hooks/lib/store/today.ts";
import { localTime, timestamp } from "../../../hooks/lib/time.ts";
import { type Arguments, type Flags, UsageError } from "../arguments.ts";
import { showFix } from "../diff.ts";
import { NO_DATA_YET, openHistory } from "../history.ts";
import { checkPrompts, whyCaptureStopped } from "../install/checks.ts";
import { hasCorrections } from "../queries/reports.ts";
import { latestExamples } from "../study/cards.ts";
import { describeSide, describeVerdict, rateOf } from "../study/comparison.ts";
import { describeToday, practiceStreak, questionsLeft } from "../study/plan.ts";
import { beatenRules, compareEnds, ratedTurns, weekTotal } from "../study/progress.ts";
import { paint, plain, plural, print, say, toJson } from "../terminal.ts";
import { activePauses, describePause } from "./pause.ts";

const SHORT_WIDTH = 60;
const MOST_BEATEN_SHOWN = 3;

interface Status {
  focus: string[];
  due: number;
  streak: number;
  pauses: Pause[];
  warnings: string[];
}

function runStatus({ flags }: Arguments): void {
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
  if (flags.short) print(shortLine(db, status));
  else printStatus(db, rules, status, flags);
}

/** The ways in which the notes can stop with no word from the hooks. */
function findWarnings(db: Database): string[] {
  const [stopped, { detail, fix }] = [whyCaptureStopped(), checkPrompts(db)];
  const warnings = [
    stopped && `Capture has stopped: ${stopped}. Run eng-stats doctor.`,
    fix && `The notes are off: ${detail}. Fix: ${fix}.`,
  ];
  return warnings.flatMap((text) => (text ? plain(text) : []));
}

function shortLine(db: Database, { focus: [rule], due, streak, pauses, warnings }: Status): string {
  const isPausedHere = isPaused(pauses, openProject() ?? projectName(process.cwd()), Date.now());
  const parts = [
    warnings.length && "notes stopped: eng-stats doctor",
    isPausedHere && "notes paused",
    describeToday(db, due).slice(0, -1).toLowerCase(),
    streak && `${streak}-day streak`,
    plain(rule),
  ];
  const fits = (line: string): boolean => Math.max(line.length, Bun.stringWidth(line)) <= SHORT_WIDTH;
  return parts
    .filter(Boolean)
    .map(String)
    .reduce((line, part) => (fits(`${line} · ${part}`) ? `${line} · ${part}` : line));
}

function printStatus(db: Database, rules: Rules, { focus, due, streak, pauses, warnings }: Status, flags: Flags): void {
  const { turns } = ratedTurns(db);
  const [this_week, last_week] = [weekTotal(turns, 0), weekTotal(turns, 1)];
  const ends = compareEnds(turns, "month");
  const beaten = beatenRules(db, rules, turns);
  const next = due ? "drill" : focus.length ? "explain" : "progress";
  if (flags.json) {
    const rates = { this_week, last_week, verdict: ends.verdict };
    const paused = pauses.map(({ project, until }) => ({ project, until: until && localTime(timestamp(until)) }));
    print(toJson({ focus, beaten, due, streak, ...rates, paused, warnings, next: `eng-stats ${next}` }));
    return;
  }
  for (const warning of warnings) say(paint("yellow", warning));
  if (!turns.length && !streak && !hasCorrections(db)) {
    for (const line of [NO_DATA_YET, ...pauses.map(describePause), "eng-stats --help lists the commands."]) say(line);
    return;
  }

  const row = (name: string, text: string): void => say(text, paint("bold", name) + " ".repeat(11 - name.length));
  row("This week", this_week.words ? `${rateOf([this_week])} mistakes per 100 words.` : "No prompts yet.");
  row("Progress", [describeVerdict(ends, "month"), describeSide(turns, ends)].filter(Boolean).join(" "));
  for (const [at, rule] of focus.entries()) {
    const [example] = latestExamples(db, { ...EVERYTHING, rule }, 1);
    row(at ? "" : "Focus", plain(rule));
    if (example) say(showFix(clip(example.wrong), clip(example.correct)), " ".repeat(13));
  }
  const more = beaten.length > MOST_BEATEN_SHOWN ? ` and ${beaten.length - MOST_BEATEN_SHOWN} more` : "";
  if (beaten.length) row("Beaten", paint("green", plain(beaten.slice(0, MOST_BEATEN_SHOWN).join(", "))) + more);
  row("Practice", `${describeToday(db, due)}${streak ? ` Your streak: ${plural(streak, "day")}.` : ""}`);
  for (const pause of pauses) row("Pause", describePause(pause));
  row("Next", `eng-stats ${next}`);
}

/** A very long sentence would push the rest off the screen. */
const clip = (text: string): string => text.replace(/^(.{90}).+/su, "$1…");

export default { status: runStatus };
