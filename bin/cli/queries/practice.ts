// What the drill reads and writes.
import { type Filter, matching } from "#lib/store/filter.ts";
import { cardKey, lessonKey, quizKey } from "#lib/store/identity.ts";
import {
  count,
  type Database,
  execute,
  exists,
  select,
  selectColumn,
  selectEach,
  transact,
} from "#lib/store/sql.ts";
import { answersToday } from "#lib/store/today.ts";
import { mergeAnswer } from "#lib/store/turns.ts";
import { preciseNow } from "#lib/time.ts";
import type { Answer, Pair } from "#lib/turn.ts";
import { lessonIds, readLesson } from "../study/lessons.ts";

export interface CardCorrection {
  id: number;
  ts: string;
  wrong: string;
  correct: string;
  rule_id: string | null;
  explanation: string | null;
  /** It came from /english. */
  from_practice: 0 | 1 | null;
  /** Only older releases wrote these two. */
  box: number | null;
  drilled_at: string | null;
}

export const NEWEST_FIRST = "order by ts desc, id desc";
/** The condition that takes `ids` as one JSON array. */
export const IN_IDS = "id in (select value from json_each(:ids))";

const CARD_ROWS = `select id, ts, wrong, correct, rule_id, explanation, box, drilled_at,
    turn_id in (select id from turns where quiz = 1) as from_practice
  from notes where trim(wrong) <> '' and wrong <> correct`;

/** Newest first. A limit of -1 is no limit. */
export function cardCorrections(db: Database, filter: Filter, limit = -1): CardCorrection[] {
  const sql = `${CARD_ROWS} and ${matching(filter)} ${NEWEST_FIRST} limit :limit`;
  return select(db, sql, { ...filter, limit });
}

export const cardCorrectionsWithId = (db: Database, id: number): CardCorrection[] =>
  select(db, `${CARD_ROWS} and id = :id`, { id });

type Asked = { keys: string[]; corrections: CardCorrection[] };
type Result = Pick<Answer, "result" | "accepted"> & { ts?: string };

/** Returns its time. Given that time again, it updates a miss. */
export function saveAnswer(db: Database, { keys, corrections }: Asked, result: Result): string {
  const [card = ""] = keys;
  const ids = JSON.stringify(corrections.map(({ id }) => id));
  return transact(db, () => {
    const ts = result.ts ?? freeTime(db);
    const isRepeat = answersToday(db).some((other) => keys.includes(other.card) && other.ts < ts);
    const kind = isRepeat ? "again" : null;
    // If the card was forgotten meanwhile, the answer's text stays out.
    const isWhole = count(db, `notes where ${IN_IDS}`, { ids }) === corrections.length;
    mergeAnswer(db, { ...result, card, ts, kind, accepted: isWhole ? result.accepted : null });
    return ts;
  });
}

/** A script can give two answers in one millisecond. */
function freeTime(db: Database): string {
  if (exists(db, "answers where ts = :now", { now: preciseNow() })) Bun.sleepSync(1);
  return preciseNow();
}

/** The sentences that the line above the prompt has shown, the latest last. */
export function linesSince(db: Database, since: string): string[] {
  const sql = "select card from lines where ts between :since and :now order by ts";
  return selectColumn(db, sql, { since, now: preciseNow() });
}

export function saveLine(db: Database, card: string): void {
  execute(db, "replace into lines (card, ts) values (:card, :ts)", { card, ts: preciseNow() });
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
  for (const row of selectEach<Pair>(db, "select wrong, correct from notes")) {
    keys.add(cardKey(row));
  }
  return answers.filter(({ card }) => !keys.has(card));
}

export function acceptedAnswers(db: Database, keys: string[]): string[] {
  const sql = `select distinct accepted from answers
    where card in (select value from json_each(:keys)) and accepted is not null`;
  return selectColumn(db, sql, { keys: JSON.stringify(keys) });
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
