import { proposalIn } from "../../../hooks/lib/english/correction.ts";
import { normalizeId } from "../../../hooks/lib/english/rule-file.ts";
import { NOVEL } from "../../../hooks/lib/english/rules.ts";
import { type Database, execute, exists, select } from "../../../hooks/lib/store/database.ts";
import { IN_IDS } from "../../../hooks/lib/store/filter.ts";
import { preciseNow } from "../../../hooks/lib/text/time.ts";

export function assertStored(db: Database, ids: number[]): void {
  const unknown = ids.filter((id) => !exists(db, "notes where id = :id", { id }));
  if (unknown.length) throw new Error(`no mistake has id ${unknown.join(", ")}; nothing was changed`);
}

/** The corrections stored under a rule id, or stored as `novel` when the model proposed that id. */
export function idsUnder(db: Database, typed: string): number[] {
  const rule = normalizeId(typed);
  const sql = `select id, rule_id, raw from notes where rule_id in (:typed, :rule, '${NOVEL}')`;
  const rows = select<{ id: number; rule_id: string; raw: string | null }>(db, sql, { typed, rule });
  const found = rows.filter(({ rule_id, raw }) => rule_id !== NOVEL || rule === NOVEL || proposalIn(raw) === rule);
  return found.map(({ id }) => id);
}

/** The category follows the rule, since it decides what counts in the rate. */
export function retag(db: Database, ids: number[], rule: string, category: string | null): void {
  const sql = `update notes set rule_id = :rule, category = coalesce(:category, category), retagged_at = :now
    where ${IN_IDS}`;
  execute(db, sql, { rule, category, now: preciseNow(), ids: JSON.stringify(ids) });
}
