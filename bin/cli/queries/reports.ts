// The queries behind the reports, and then those behind the rate of mistakes.
import { PROPOSAL, toItem } from "../../../hooks/lib/english/correction.ts";
import { NOVEL, normalizeId, SPELLING } from "../../../hooks/lib/english/rules.ts";
import { type Database, exists, select, selectColumn, selectEach } from "../../../hooks/lib/store/database.ts";
import { type Filter, matching } from "../../../hooks/lib/store/filter.ts";
import { isFields, parseJson } from "../../../hooks/lib/text.ts";
import { localMonth, localTime, parseStored } from "../../../hooks/lib/time.ts";
import { NEWEST_FIRST } from "./practice.ts";

type Row = Record<string, unknown>;
type Dated = Row & { ts: string };

const withLocalTimes = <Note extends Dated>(rows: Note[]): Note[] =>
  rows.map((row) => ({ ...row, ts: localTime(row.ts) }));

export const hasCorrections = (db: Database): boolean => exists(db, "notes");

export const storedRuleIds = (db: Database): string[] =>
  selectColumn(db, "select distinct rule_id from notes where rule_id <> ''");

export const knownProjects = (db: Database): string[] =>
  selectColumn(db, "select project from notes where project <> '' union select project from turns where project <> ''");

export function topRules(db: Database, filter: Filter, limit: number): Row[] {
  const sql = `with
    counts as (select rule_id, count(*) as hits, max(ts) as last_seen, max(id) as id from notes where ${matching(filter)} group by 1),
    calques as (select rule_id, count(*) as calques from notes where pt_calque = 1 and ${matching(filter)} group by 1)
    select rule_id, hits, coalesce(calques, 0) as calques, last_seen from counts left join calques using (rule_id)
    where trim(rule_id) <> '' and rule_id <> '${SPELLING}' order by hits desc, last_seen desc, id desc limit :limit`;
  const rows = select<{ last_seen: string }>(db, sql, { ...filter, limit });
  return rows.map((row) => ({ ...row, last_seen: localTime(row.last_seen) }));
}

/** `examples` are the latest wrong texts, and `ids` are their corrections. */
export type Calque = { rule_id: string | null; hits: number; examples: string[]; ids: number[] };

export function topCalques(db: Database, filter: Filter, limit: number): Calque[] {
  const sql = `select id, rule_id, wrong from notes where pt_calque = 1 and ${matching(filter)} ${NEWEST_FIRST}`;
  const calques = select<{ id: number; rule_id: string | null; wrong: string }>(db, sql, filter);
  const rows = [...Map.groupBy(calques, ({ rule_id }) => rule_id)].map(([rule_id, notes]) => {
    const examples = [...new Set(notes.map(({ wrong }) => wrong))].slice(0, 3);
    const ids = examples.flatMap((example) => notes.find(({ wrong }) => wrong === example)?.id ?? []);
    return { rule_id, hits: notes.length, examples, ids };
  });
  return rows.sort((a, b) => b.hits - a.hits).slice(0, limit);
}

/** Valid FTS5 syntax is used as it is. Anything else is taken as plain words. */
export function searchCorrections(db: Database, filter: Filter, typed: string, limit: number): Row[] {
  const sql = `select ts, project, rule_id, wrong, correct, id from notes
    where id in (select rowid from notes_fts where notes_fts match :match) and ${matching(filter)} ${NEWEST_FIRST} limit :limit`;
  const find = (match: string): Row[] => withLocalTimes(select<Dated>(db, sql, { ...filter, match, limit }));
  const plainWords = typed.replace(/\S+/g, (word) => `"${word.replaceAll('"', '""')}"`);
  try {
    // A leading * asks FTS5 for its internals.
    return find(typed.startsWith("*") ? plainWords : typed);
  } catch {
    return find(plainWords);
  }
}

export function countByProject(db: Database, filter: Filter): Row[] {
  const sql = `select project, count(*) as notes, sum(pt_calque is 1) as calques from notes where ${matching(filter)}
    group by project order by notes desc, project`;
  return select(db, sql, filter);
}

export function countByMonth(db: Database, filter: Filter): Row[] {
  const notes = select<Dated>(db, `select ts, pt_calque from notes where ${matching(filter)} order by ts desc`, filter);
  return [...Map.groupBy(notes, ({ ts }) => localMonth(parseStored(ts)))].map(([month, inMonth]) => ({
    month,
    notes: inMonth.length,
    calques: inMonth.filter(({ pt_calque }) => pt_calque === 1).length,
  }));
}

export function countBySource(db: Database, filter: Filter): Row[] {
  const sql = `select source, count(*) as "rows" from notes where ${matching(filter)} group by source order by 2 desc, 1`;
  return select(db, sql, filter);
}

export function recentCorrections(db: Database, filter: Filter, limit: number): Row[] {
  const sql = `select ts, rule_id, wrong, correct, id from notes where ${matching(filter)} ${NEWEST_FIRST} limit :limit`;
  return withLocalTimes(select<Dated>(db, sql, { ...filter, limit }));
}

export function correctionsOfRule(db: Database, filter: Filter): Row[] {
  const sql = `select ts, project, wrong, correct, explanation, id, raw from notes
    where ${matching(filter)} ${NEWEST_FIRST}`;
  const rows = withLocalTimes(select<Dated & { raw: string | null }>(db, sql, filter));
  return rows.map(({ raw, ...row }) => (filter.rule === NOVEL ? { ...row, proposed: proposalIn(raw) } : row));
}

export const eachCorrection = (db: Database, filter: Filter): Iterable<Dated> =>
  selectEach(db, `select * from notes where ${matching(filter)} order by ts, id`, filter);

/** The id that the model gave a `novel` correction, if it gave one. */
export function proposalIn(raw: string | null): string | null {
  const fields = parseJson(raw ?? "");
  const id = normalizeId((isFields(fields) && toItem(fields).rule_id) || "");
  return id && id !== NOVEL ? id.replace(PROPOSAL, "") : null;
}

export interface CountedTurn {
  ts: string;
  project: string | null;
  model: string | null;
  words: number;
  errors: number;
  /** The rule of each of its corrections. */
  rules: string[];
  /** When the contract that counted it came into force. Null for the first one. */
  contract: string | null;
}

/** Typos, capitals and matters of taste say little about English. */
const IS_ERROR = `rule_id is not '${SPELLING}' and coalesce(category, '') not in ('capitalization', 'style')`;

/** If its conversation had the contract, a turn had it too, unless it is known to be from before the contract came. */
const WITH_COUNTED = `with sessions as (select session_id, min(ts) as began from turns where coached = 1 group by 1),
  counted as (select turns.* from turns left join sessions using (session_id)
    where words > 0 and attended is not 0 and quiz is not 1
      and (coached = 1 or ts >= began or (coached is null and began is not null)))`;

/** Oldest first. */
export function countedTurns(db: Database): CountedTurn[] {
  const sql = `${WITH_COUNTED},
    marks as (select turn_id, sum(${IS_ERROR}) as errors, json_group_array(rule_id) as rules from notes group by 1)
    select ts, project, model, words, coalesce(errors, 0) as errors, coalesce(rules, '[]') as rules,
      (select max(change.ts) from contract_changes change where change.ts <= counted.ts) as contract
    from counted left join marks on turn_id = id order by ts`;
  const rows = select<Omit<CountedTurn, "rules"> & { rules: string }>(db, sql);
  return rows.map((row) => ({ ...row, rules: JSON.parse(row.rules) }));
}

/** Errors from scripts, and those that have no words to be divided by. */
export function uncountedErrors(db: Database, filter: Filter): number {
  const sql = `${WITH_COUNTED} select count(*) from notes
    where ${IS_ERROR} and ${matching(filter)} and (turn_id is null or turn_id not in (select id from counted))`;
  return selectColumn<number>(db, sql, filter)[0] ?? 0;
}

/** The latest mistake under each rule, oldest first. */
export const lastHits = (db: Database): { rule_id: string; ts: string }[] =>
  select(db, "select rule_id, max(ts) as ts from notes where rule_id is not null group by 1 order by 2, 1");
