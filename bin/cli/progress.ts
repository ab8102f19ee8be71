// Am I improving, and what do I study?
import type { Call } from "./call.ts";
import { markChanges } from "./diff.ts";
import { filterOf, NO_DATA_YET, openHistoryIfAny } from "./history.ts";
import { paint, plain, plural, print, say, toJson } from "./output.ts";
import { byDay, type CountedTurn, countedTurns, per100Words, uncountedErrors } from "./rates.ts";
import { rulesToStudy, STUDY_DAYS, type StudyItem } from "./study.ts";
import { printTable } from "./table.ts";
import { localDay, parseBound, parseStored, weekStart } from "./time.ts";
import { type Comparison, compareRates, type Day, FEWEST_ERRORS, poolEnds, totalOf } from "./verdict.ts";

interface Period extends Day {
  name: string;
  turns: CountedTurn[];
}

/** `inAYear` bounds how far back the verdict looks. */
const UNITS = {
  month: { inAYear: 12, nameOf: (date: Date): string => localDay(date).slice(0, 7) },
  week: { inAYear: 52, nameOf: (date: Date): string => localDay(weekStart(date)) },
};

const turnsOf = (pool: Period[]): CountedTurn[] => pool.flatMap(({ turns }) => turns);

export async function progress({ flags }: Call): Promise<void> {
  const where = filterOf(flags);
  const unit = flags.weekly ? "week" : "month";
  using db = await openHistoryIfAny();
  const grouped = Map.groupBy(db ? countedTurns(db, where) : [], ({ ts }) => UNITS[unit].nameOf(parseStored(ts)));
  const periods = [...grouped].map(([name, turns]) => ({ name, turns, ...totalOf(turns) }));
  const [earlier, later] = poolEnds(periods.slice(-UNITS[unit].inAYear));
  const comparison = compareRates(byDay(turnsOf(earlier)), byDay(turnsOf(later)));
  const end = Math.min(Date.now(), flags.until ? parseBound(flags.until, "until") : Infinity);
  const study = db ? rulesToStudy(db, where, end) : [];
  const rows = periods.toReversed().map(({ name, turns, words, errors }) => ({
    [unit]: name,
    prompts: turns.length,
    words,
    errors,
    per_100_words: per100Words({ words, errors }),
  }));

  if (flags.json) return print(toJson({ [`${unit}s`]: rows, verdict: comparison.verdict, study }));
  const uncounted = db ? uncountedErrors(db, where) : 0;
  if (!rows.length && !uncounted && !study.length)
    return say(db && where.values.length ? "No prompts match." : NO_DATA_YET);
  if (rows.length) {
    printTable([unit, "prompts", "words", "errors", "per_100_words"], rows, "per_100_words");
    print();
  }
  say(`${paint("bold", `Verdict: ${comparison.verdict}.`)} ${evidence(comparison, earlier, later, unit)}`);
  const [oldModel, newModel] = [mainModel(earlier), mainModel(later)];
  if (oldModel && newModel && oldModel !== newModel) {
    say(
      `The model changed from ${plain(oldModel)} to ${plain(newModel)}. It is the grader, so part of any difference may be its own.`,
    );
  }
  if (uncounted)
    say(`Left out of the rate: ${plural(uncounted, "correction")} with no word count, such as the shell version's.`);
  printStudy(study);
}

function evidence({ interval }: Comparison, earlier: Period[], later: Period[], unit: string): string {
  if (!interval)
    return `Comparing takes two ${unit}s or more, and enough writing for about ${FEWEST_ERRORS} errors on each side.`;
  const describe = (pool: Period[]): string =>
    `${per100Words(totalOf(pool)).toFixed(2)} in ${[...new Set([pool[0]?.name, pool.at(-1)?.name])].join("..")}`;
  const [low, high] = interval.map((ratio) => `${ratio < 1 ? "" : "+"}${Math.round((ratio - 1) * 100)}%`);
  return `Errors per 100 words went from ${describe(earlier)} to ${describe(later)}: a change of ${low} to ${high} (95% interval, quasi-Poisson test).`;
}

/** The model that graded the most words. */
function mainModel(pool: Period[]): string | null | undefined {
  const byModel = Map.groupBy(
    turnsOf(pool).filter(({ model }) => model),
    ({ model }) => model,
  );
  return [...byModel].sort(([, a], [, b]) => totalOf(b).words - totalOf(a).words)[0]?.[0];
}

const TRENDS: Record<StudyItem["trend"], string> = {
  better: "falling per word typed",
  worse: "rising per word typed",
  "no clear change": "no clear trend",
  "not enough data": "too few to show a trend",
};

function printStudy(study: StudyItem[]): void {
  if (!study.length) return;
  print(`\n${paint("bold", `To study, from the last ${STUDY_DAYS} days:`)}`);
  for (const [at, { rule_id, hits, previous_hits, trend, rule, examples }] of study.entries()) {
    print();
    say(
      `${paint("bold", plain(rule_id))}: ${plural(hits, "hit")}, ${previous_hits} in the ${STUDY_DAYS} days before; ${TRENDS[trend]}`,
      `${at + 1}. `,
    );
    if (rule) say(paint("dim", plain(rule)), "   ");
    for (const { wrong, correct } of examples) say(markChanges(wrong, correct).join(" → "), "   - ");
  }
}
