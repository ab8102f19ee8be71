// The records that travel between machines, and how they merge. Every choice depends on the two values alone,
// never on which is local, so machines agree whatever the order of their imports.
import { NOVEL } from "#lib/english/rules.ts";
import { isForgotten, markForgotten } from "#lib/store/corrections.ts";
import {
  count,
  type Database,
  execute,
  select,
  selectEach,
  transact,
} from "#lib/store/database.ts";
import { type KeyedRow, sessionKey, turnKey, wholeTurnKey } from "#lib/store/identity.ts";
import { mergeAnswer, mergeTurn } from "#lib/store/turns.ts";
import type { Fields } from "#lib/text.ts";
import type { Answer, TurnRow } from "#lib/turn.ts";
import { assignKeys, deleteForGood } from "./edits.ts";

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === "string";
const isId: Check = (value) => isText(value) && value !== "";
const isKey: Check = (value) => isText(value) && /^[\da-f]{32}$/.test(String(value));
const TIME = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{3})?$/;
export const isTime: Check = (value) =>
  typeof value === "string" && TIME.test(value) && !Number.isNaN(Date.parse(value));
export const isCount: Check = (value) => Number.isSafeInteger(value) && Number(value) >= 0;
const isFlag: Check = (value) => value === 0 || value === 1;
const text = orNull(isText);

function orNull(check: Check): Check {
  return (value) => value === null || check(value);
}

/** For a field that older exports lack. */
function newer(check: Check): Check {
  return (value) => value === undefined || orNull(check)(value);
}

/** The shell version checked nothing, so its columns take anything it could store. */
export const RECORDS = {
  forgotten: { from: "forgotten order by key", fields: { key: isKey } },
  counting_changed: { from: "contract_changes order by ts", fields: { ts: isTime } },
  answer: {
    from: "answers order by ts, card",
    fields: { card: isKey, ts: isTime, result: isId, accepted: text, kind: newer(isId) },
  },
  turn: {
    from: "turns order by ts, id",
    fields: {
      id: isId,
      ts: isTime,
      session_id: text,
      project: text,
      model: text,
      words: orNull(isCount),
      coached: orNull(isFlag),
      attended: newer(isFlag),
      quiz: newer(isFlag),
    },
  },
  correction: {
    // A row that the shell version added a moment ago has no key, and goes in the next export.
    from: "notes where key is not null order by ts, key",
    fields: {
      key: isKey,
      turn_id: orNull(isId),
      ts: isText,
      session_id: text,
      project: text,
      wrong: text,
      correct: text,
      rule_id: text,
      category: text,
      pt_calque: orNull((value) => typeof value === "number" || isText(value)),
      explanation: text,
      raw: text,
      source: text,
      retagged_at: orNull(isTime),
      drilled_at: orNull(isTime),
      box: orNull(isCount),
    },
  },
} satisfies Record<string, { from: string; fields: Record<string, Check> }>;

type RecordType = keyof typeof RECORDS;
export type ExportRecord = Fields & { type: RecordType };

/** Starts a snapshot for eachRecord, which lasts until the database is closed. Returns how many records it has. */
export function takeSnapshot(db: Database): number {
  if (count(db, "notes where key is null")) transact(db, () => assignKeys(db));
  db.run("begin");
  return Object.values(RECORDS).reduce((sum, { from }) => sum + count(db, from), 0);
}

/** Sorted by content and without local ids, so two machines that agree write the same bytes. */
export function* eachRecord(db: Database): Iterable<Fields> {
  for (const [type, { from, fields }] of Object.entries(RECORDS)) {
    for (const row of selectEach<Fields>(db, `select ${Object.keys(fields)} from ${from}`))
      yield { type, ...row };
  }
}

type Column = keyof typeof RECORDS.correction.fields;
type Stored = Record<Column, string | number | null> & KeyedRow;

type Merged = Record<"corrections" | "turns" | "erased", number> & { ruleIds: string[] };

const COLUMNS = Object.keys(RECORDS.correction.fields);
const STAGED_RULES = `select distinct rule_id from notes
  where rule_id <> '' and rule_id in (select json_extract(json, '$.rule_id') from staged) order by 1`;
const INSERT = `insert into notes (${COLUMNS}) values (${COLUMNS.map((column) => `:${column}`)})`;

/** Columns that move together: the greater side wins. A group that starts with a time lets the later edit win. */
const EDITS: Column[][] = [
  ["retagged_at", "rule_id", "category"],
  ["drilled_at", "box"],
];
const CAPTURED: Column[][] = [
  ["turn_id"],
  ["source", "ts", "session_id", "project", "wrong", "correct", "pt_calque", "explanation", "raw"],
];

/** Changes nothing unless every record arrives. */
export async function mergeRecords(
  db: Database,
  records: AsyncIterable<ExportRecord>,
): Promise<Merged> {
  // A temporary table on disk keeps memory flat, and the database unlocked while a slow pipe is read.
  db.run("pragma temp_store = file");
  db.run("create temp table staged (type text, json text)");
  db.run("begin");
  for await (const record of records) {
    execute(db, "insert into staged values (:type, :json)", {
      type: record.type,
      json: JSON.stringify(record),
    });
  }
  db.run("commit");

  return transact(db, () => {
    const [correctionsBefore, turnsBefore] = [count(db, "notes"), count(db, "turns")];
    assignKeys(db);
    for (const { key } of staged<{ key: string }>(db, "forgotten")) markForgotten(db, key);
    for (const change of staged<object>(db, "counting_changed"))
      execute(db, "replace into contract_changes values (:ts)", change);
    // Answers come before corrections, since forgetting a correction erases the text of its answers.
    for (const answer of staged<Answer>(db, "answer")) mergeAnswer(db, answer);
    for (const turn of staged<TurnRow>(db, "turn"))
      mergeTurn(db, { ...turn, folder: null, main_folder: null });
    mergeCorrections(db, staged<Stored>(db, "correction"));
    eraseForgottenTurns(db);
    const erased = eraseForgotten(db);
    joinDoubles(db);
    const corrections = Math.max(0, count(db, "notes") - correctionsBefore + erased);
    const turns = Math.max(0, count(db, "turns") - turnsBefore);
    const ruleIds = select<{ rule_id: string }>(db, STAGED_RULES).map((row) => row.rule_id);
    return { corrections, turns, erased, ruleIds };
  });
}

function* staged<Row>(db: Database, type: RecordType): Iterable<Row> {
  const sql = "select json from staged where type = :type";
  for (const { json } of selectEach<{ json: string }>(db, sql, { type })) yield JSON.parse(json);
}

function mergeCorrections(db: Database, corrections: Iterable<Stored>): void {
  const forgotten: Stored[] = [];
  for (const incoming of corrections) {
    const local = withKey(db, incoming.key);
    if (local) takeGreater(db, local, incoming, [...EDITS, ...CAPTURED]);
    else if (wasForgotten(db, incoming)) forgotten.push(incoming);
    else execute(db, INSERT, incoming);
  }
  // These come last, because their words may be in the answers of any other correction of their turn.
  for (const correction of forgotten) deleteForGood(db, correction);
}

/** Anything beats null, and any rule beats `novel`. The turn that a row was moved to beats the one in its key. */
function rank(correction: Stored, group: Column[]): string {
  const isWeak = (column: Column): boolean =>
    column === "turn_id" ? hookKey(correction) === correction.key : correction[column] === NOVEL;
  const strength = (column: Column): number =>
    correction[column] === null ? 0 : isWeak(column) ? 1 : 2;
  return JSON.stringify(group.map((column) => [strength(column), correction[column]]));
}

function takeGreater(db: Database, local: Stored, other: Stored, groups: Column[][]): void {
  for (const group of groups.filter((group) => rank(other, group) > rank(local, group))) {
    const assignments = group.map((column) => `${column} = :${column}`);
    execute(db, `update notes set ${assignments} where id = :id`, { ...other, id: local.id });
  }
}

const withKey = (db: Database, key: string): Stored | undefined =>
  select<Stored>(db, "select * from notes where key = :key", { key })[0];

/** The key that the hook would give it. A row from the shell version keeps another, even once its turn is known. */
const hookKey = (correction: Stored): string | undefined =>
  correction.turn_id === null ? undefined : turnKey(correction.turn_id, correction);

function wasForgotten(db: Database, correction: Stored): boolean {
  const key = hookKey(correction);
  const otherKey = key === correction.key ? sessionKey(correction.session_id, correction) : key;
  return isForgotten(db, correction.key) || (otherKey !== undefined && isForgotten(db, otherKey));
}

const correctionsThat = (db: Database, test: (correction: Stored) => boolean): Stored[] =>
  selectEach<Stored>(db, "select * from notes order by id").filter(test).toArray();

/** Erases what either side forgot. Returns how many. */
function eraseForgotten(db: Database): number {
  const corrections = correctionsThat(db, (correction) => wasForgotten(db, correction));
  for (const correction of corrections) deleteForGood(db, correction);
  // Erasing one row forgets its other keys too, and those can match more rows.
  return corrections.length ? corrections.length + eraseForgotten(db) : 0;
}

function eraseForgottenTurns(db: Database): void {
  for (const turn of select<{ id: string }>(db, "select id from turns")) {
    if (isForgotten(db, wholeTurnKey(turn.id)))
      execute(db, "delete from turns where id = :id", turn);
  }
}

/** One correction can be held under two keys: as the shell version's row, and as another machine's backfill. */
function joinDoubles(db: Database): void {
  const isRekeyed = (row: Stored): boolean => row.turn_id !== null && hookKey(row) !== row.key;
  for (const correction of correctionsThat(db, isRekeyed)) {
    const double = withKey(db, hookKey(correction) ?? "");
    if (!double) continue;
    takeGreater(db, correction, double, EDITS);
    execute(db, "delete from notes where id = :id", double);
  }
}
