// Changes that the user asks for. No backfill or import brings back what is forgotten.
import { NOVEL, normalizeId } from "#lib/english/rules.ts";
import { isForgotten, markForgotten } from "#lib/store/corrections.ts";
import {
  type Database,
  execute,
  exists,
  select,
  selectColumn,
  transact,
} from "#lib/store/database.ts";
import { type Filter, matching, turnsInProject } from "#lib/store/filter.ts";
import { type KeyedRow, sessionKey, shellKey, turnKey, wholeTurnKey } from "#lib/store/identity.ts";
import { preciseNow } from "#lib/time.ts";
import { eraseAccepted, IN_IDS } from "./practice.ts";
import { proposalIn } from "./reports.ts";
import { markTraces } from "./traces.ts";

export function assertStored(db: Database, ids: number[]): void {
  const unknown = ids.filter((id) => !exists(db, "notes where id = :id", { id }));
  if (unknown.length)
    throw new Error(`no mistake has id ${unknown.join(", ")}; nothing was changed`);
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
  select(db, `select * from notes where ${IN_IDS} order by id`, { ids: JSON.stringify(ids) });

export const idsMatching = (db: Database, filter: Filter): number[] =>
  selectColumn(db, `select id from notes where ${matching(filter)}`, filter);

/** The other corrections with the same wrong text. */
export function repeatsOf(db: Database, ids: number[]): number[] {
  const sql = `select id from notes
    where wrong <> '' and not ${IN_IDS} and wrong in (select wrong from notes where ${IN_IDS}) order by id`;
  return selectColumn(db, sql, { ids: JSON.stringify(ids) });
}

/** A project's turns go too: words without their mistakes would look like progress. Call wipeTraces afterwards. */
export function forget(db: Database, ids: number[], project?: Filter): void {
  transact(db, () => {
    assignKeys(db);
    for (const correction of correctionsWithIds(db, ids)) {
      // With no turn to name, only its conversation identifies it in a transcript.
      if (correction.turn_id === null)
        markForgotten(db, sessionKey(correction.session_id, correction));
      deleteForGood(db, correction);
    }
    if (!project) return;
    const turns = selectColumn<string>(
      db,
      `delete from turns where ${turnsInProject(project)} returning id`,
      project,
    );
    for (const id of turns) markForgotten(db, wholeTurnKey(id));
    // Cursors name folders. Without them, the hook only reads each transcript again.
    db.run("delete from cursors");
  });
}

/** Leaves only the hashes that the correction goes by. */
export function deleteForGood(db: Database, correction: Omit<KeyedRow, "id">): void {
  markForgotten(db, correction.key);
  if (correction.turn_id !== null) markForgotten(db, turnKey(correction.turn_id, correction));
  if (correction.bullet_key) markForgotten(db, correction.bullet_key);
  // An import can bring an answer after its correction was wiped, so the file must be wiped again.
  if (eraseAccepted(db, correction)) markTraces(db);
  execute(db, "delete from notes where key = :key", correction);
}

/** Gives keys to the shell version's rows. Two copies of one database get the same keys. Needs a transaction. */
export function assignKeys(db: Database): void {
  const isTaken = (key: string): boolean =>
    isForgotten(db, key) || exists(db, "notes where key = :key", { key });
  const keyless =
    "select id, ts, session_id, wrong, correct from notes where key is null order by id";
  // Identical rows are numbered.
  const copies = new Map<string, number>();
  for (const correction of select<KeyedRow>(db, keyless)) {
    const first = shellKey(correction, 0);
    let copy = copies.get(first) ?? 0;
    while (isTaken(shellKey(correction, copy))) copy++;
    copies.set(first, copy);
    execute(db, "update notes set key = :key where id = :id", {
      id: correction.id,
      key: shellKey(correction, copy),
    });
  }
}
