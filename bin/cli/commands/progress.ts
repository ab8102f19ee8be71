// Am I improving, and what do I study?
import { loadRules } from "#lib/english/rules.ts";
import type { Database } from "#lib/store/database.ts";
import { type Filter, isFiltered } from "#lib/store/filter.ts";
import { focusRules, hitsByRule, studyPeriod } from "#lib/store/today.ts";
import { DAY_MS, daysAgo, localDay, parseStored } from "#lib/time.ts";
import type { Fix } from "#lib/turn.ts";
import { type Arguments, readFilter } from "../arguments.ts";
import { showFix } from "../diff.ts";
import { NO_DATA_YET, openHistory } from "../history.ts";
import { type CountedTurn, contractChange, MOST_WORDS, uncountedErrors } from "../queries/rates.ts";
import { hasCorrections } from "../queries/reports.ts";
import { latestExamples } from "../study/cards.ts";
import { compareEnds, toPeriods } from "../study/comparison.ts";
import { between, ratedTurns, underRule } from "../study/counting.ts";
import { describeRule } from "../study/lessons.ts";
import { compareRates, per100Words, totalOf, type Verdict } from "../study/verdict.ts";
import { type Column, printTable } from "../table.ts";
import { paint, plain, plural, print, say, shellWord, toJson } from "../terminal.ts";

const RATE: Column = {
  name: "per_100_words",
  bar: true,
  text: (row) => Number(row.per_100_words).toFixed(2),
};

export function runProgress({ flags }: Arguments): void {
  const unit = flags.weekly ? "week" : "month";
  using db = openHistory();
  const filter = readFilter(db, flags);
  const rated = ratedTurns(db, filter);
  const muted = [
    ...new Set(between(rated.silent, filter).map(({ project }) => project ?? "unknown")),
  ];
  const turns = between(filter.rule ? underRule(rated.turns, filter.rule) : rated.turns, filter);
  const { verdict, text } = compareEnds(turns, unit);
  const study = rulesToStudy(db, filter, rated.turns);
  const rows = [...toPeriods(turns, unit)].reverse().map(([name, inPeriod]) => {
    const total = totalOf(inPeriod);
    return { [unit]: name, prompts: inPeriod.length, ...total, per_100_words: per100Words(total) };
  });

  if (flags.json) {
    const change = contractChange(db, turns) ?? contractChange(db, study.turns);
    const counting_changed = change ? localDay(parseStored(change)) : null;
    print(toJson({ [`${unit}s`]: rows, verdict, study: study.items, muted, counting_changed }));
    return;
  }
  const uncounted = uncountedErrors(db, filter);
  if (!rows.length && !uncounted && !study.items.length && !muted.length) {
    say(hasCorrections(db) && isFiltered(filter) ? "No prompts match." : NO_DATA_YET);
    return;
  }
  if (filter.rule) say(`Only the mistakes under ${plain(filter.rule)} count here.\n`);
  if (rows.length) {
    printTable(
      [{ name: unit }, { name: "prompts" }, { name: "words" }, { name: "errors" }, RATE],
      rows,
    );
    print();
  }
  say(text);
  const sources = `from scripts, from prompts of over ${MOST_WORDS} words, or with no word count`;
  if (uncounted) say(`Left out of the rate: ${plural(uncounted, "mistake")} ${sources}.`);
  const reason = "You wrote a lot there and got no notes, so they seem to be off.";
  if (muted.length) say(`Left out of the rate: ${plain(muted.join(", "))}. ${reason}`);
  if (study.items.length) printStudy(study);
}

type Trend = { hits: number; previous_hits: number; trend: Verdict };
type StudyItem = Trend & { rule_id: string; rule: string | null; examples: Fix[] };
/** Each rule is compared with as many `days` before the period. `turns` are those of both. */
type Study = { days: number; turns: CountedTurn[]; items: StudyItem[] };

function rulesToStudy(db: Database, filter: Filter, turns: CountedTurn[]): Study {
  const rules = loadRules();
  const current = studyPeriod(filter);
  const end = Math.min(Date.now(), current.until ? parseStored(current.until).getTime() : Infinity);
  const days = Math.max(1, Math.round((end - parseStored(current.since).getTime()) / DAY_MS));
  const previous = { ...current, since: daysAgo(days, current.since), until: current.since };
  const previousHits = hitsByRule(db, previous);
  const [before, now] = [between(turns, previous), between(turns, current)];
  const items = focusRules(db, rules, filter).map(([rule_id, hits]) => ({
    rule_id,
    hits,
    previous_hits: previousHits.get(rule_id) ?? 0,
    trend: compareRates(underRule(before, rule_id), underRule(now, rule_id)),
    rule: rules.get(rule_id)?.text || null,
    examples: latestExamples(db, { ...current, rule: rule_id }, 2).map(({ wrong, correct }) => ({
      wrong,
      correct,
    })),
  }));
  return { days, turns: [...before, ...now], items };
}

function printStudy({ days, items }: Study): void {
  const rules = loadRules();
  print(`\n${paint("bold", `To study, from the last ${plural(days, "day")}:`)}`);
  for (const [at, { rule_id, hits, examples }] of items.entries()) {
    print();
    say(`${paint("bold", plain(rule_id))}: ${plural(hits, "mistake")}.`, `${at + 1}. `);
    if (rules.has(rule_id)) say(paint("dim", plain(describeRule(rule_id, rules))), "   ");
    for (const { wrong, correct } of examples) say(showFix(wrong, correct), "   - ");
  }
  print();
  say(`To read the first lesson, run eng-stats explain ${shellWord(items[0]?.rule_id)}.`);
}
