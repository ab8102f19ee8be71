// Am I improving, and what do I study?
import { loadRules } from "../../../hooks/lib/english/rules.ts";
import {
  periodBefore,
  rulesToStudy,
  STUDY_DAYS,
  type StudyItem,
  studyPeriod,
} from "../../../hooks/lib/learning/focus.ts";
import { countingChange, mainModel, measureProgress, turnsOf } from "../../../hooks/lib/learning/progress.ts";
import { ratedTurns } from "../../../hooks/lib/learning/rate.ts";
import { per100Words, type Verdict } from "../../../hooks/lib/learning/verdict.ts";
import { passes } from "../../../hooks/lib/store/filter.ts";
import { type CountedTurn, hasHistory, uncountedErrors } from "../../../hooks/lib/store/rates.ts";
import { hasCorrections } from "../../../hooks/lib/store/reports.ts";
import { isFiltered, readFilter } from "../arguments/filter.ts";
import type { Arguments } from "../arguments/parse.ts";
import { NO_DATA_YET, openHistory } from "../history.ts";
import { showFix } from "../terminal/changes.ts";
import type { Column } from "../terminal/columns.ts";
import { describeCountingChange, describeProgress } from "../terminal/comparison.ts";
import { print, say } from "../terminal/output.ts";
import { paint, plain, plural, toJson } from "../terminal/style.ts";
import { printTable } from "../terminal/table.ts";

const RATE: Column = { name: "per_100_words", bar: true, text: (row) => Number(row.per_100_words).toFixed(2) };

export async function run({ flags }: Arguments): Promise<void> {
  const unit = flags.weekly ? "week" : "month";
  using db = openHistory();
  const filter = readFilter(db, flags);
  const { turns, silent } = ratedTurns(db);
  const isWanted = (turn: CountedTurn): boolean => passes(filter, turn);
  const muted = [...new Set(silent.filter(isWanted).map(({ project }) => project ?? "unknown"))];
  const progress = measureProgress(turns.filter(isWanted), unit);
  const { verdict, periods, earlier, later } = progress;
  const study = rulesToStudy(db, loadRules(), filter, turns);
  const current = studyPeriod(filter);
  const bothPeriods = { ...filter, since: periodBefore(current).since };
  const inTrends = turns.filter((turn) => passes(bothPeriods, turn));
  const counting_changed = countingChange(db, turnsOf([...earlier, ...later])) ?? countingChange(db, inTrends);
  const rows = periods.toReversed().map(({ name, turns, words, errors }) => ({
    [unit]: name,
    prompts: turns.length,
    words,
    errors,
    per_100_words: per100Words({ words, errors }),
  }));

  if (flags.json) return print(toJson({ [`${unit}s`]: rows, verdict, study, muted, counting_changed }));
  const uncounted = uncountedErrors(db, filter);
  if (!rows.length && !uncounted && !study.length && !muted.length) {
    return say(hasCorrections(db) && isFiltered(filter) ? "No prompts match." : NO_DATA_YET);
  }
  if (rows.length) {
    printTable([{ name: unit }, { name: "prompts" }, { name: "words" }, { name: "errors" }, RATE], rows);
    print();
  }
  say(`${paint("bold", `Verdict: ${verdict}.`)} ${describeProgress(progress, unit)}`);
  const [oldModel, newModel] = [mainModel(earlier), mainModel(later)];
  if (oldModel && newModel && oldModel !== newModel) {
    say(`The model changed from ${plain(oldModel)} to ${plain(newModel)}. That alone can change the count.`);
  }
  if (counting_changed) say(describeCountingChange(counting_changed));
  if (uncounted) {
    say(`Left out of the rate: ${plural(uncounted, "correction")} from scripts, or with no word count.`);
  }
  if (muted.length) {
    const why = "You wrote a lot there and got no corrections, so the notes seem to be off.";
    say(`Left out of the rate: ${plain(muted.join(", "))}. ${why}`);
  }
  printStudy(study, hasHistory(db, { ...filter, since: null, until: current.since }));
}

const TRENDS: Record<Verdict, string> = {
  better: "It is getting better.",
  worse: "It is getting worse.",
  "no clear change": "No clear change.",
  "not enough data": "Too few to show a change.",
};

function printStudy(study: StudyItem[], hasPast: boolean): void {
  if (!study.length) return;
  print(`\n${paint("bold", `To study, from the last ${STUDY_DAYS} days:`)}`);
  for (const [at, { rule_id, hits, previous_hits, trend, rule, examples }] of study.entries()) {
    const counts = plural(hits, "mistake") + (hasPast ? `, ${previous_hits} in the ${STUDY_DAYS} days before` : "");
    print();
    say(`${paint("bold", plain(rule_id))}: ${counts}. ${TRENDS[trend]}`, `${at + 1}. `);
    if (rule) say(paint("dim", plain(rule)), "   ");
    for (const { wrong, correct } of examples) say(showFix(wrong, correct), "   - ");
  }
  print();
  say("To read the first lesson, run eng-stats explain.");
}
