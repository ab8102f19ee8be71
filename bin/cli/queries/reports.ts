// The queries behind the reports.
import { PROPOSAL, toItem } from "#lib/english/correction.ts";
import { NOVEL, SPELLING } from "#lib/english/rules.ts";
import { normalizeId } from "#lib/english/rules-file.ts";
import { type Filter, matching, turnsInProject } from "#lib/store/filter.ts";
import { count, type Database, exists, select, selectColumn, selectEach } from "#lib/store/sql.ts";
import { isFields, parseJson } from "#lib/text.ts";
import { localMonth, localTime, parseStored } from "#lib/time.ts";
import type { Fix } from "#lib/turn.ts";
import { IN_IDS, NEWEST_FIRST } from "./practice.ts";

type Row = Record<string, unknown>;
type Dated = Row & { ts: string };

const withLocalTimes = <Timed extends Dated>(rows: Timed[]): Timed[] =>
  rows.map((row) => ({ ...row, ts: localTime(row.ts) }));

export const hasCorrections = (db: Database): boolean => exists(db, "notes");

/** How many of these turns are stored. */
export const countTurns = (db: Database, ids: string[]): number =>
  count(db, `turns where ${IN_IDS}`, { ids: JSON.stringify(ids) });

export const storedRuleIds = (db: Database): string[] =>
  selectColumn(db, "select distinct rule_id from notes where rule_id <> ''");

export const hasProject = (db: Database, filter: Filter): boolean =>
  exists(db, `turns where ${turnsInProject(filter)}`, filter) ||
  exists(db, `notes where ${matching(filter)}`, filter);

export const knownProjects = (db: Database): string[] =>
  selectColumn(
    db,
    "select project from notes where project <> '' union select project from turns where project <> ''",
  );

export function topRules(db: Database, filter: Filter, limit: number): Row[] {
  const sql = `with
    counts as (select rule_id, count(*) as hits, max(ts) as last_seen, max(id) as id from notes where ${matching(filter)} group by 1),
    calques as (select rule_id, count(*) as calques from notes where pt_calque = 1 and ${matching(filter)} group by 1)
    select rule_id, hits, coalesce(calques, 0) as calques, last_seen from counts left join calques using (rule_id)
    where trim(rule_id) <> '' and rule_id <> '${SPELLING}' order by hits desc, last_seen desc, id desc limit :limit`;
  const rows = select<{ last_seen: string }>(db, sql, { ...filter, limit });
  return rows.map((row) => ({ ...row, last_seen: localTime(row.last_seen) }));
}

/** `fixes` are the latest three, each with another wrong text. */
export type Calque = { rule_id: string | null; hits: number; fixes: Fix[] };

export function topCalques(db: Database, filter: Filter, limit: number): Calque[] {
  const sql = `select rule_id, wrong, correct from notes where pt_calque = 1 and ${matching(filter)} ${NEWEST_FIRST}`;
  const calques = select<Fix & { rule_id: string | null }>(db, sql, filter);
  const rows = [...Map.groupBy(calques, ({ rule_id }) => rule_id)].map(([rule_id, all]) => {
    const wrongs = [...new Set(all.map(({ wrong }) => wrong))].slice(0, 3);
    const fixes = wrongs.flatMap((text) => all.find(({ wrong }) => wrong === text) ?? []);
    return { rule_id, hits: all.length, fixes };
  });
  return rows.sort((a, b) => b.hits - a.hits).slice(0, limit);
}

/** Valid FTS5 syntax is used as it is. Anything else is taken as plain words. */
export function searchCorrections(
  db: Database,
  filter: Filter,
  typed: string,
  limit: number,
): Row[] {
  const sql = `select ts, project, rule_id, wrong, correct, id from notes
    where id in (select rowid from notes_fts where notes_fts match :match) and ${matching(filter)} ${NEWEST_FIRST} limit :limit`;
  const find = (match: string): Row[] =>
    withLocalTimes(select<Dated>(db, sql, { ...filter, match, limit }));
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
  // Only the first and last days of a month can be in another month in the user's time zone.
  const sql = `select ts, count(*) as notes, sum(pt_calque is 1) as calques from notes where ${matching(filter)}
    group by iif(substr(ts, 9, 2) between '02' and '27', substr(ts, 1, 7), ts) order by ts desc`;
  const months = Map.groupBy(select<Dated>(db, sql, filter), ({ ts }) =>
    localMonth(parseStored(ts)),
  );
  const sum = (rows: Row[], name: string): number =>
    rows.reduce((total, row) => total + Number(row[name]), 0);
  return [...months].map(([month, rows]) => ({
    month,
    notes: sum(rows, "notes"),
    calques: sum(rows, "calques"),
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
  return rows.map(({ raw, ...row }) =>
    filter.rule === NOVEL ? { ...row, proposed: proposalIn(raw) } : row,
  );
}

export const eachCorrection = (db: Database, filter: Filter): Iterable<Dated> =>
  selectEach(db, `select * from notes where ${matching(filter)} order by ts, id`, filter);

/** The id that the model gave a `novel` correction, if it gave one. */
export function proposalIn(raw: string | null): string | null {
  const fields = parseJson(raw ?? "");
  const id = normalizeId((isFields(fields) && toItem(fields).rule_id) || "");
  return id && id !== NOVEL ? id.replace(PROPOSAL, "") : null;
}
