// Finds the corrections that the user wants to change, and retags them.

import { NOVEL } from "#lib/english/rules.ts";
import { normalizeId } from "#lib/english/rules-file.ts";
import { type Filter, matching } from "#lib/store/filter.ts";
import { KEYED_ROWS, type KeyedRow } from "#lib/store/identity.ts";
import { type Database, execute, exists, select, selectColumn } from "#lib/store/sql.ts";
import { preciseNow } from "#lib/time.ts";
import type { Place } from "#lib/turn.ts";
import { IN_IDS } from "./practice.ts";
import { proposalIn } from "./reports.ts";

export function assertStored(db: Database, ids: number[]): void {
  const unknown = ids.filter((id) => !exists(db, "notes where id = :id", { id }));
  if (unknown.length) {
    throw new Error(`no mistake has id ${unknown.join(", ")}; nothing was changed`);
  }
}

/** The corrections stored under a rule id, or stored as `novel` when the model proposed that id. */
export function idsUnder(db: Database, typed: string): number[] {
  const rule = normalizeId(typed);
  const sql = `select id, rule_id, raw from notes where rule_id in (:typed, :rule, '${NOVEL}')`;
  const rows = select<{ id: number; rule_id: string; raw: string | null }>(db, sql, {
    typed,
    rule,
  });
  const found = rows.filter(
    ({ rule_id, raw }) => rule_id !== NOVEL || rule === NOVEL || proposalIn(raw) === rule,
  );
  return found.map(({ id }) => id);
}

/** The category follows the rule, since it decides what counts in the rate. */
export function retag(db: Database, ids: number[], rule: string, category: string | null): void {
  const sql = `update notes set rule_id = :rule, category = :category, retagged_at = :now where ${IN_IDS}`;
  execute(db, sql, { rule, category, now: preciseNow(), ids: JSON.stringify(ids) });
}

export const correctionsWithIds = (db: Database, ids: number[]): KeyedRow[] =>
  select(db, `${KEYED_ROWS} where ${IN_IDS} order by id`, { ids: JSON.stringify(ids) });

export const idsMatching = (db: Database, filter: Filter): number[] =>
  selectColumn(db, `select id from notes where ${matching(filter)}`, filter);

/** The other corrections with the same wrong text. */
export function repeatsOf(db: Database, ids: number[]): number[] {
  const sql = `select id from notes
    where wrong <> '' and not ${IN_IDS} and wrong in (select wrong from notes where ${IN_IDS}) order by id`;
  return selectColumn(db, sql, { ids: JSON.stringify(ids) });
}

/** The ids of the corrections of each known folder. */
export function placedIds(db: Database): (Place & { ids: number[] })[] {
  const sql = `select turns.project, folder, main_folder, json_group_array(notes.id) as ids
    from notes join turns on turns.id = turn_id where folder is not null group by 1, 2, 3`;
  const rows = select<Place & { ids: string }>(db, sql);
  return rows.map((row) => ({ ...row, ids: JSON.parse(row.ids) }));
}
