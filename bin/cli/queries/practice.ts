// What the drill reads and writes. A card's box lives on its corrections, so it is exported and forgotten with them.
import {
  type Database,
  execute,
  exists,
  select,
  selectColumn,
  transact,
} from "#lib/store/database.ts";
import { type Filter, matching } from "#lib/store/filter.ts";
import { cardKey, type KeyedRow } from "#lib/store/identity.ts";
import { preciseNow } from "#lib/time.ts";
import type { Answer, Pair } from "#lib/turn.ts";

export interface CardCorrection {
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

type Origin = Pick<KeyedRow, "turn_id" | "session_id" | "ts">;

/** A correction's turn. The shell version knew no turns, but it stored a reply's corrections in one second. */
const turnOf = (prefix: "" | ":"): string =>
  `coalesce(${prefix}turn_id, coalesce(${prefix}session_id, '') || ${prefix}ts)`;
const CARD_ROWS = `select id, ts, ${turnOf("")} as turn, wrong, correct, rule_id, explanation, box, drilled_at from notes
  where trim(wrong) <> '' and wrong <> correct`;
export const NEWEST_FIRST = "order by ts desc, id desc";
/** The condition that takes `ids` as one JSON array. */
export const IN_IDS = "id in (select value from json_each(:ids))";
const IN_CARDS = "card in (select value from json_each(:cards))";

/** Newest first. A limit of -1 is no limit. */
export const cardCorrections = (db: Database, filter: Filter, limit: number): CardCorrection[] =>
  select(db, `${CARD_ROWS} and ${matching(filter)} ${NEWEST_FIRST} limit :limit`, {
    ...filter,
    limit,
  });

/** The corrections of this one's turn. */
export function correctionsBeside(db: Database, correction: Origin): CardCorrection[] {
  // The first condition only lets SQLite use its indexes.
  const isNear = "turn_id = :turn_id or ts = iif(:turn_id is null, :ts, null)";
  return select(
    db,
    `${CARD_ROWS} and (${isNear}) and turn = ${turnOf(":")} ${NEWEST_FIRST}`,
    correction,
  );
}

/** Stores an answer, and moves the corrections with these ids to a box. */
export function saveAnswer(db: Database, answer: Answer, ids: number[], box: number): void {
  const move = `update notes set box = :box, drilled_at = :ts where ${IN_IDS}`;
  // An old box 0 is a miss that may have no answer of its own. Store that miss before the box changes.
  const keepMiss = `insert or ignore into answers (card, ts, result) select :card, drilled_at, 'missed' from notes
    where ${IN_IDS} and box = 0 and :card not in (select card from answers where result <> 'skipped') limit 1`;
  const insert =
    "replace into answers (card, ts, result, kind) values (:card, :ts, :result, :kind)";
  transact(db, () => {
    for (const sql of [keepMiss, move, insert])
      execute(db, sql, { ...answer, box, ids: JSON.stringify(ids) });
  });
}

/** Oldest first, and none from the future. */
export const firstTries = (db: Database): Answer[] =>
  select(db, "select * from answers where kind is not 'again' and ts <= :now order by ts", {
    now: preciseNow(),
  });

export function acceptedAnswers(db: Database, cards: string[]): string[] {
  const sql = `select distinct accepted from answers where ${IN_CARDS} and accepted is not null`;
  return selectColumn(db, sql, { cards: JSON.stringify(cards) });
}

/** An answer to a joined card has the words of all its corrections, so those of the whole turn go. True if any did. */
export function eraseAccepted(db: Database, correction: Pair & Origin): boolean {
  if (!exists(db, "answers where accepted is not null")) return false;
  const cards = JSON.stringify([correction, ...correctionsBeside(db, correction)].map(cardKey));
  return execute(
    db,
    `update answers set accepted = null where accepted is not null and ${IN_CARDS}`,
    { cards },
  );
}

/** The latest practice before a time. Before format 2, only the corrections kept the time of their last answer. */
export function lastPracticeBefore(db: Database, ts: string): string | undefined {
  const sql = `select max(ts) from (select max(ts) as ts from answers where ts < :ts and result <> 'skipped'
    union all select max(drilled_at) from notes where drilled_at < :ts and drilled_at <> '')`;
  return selectColumn<string | null>(db, sql, { ts })[0] ?? undefined;
}

/** Whether the user wrote to Claude. The shell version stored only the corrections. */
export function wroteBetween(db: Database, since: string, until: string): boolean {
  const sources = ["turns where attended is not 0", "notes where +turn_id is null"];
  return sources.some((source) =>
    exists(db, `${source} and ts >= :since and ts < :until`, { since, until }),
  );
}
