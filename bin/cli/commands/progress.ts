// Am I improving, and what do I study?
import { loadRules } from "../../../hooks/lib/english/rules.ts";
import { rulesToStudy, STUDY_DAYS, type StudyItem, studyPeriod } from "../../../hooks/lib/learning/focus.ts";
import { ratedTurns } from "../../../hooks/lib/learning/rate.ts";
import {
  byDay,
  type Comparison,
  compareRates,
  type Day,
  FEWEST_ERRORS,
  per100Words,
  poolEnds,
  totalOf,
  type Verdict,
} from "../../../hooks/lib/learning/verdict.ts";
import { EVERYTHING } from "../../../hooks/lib/store/filter.ts";
import { type CountedTurn, hasHistory, uncountedErrors } from "../../../hooks/lib/store/rates.ts";
import { hasCorrections } from "../../../hooks/lib/store/reports.ts";
import { localMonth, localWeek, parseStored } from "../../../hooks/lib/text/time.ts";
import { isFiltered, readFilter } from "../arguments/filter.ts";
import type { Arguments } from "../arguments/parse.ts";
import { NO_DATA_YET, openHistory } from "../history.ts";
import { markChanges } from "../terminal/changes.ts";
import type { Column } from "../terminal/columns.ts";
import { print, say } from "../terminal/output.ts";
import { paint, plain, plural, toJson } from "../terminal/style.ts";
import { printTable } from "../terminal/table.ts";

interface Period extends Day {
  name: string;
  turns: CountedTurn[];
}

/** `inAYear` limits how far back the verdict looks. */
const UNITS = { month: { inAYear: 12, nameOf: localMonth }, week: { inAYear: 52, nameOf: localWeek } };

const RATE: Column = { name: "per_100_words", bar: true, text: (row) => Number(row.per_100_words).toFixed(2) };

const turnsOf = (pool: Period[]): CountedTurn[] => pool.flatMap(({ turns }) => turns);

export async function run({ flags }: Arguments): Promise<void> {
  const filter = readFilter(flags);
  const unit = flags.weekly ? "week" : "month";
  using db = openHistory();
  const { turns: counted, muted } = ratedTurns(db, filter);
  const grouped = Map.groupBy(counted, ({ ts }) => UNITS[unit].nameOf(parseStored(ts)));
  const periods = [...grouped].map(([name, turns]) => ({ name, turns, ...totalOf(turns) }));
  const [earlier, later] = poolEnds(periods.slice(-UNITS[unit].inAYear));
  const comparison = compareRates(byDay(turnsOf(earlier)), byDay(turnsOf(later)));
  const study = rulesToStudy(db, loadRules(), filter, ratedTurns(db, EVERYTHING).turns);
  const rows = periods.toReversed().map(({ name, turns, words, errors }) => ({
    [unit]: name,
    prompts: turns.length,
    words,
    errors,
    per_100_words: per100Words({ words, errors }),
  }));

  if (flags.json) return print(toJson({ [`${unit}s`]: rows, verdict: comparison.verdict, study, muted }));
  const uncounted = uncountedErrors(db, filter);
  if (!rows.length && !uncounted && !study.length && !muted.length) {
    return say(hasCorrections(db) && isFiltered(filter) ? "No prompts match." : NO_DATA_YET);
  }
  if (rows.length) {
    printTable([{ name: unit }, { name: "prompts" }, { name: "words" }, { name: "errors" }, RATE], rows);
    print();
  }
  say(`${paint("bold", `Verdict: ${comparison.verdict}.`)} ${evidence(comparison, earlier, later, unit)}`);
  const [oldModel, newModel] = [mainModel(earlier), mainModel(later)];
  if (oldModel && newModel && oldModel !== newModel) {
    const change = `The model changed from ${plain(oldModel)} to ${plain(newModel)}.`;
    say(`${change} It is the grader, so part of any difference may be its own.`);
  }
  if (uncounted) {
    say(`Left out of the rate: ${plural(uncounted, "correction")} with no word count, such as the shell version's.`);
  }
  if (muted.length) {
    say(
      `Left out of the rate: ${plain(muted.join(", "))}. You wrote a lot there and got no corrections, so the notes seem to be off.`,
    );
  }
  printStudy(study, hasHistory(db, { ...filter, since: null, until: studyPeriod(filter).since }));
}

function evidence({ interval }: Comparison, earlier: Period[], later: Period[], unit: string): string {
  if (!interval) {
    return `Comparing takes two ${unit}s or more, and enough writing for about ${FEWEST_ERRORS} errors on each side.`;
  }
  const describe = (pool: Period[]): string =>
    `${per100Words(totalOf(pool)).toFixed(2)} in ${[...new Set([pool[0]?.name, pool.at(-1)?.name])].join("..")}`;
  const [low, high] = interval.map((ratio) => `${ratio < 1 ? "" : "+"}${Math.round((ratio - 1) * 100)}%`);
  return `Errors per 100 words went from ${describe(earlier)} to ${describe(later)}: a change of ${low} to ${high} (95% interval, quasi-Poisson test).`;
}

/** The model that graded the most words. */
function mainModel(pool: Period[]): string | null | undefined {
  const graded = turnsOf(pool).filter(({ model }) => model);
  const byModel = [...Map.groupBy(graded, ({ model }) => model)];
  return byModel.sort(([, a], [, b]) => totalOf(b).words - totalOf(a).words)[0]?.[0];
}

const TRENDS: Record<Verdict, string> = {
  better: "falling per word typed",
  worse: "rising per word typed",
  "no clear change": "no clear trend",
  "not enough data": "too few to show a trend",
};

function printStudy(study: StudyItem[], hasPast: boolean): void {
  if (study.length) print(`\n${paint("bold", `To study, from the last ${STUDY_DAYS} days:`)}`);
  for (const [at, { rule_id, hits, previous_hits, trend, rule, examples }] of study.entries()) {
    const counts = plural(hits, "hit") + (hasPast ? `, ${previous_hits} in the ${STUDY_DAYS} days before` : "");
    print();
    say(`${paint("bold", plain(rule_id))}: ${counts}; ${TRENDS[trend]}`, `${at + 1}. `);
    if (rule) say(paint("dim", plain(rule)), "   ");
    for (const { wrong, correct } of examples) say(markChanges(wrong, correct).join(" → "), "   - ");
  }
}
