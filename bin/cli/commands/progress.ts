// Am I improving, and what do I study?
import { loadRules } from "../../../hooks/lib/english/rules.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import type { Filter } from "../../../hooks/lib/store/filter.ts";
import { focusRules, hitsByRule, studyPeriod } from "../../../hooks/lib/store/today.ts";
import { DAY_MS, daysAgo, parseStored } from "../../../hooks/lib/time.ts";
import type { Fix } from "../../../hooks/lib/turn.ts";
import { type Arguments, isFiltered, readFilter } from "../arguments.ts";
import { showFix } from "../diff.ts";
import { NO_DATA_YET, openHistory } from "../history.ts";
import { type CountedTurn, hasCorrections, uncountedErrors } from "../queries/reports.ts";
import { latestExamples } from "../study/cards.ts";
import { describeSide, describeTrend, describeVerdict } from "../study/comparison.ts";
import { describeRule } from "../study/lessons.ts";
import {
  type Comparison,
  compareEnds,
  compareTrend,
  countingChange,
  mainModel,
  passes,
  ratedTurns,
  toPeriods,
  underRule,
} from "../study/progress.ts";
import { per100Words } from "../study/verdict.ts";
import { type Column, printTable } from "../table.ts";
import { paint, plain, plural, print, say, shellWord, toJson } from "../terminal.ts";

const RATE: Column = { name: "per_100_words", bar: true, text: (row) => Number(row.per_100_words).toFixed(2) };

function runProgress({ flags }: Arguments): void {
  const unit = flags.weekly ? "week" : "month";
  using db = openHistory();
  const filter = readFilter(db, flags);
  const rated = ratedTurns(db);
  const isWanted = (turn: CountedTurn): boolean => passes(filter, turn);
  const muted = [...new Set(rated.silent.filter(isWanted).map(({ project }) => project ?? "unknown"))];
  const turns = (filter.rule ? underRule(rated.turns, filter.rule) : rated.turns).filter(isWanted);
  const ends = compareEnds(turns, unit);
  const study = rulesToStudy(db, filter, rated.turns);
  const rows = toPeriods(turns, unit)
    .reverse()
    .map(({ name, turns, words, errors }) => ({
      [unit]: name,
      prompts: turns.length,
      words,
      errors,
      per_100_words: per100Words({ words, errors }),
    }));

  if (flags.json) {
    const items = study.items.map(({ trend, ...item }) => ({ ...item, trend: trend.verdict }));
    const counting_changed = countingChange(turns) ?? countingChange(study.turns);
    print(toJson({ [`${unit}s`]: rows, verdict: ends.verdict, study: items, muted, counting_changed }));
    return;
  }
  const uncounted = uncountedErrors(db, filter);
  if (!rows.length && !uncounted && !study.items.length && !muted.length) {
    say(hasCorrections(db) && isFiltered(filter) ? "No prompts match." : NO_DATA_YET);
    return;
  }
  if (filter.rule) say(`Only the mistakes under ${plain(filter.rule)} count here.\n`);
  if (rows.length) {
    printTable([{ name: unit }, { name: "prompts" }, { name: "words" }, { name: "errors" }, RATE], rows);
    print();
  }
  const [oldModel, newModel] = [mainModel(ends.earlier), mainModel(ends.later)];
  const modelChanged = oldModel && newModel && oldModel !== newModel;
  const lines = [
    describeVerdict(ends, unit),
    describeSide(turns, ends),
    modelChanged && `The model changed from ${plain(oldModel)} to ${plain(newModel)}. That alone can change the count.`,
    uncounted && `Left out of the rate: ${plural(uncounted, "mistake")} from scripts, or with no word count.`,
    muted.length &&
      `Left out of the rate: ${plain(muted.join(", "))}. You wrote a lot there and got no notes, so they seem to be off.`,
  ];
  for (const line of lines) if (line) say(line);
  if (study.items.length) printStudy(study);
}

interface Study {
  /** How long the period is, and the turns in it and in as many days before. */
  days: number;
  turns: CountedTurn[];
  items: {
    rule_id: string;
    hits: number;
    previous_hits: number;
    trend: Comparison;
    rule: string | null;
    examples: Fix[];
  }[];
}

function rulesToStudy(db: Database, filter: Filter, all: CountedTurn[]): Study {
  const rules = loadRules();
  const current = studyPeriod(filter);
  const end = Math.min(Date.now(), current.until ? parseStored(current.until).getTime() : Infinity);
  const days = Math.max(1, Math.round((end - parseStored(current.since).getTime()) / DAY_MS));
  const previous = { ...current, since: daysAgo(days, current.since), until: current.since };
  const previousHits = hitsByRule(db, previous);
  const turns = all.filter((turn) => passes({ ...current, since: previous.since }, turn));
  const items = focusRules(db, rules, filter).map(([rule_id, hits]) => ({
    rule_id,
    hits,
    previous_hits: previousHits.get(rule_id) ?? 0,
    trend: compareTrend(turns, rule_id, [previous, current]),
    rule: rules.get(rule_id)?.text || null,
    examples: latestExamples(db, { ...current, rule: rule_id }, 2).map(({ wrong, correct }) => ({ wrong, correct })),
  }));
  return { days, turns, items };
}

function printStudy({ days, turns, items }: Study): void {
  const rules = loadRules();
  print(`\n${paint("bold", `To study, from the last ${plural(days, "day")}:`)}`);
  for (const [at, { rule_id, hits, trend, examples }] of items.entries()) {
    const side = trend.verdict !== "not enough data" && describeSide(turns, trend);
    const about = [`${plural(hits, "mistake")}.`, describeTrend(trend, plural(days, "day")), side].filter(Boolean);
    print();
    say(`${paint("bold", plain(rule_id))}: ${about.join(" ")}`, `${at + 1}. `);
    if (rules.has(rule_id)) say(paint("dim", plain(describeRule(rule_id, rules))), "   ");
    for (const { wrong, correct } of examples) say(showFix(wrong, correct), "   - ");
  }
  print();
  say(`To read the first lesson, run eng-stats explain ${shellWord(items[0]?.rule_id)}.`);
}

export default { progress: runProgress };
