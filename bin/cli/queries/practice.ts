// What the drill reads and writes.
import { type Filter, matching } from "#lib/store/filter.ts";
import { cardKey, type KeyedRow, lessonKey, quizKey } from "#lib/store/identity.ts";
import {
  count,
  type Database,
  exists,
  select,
  selectColumn,
  selectEach,
  transact,
} from "#lib/store/sql.ts";
import { mergeAnswer } from "#lib/store/turns.ts";
import { parseStored, preciseNow, preciseTime } from "#lib/time.ts";
import type { Answer, Pair } from "#lib/turn.ts";
import { lessonIds, readLesson } from "../study/lessons.ts";

export interface CardCorrection {
  id: number;
  ts: string;
  /** The same for all corrections of a turn. */
  turn: string;
  wrong: string;
  correct: string;
  rule_id: string | null;
  explanation: string | null;
  /** Only older releases wrote these two. */
  box: number | null;
  drilled_at: string | null;
}

type Origin = Pick<KeyedRow, "turn_id" | "session_id" | "ts">;

/**
 * A correction's turn. The shell version knew no turns, but it stored a reply's corrections in one
 * second.
 */
const turnOf = (prefix: "" | ":"): string =>
  `coalesce(${prefix}turn_id, coalesce(${prefix}session_id, '') || ${prefix}ts)`;
const CARD_ROWS = `select id, ts, ${turnOf("")} as turn, wrong, correct, rule_id, explanation, box, drilled_at from notes
  where trim(wrong) <> '' and wrong <> correct`;
export const NEWEST_FIRST = "order by ts desc, id desc";
/** The condition that takes `ids` as one JSON array. */
export const IN_IDS = "id in (select value from json_each(:ids))";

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

/**
 * `ids` are the card's corrections. If one was forgotten meanwhile, the answer's text stays out.
 */
export function saveAnswer(db: Database, answer: Answer, ids: number[]): void {
  transact(db, () => {
    const isWhole = count(db, `notes where ${IN_IDS}`, { ids: JSON.stringify(ids) }) === ids.length;
    // A script can answer a question twice in one millisecond.
    const isTaken = exists(db, "answers where card = :card and ts = :ts", answer);
    const ts = isTaken ? preciseTime(parseStored(answer.ts).getTime() + 1) : answer.ts;
    mergeAnswer(db, { ...answer, ts, accepted: isWhole ? answer.accepted : null });
  });
}

/** Oldest first, and none from the future. */
export const firstTries = (db: Database): Answer[] =>
  select(db, "select * from answers where kind is not 'again' and ts <= :now order by ts", {
    now: preciseNow(),
  });

/** Those of the answers that are to no stored correction, and to no lesson's sentence. */
export function withoutQuestion(db: Database, answers: Answer[]): Answer[] {
  if (!answers.length) return [];
  const sentences = lessonIds().flatMap((id) => readLesson(id)?.sentences ?? []);
  const keys = new Set(sentences.map(({ wrong }) => lessonKey(wrong)));
  for (const row of selectEach<Pair>(db, "select wrong, correct from notes"))
    keys.add(cardKey(row));
  return answers.filter(({ card }) => !keys.has(card));
}

export function acceptedAnswers(db: Database, card: string): string[] {
  const sql = "select distinct accepted from answers where card = :card and accepted is not null";
  return selectColumn(db, sql, { card });
}

/** The misses in the quiz of /english. Only the key of an answer tells its rule. */
export function quizMisses(
  db: Database,
  since: string,
  rules: string[],
): { rule: string; ts: string }[] {
  const sql = `select card, ts, id from answers join turns using (ts)
    where kind = 'quiz' and result = 'missed' and quiz = 1 and ts >= :since`;
  const misses = select<Record<"card" | "ts" | "id", string>>(db, sql, { since });
  return misses.flatMap(({ card, ts, id }) => {
    const rule = rules.find((rule) => quizKey(id, rule) === card);
    return rule ? { rule, ts } : [];
  });
}

/** Before format 2, only the corrections kept the time of their last answer. */
export function lastPracticeBefore(db: Database, ts: string): string | undefined {
  const sql = `select max(ts) from (
    select max(ts) as ts from answers where ts < :ts and result <> 'skipped'
    union all select max(ts) from turns where ts < :ts and quiz = 1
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
