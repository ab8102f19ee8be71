// The rate of mistakes and the results of practice, by month or by week.
import { loadRules } from "#lib/english/rules.ts";
import { type Filter, isFiltered } from "#lib/store/filter.ts";
import type { Database } from "#lib/store/sql.ts";
import { hitsByRule, studyPeriod, worstRules } from "#lib/store/today.ts";
import { DAY_MS, daysAgo, localDay, parseStored } from "#lib/time.ts";
import type { Answer } from "#lib/turn.ts";
import { type Arguments, readFilter } from "../arguments.ts";
import { NO_DATA_YET, openHistory } from "../history.ts";
import { type CountedTurn, contractChange, MOST_WORDS, uncountedErrors } from "../queries/rates.ts";
import { hasCorrections } from "../queries/reports.ts";
import { describeProgress } from "../study/comparison.ts";
import {
  between,
  per100Words,
  ratedTurns,
  toPeriods,
  totalOf,
  type Unit,
} from "../study/counting.ts";
import { latestExamples } from "../study/examples.ts";
import { answered, scoreOf } from "../study/record.ts";
import { type Column, printTable, type Row } from "../table.ts";
import { plain, plural, print, say, toJson } from "../terminal.ts";

const WRITING: Column[] = [{ name: "prompts" }, { name: "words" }, { name: "errors" }];
const PRACTICE: Column[] = [{ name: "questions" }, { name: "right" }];
const RATE: Column = {
  name: "per_100_words",
  bar: true,
  text: (row) => (row.words ? Number(row.per_100_words).toFixed(2) : ""),
};

interface Report {
  unit: Unit;
  /** The counted turns of every date, and those that the filter allows. */
  rated: CountedTurn[];
  turns: CountedTurn[];
  /** The projects where the notes seem to be off. */
  muted: string[];
  answers: Answer[];
}

export function runProgress({ flags }: Arguments): void {
  using db = openHistory();
  const filter = readFilter(db, flags);
  const { turns: rated, silent } = ratedTurns(db, filter);
  const report: Report = {
    unit: flags.weekly ? "week" : "month",
    rated,
    turns: between(
      filter.rule ? rated.map((turn) => ({ ...turn, errors: turn.hits })) : rated,
      filter,
    ),
    muted: [...new Set(between(silent, filter).map(({ project }) => project ?? "unknown"))],
    // An answer has no project and no rule.
    answers: filter.project || filter.rule ? [] : between(answered(db), filter),
  };
  if (flags.json) printJson(db, filter, report);
  else printReport(db, filter, report);
}

/** Newest first. */
function toRows({ unit, turns, answers }: Report): Row[] {
  const writing = toPeriods(turns, unit);
  const practice = toPeriods(answers, unit);
  const names = [...new Set([...writing.keys(), ...practice.keys()])].sort().reverse();
  return names.map((name) => {
    const prompts = writing.get(name) ?? [];
    const total = totalOf(prompts);
    const per_100_words = total.words && per100Words(total);
    const score = scoreOf(practice.get(name) ?? []);
    return { [unit]: name, prompts: prompts.length, ...total, per_100_words, ...score };
  });
}

function printReport(db: Database, filter: Filter, report: Report): void {
  const { unit, turns, muted, answers } = report;
  const rows = toRows(report);
  const uncounted = uncountedErrors(db, filter);
  if (!rows.length && !uncounted && !muted.length) {
    say(hasCorrections(db) ? noPrompts(filter) : NO_DATA_YET);
    return;
  }
  if (filter.rule) say(`Only the mistakes under ${plain(filter.rule)} count here.\n`);
  const columns = [{ name: unit }, ...(answers.length ? PRACTICE : []), ...WRITING, RATE];
  if (rows.length) printTable(columns, rows);
  const progress = describeProgress(turns);
  if (rows.length && (progress || uncounted || muted.length)) print();
  if (progress) say(progress);
  if (uncounted) {
    const sources = `practice in /english, scripts, prompts of over ${MOST_WORDS} words, or prompts with no word count`;
    say(`Left out of the rate: ${plural(uncounted, "mistake")} from ${sources}.`);
  }
  if (muted.length) {
    const reason = "You wrote a lot there and got no notes, so they seem to be off.";
    say(`Left out of the rate: ${plain(muted.join(", "))}. ${reason}`);
  }
}

const noPrompts = (filter: Filter): string =>
  isFiltered(filter) ? "No prompts match." : "No counted prompts yet.";

function printJson(db: Database, filter: Filter, report: Report): void {
  const { unit, rated, turns, muted } = report;
  const study = rulesToStudy(db, filter, rated);
  const change = contractChange(db, turns) ?? contractChange(db, study.turns);
  const json = {
    // A period with no prompts has no rate, and programs expect one in every row.
    [`${unit}s`]: toRows(report).filter(({ prompts }) => prompts),
    study: study.items,
    muted,
    counting_changed: change ? localDay(parseStored(change)) : null,
  };
  print(toJson(json));
}

/** Each rule is compared with as many days before the period. `turns` are those of both. */
type Study = { turns: CountedTurn[]; items: object[] };

function rulesToStudy(db: Database, filter: Filter, turns: CountedTurn[]): Study {
  const rules = loadRules();
  const current = studyPeriod(filter);
  const end = Math.min(Date.now(), current.until ? parseStored(current.until).getTime() : Infinity);
  const days = Math.max(1, Math.round((end - parseStored(current.since).getTime()) / DAY_MS));
  const previous = { ...current, since: daysAgo(days, current.since), until: current.since };
  const hits = hitsByRule(db, current);
  const previousHits = hitsByRule(db, previous);
  const items = worstRules(db, rules, current).map((rule_id) => {
    const examples = latestExamples(db, { ...current, rule: rule_id }, 2);
    return {
      rule_id,
      hits: hits.get(rule_id) ?? 0,
      previous_hits: previousHits.get(rule_id) ?? 0,
      rule: rules.get(rule_id)?.text || null,
      examples: examples.map(({ wrong, correct }) => ({ wrong, correct })),
    };
  });
  return { turns: between(turns, { since: previous.since, until: current.until }), items };
}
