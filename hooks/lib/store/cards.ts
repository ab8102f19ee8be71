// The drill's state. It lives on the corrections' rows, so it is exported and forgotten with them.
import { preciseNow } from "../text/time.ts";
import { type Database, execute, select } from "./database.ts";
import { type Filter, IN_IDS, matching, NEWEST_FIRST } from "./filter.ts";

export interface CardNote {
  id: number;
  ts: string;
  wrong: string;
  correct: string;
  rule_id: string | null;
  explanation: string | null;
  box: number | null;
  drilled_at: string | null;
}

export function cardNotes(db: Database, filter: Filter): CardNote[] {
  const sql = `select id, ts, wrong, correct, rule_id, explanation, box, drilled_at from notes
    where trim(wrong) <> '' and wrong <> correct and ${matching(filter)} ${NEWEST_FIRST}`;
  return select(db, sql, filter);
}

export function saveBox(db: Database, ids: number[], box: number): void {
  const sql = `update notes set box = :box, drilled_at = :now where ${IN_IDS}`;
  execute(db, sql, { box, now: preciseNow(), ids: JSON.stringify(ids) });
}
