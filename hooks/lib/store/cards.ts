// The corrections as the drill sees them. A card's box lives on their rows, so it is exported and forgotten with them.
import { preciseNow } from "../text/time.ts";
import { type Database, execute, select } from "./database.ts";
import { type Filter, IN_IDS, matching, NEWEST_FIRST } from "./filter.ts";

export interface CardNote {
  id: number;
  ts: string;
  /** The same for all corrections of a turn. */
  turn: string;
  wrong: string;
  correct: string;
  rule_id: string | null;
  explanation: string | null;
  box: number | null;
  drilled_at: string | null;
}

/** The shell version knew no turns, but it stored a reply's corrections in the same second. */
const NOTES = `select id, ts, coalesce(turn_id, coalesce(session_id, '') || ts) as turn, wrong, correct, rule_id,
  explanation, box, drilled_at from notes where trim(wrong) <> '' and wrong <> correct`;

export const cardNotes = (db: Database, filter: Filter): CardNote[] =>
  select(db, `${NOTES} and ${matching(filter)} ${NEWEST_FIRST}`, filter);

/** The correction with this id, and the others of its turn. */
export function notesBeside(db: Database, id: number): CardNote[] {
  const sql = `${NOTES} and id in (select other.id from notes one join notes other
    on other.turn_id = one.turn_id or (other.ts = one.ts and other.session_id is one.session_id)
    where one.id = :id) ${NEWEST_FIRST}`;
  return select(db, sql, { id });
}

export function saveBox(db: Database, ids: number[], box: number): void {
  const sql = `update notes set box = :box, drilled_at = :now where ${IN_IDS}`;
  execute(db, sql, { box, now: preciseNow(), ids: JSON.stringify(ids) });
}
