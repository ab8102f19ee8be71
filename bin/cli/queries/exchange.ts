// The records that travel between machines, and how they merge. Every choice depends on the two values alone,
// never on which is local, so machines agree whatever the order of their imports.
import { NOVEL } from "../../../hooks/lib/english/rules.ts";
import {
  type Database,
  execute,
  exists,
  select,
  selectColumn,
  selectEach,
  transact,
} from "../../../hooks/lib/store/database.ts";
import { type KeyedNote, sessionKey, turnKey, wholeTurnKey } from "../../../hooks/lib/store/identity.ts";
import { isForgotten, markForgotten, mergeAnswer, mergeTurn } from "../../../hooks/lib/store/turns.ts";
import type { Fields } from "../../../hooks/lib/text.ts";
import type { Answer } from "../../../hooks/lib/turn.ts";
import { assignKeys, deleteForGood } from "./edits.ts";
import { IN_IDS } from "./practice.ts";

type Check = (value: unknown) => boolean;

const matches =
  (pattern: RegExp): Check =>
  (value) =>
    typeof value === "string" && pattern.test(value);
const orNull =
  (check: Check): Check =>
  (value) =>
    value === null || check(value);

const isText = matches(/^/);
const isId = matches(/./s);
const isKey = matches(/^[\da-f]{32}$/);
const looksLikeTime = matches(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{3})?$/);
export const isTime: Check = (value) => looksLikeTime(value) && !Number.isNaN(Date.parse(String(value)));
export const isCount: Check = (value) => Number.isSafeInteger(value) && Number(value) >= 0;
const isFlag: Check = (value) => value === 0 || value === 1;
const text = orNull(isText);
/** For a field that older exports lack. */
const newer =
  (check: Check): Check =>
  (value) =>
    orNull(check)(value ?? null);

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
  if (exists(db, "notes where key is null")) transact(db, () => assignKeys(db));
  db.run("begin");
  const counts = Object.values(RECORDS).flatMap(({ from }) => selectColumn<number>(db, `select count(*) from ${from}`));
  return counts.reduce((sum, count) => sum + count);
}

/** Sorted by content and without local ids, so two machines that agree write the same bytes. */
export function* eachRecord(db: Database): Iterable<Fields> {
  for (const [type, { from, fields }] of Object.entries(RECORDS)) {
    for (const row of selectEach<Fields>(db, `select ${Object.keys(fields)} from ${from}`)) yield { type, ...row };
  }
}

type Column = keyof typeof RECORDS.correction.fields;
type Note = Record<Column, string | number | null> & KeyedNote;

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
export async function mergeRecords(db: Database, records: AsyncIterable<ExportRecord>): Promise<Merged> {
  // A temporary table on disk keeps memory flat, and the database unlocked while a slow pipe is read.
  db.run("pragma temp_store = file");
  db.run("create temp table staged (type text, json text)");
  db.run("begin");
  for await (const record of records) {
    execute(db, "insert into staged values (:type, :json)", { type: record.type, json: JSON.stringify(record) });
  }
  db.run("commit");

  const staged = <Row>(type: RecordType): Iterable<Row> =>
    selectEach<{ json: string }>(db, "select json from staged where type = :type", { type }).map(({ json }) =>
      JSON.parse(json),
    );
  const size = (table: string): number => selectColumn<number>(db, `select count(*) from ${table}`)[0] ?? 0;
  return transact(db, () => {
    const [notesBefore, turnsBefore] = [size("notes"), size("turns")];
    assignKeys(db);
    for (const { key } of staged<{ key: string }>("forgotten")) markForgotten(db, key);
    for (const change of staged<object>("counting_changed"))
      execute(db, "replace into contract_changes values (:ts)", change);
    // Answers come before corrections, since forgetting a correction erases the text of its answers.
    for (const answer of staged<Answer>("answer")) mergeAnswer(db, answer);
    for (const turn of staged<never>("turn")) mergeTurn(db, turn);
    for (const note of staged<Note>("correction")) mergeNote(db, note);
    eraseForgottenTurns(db);
    const erased = eraseForgotten(db);
    joinDoubles(db);
    const corrections = Math.max(0, size("notes") - notesBefore + erased);
    const turns = Math.max(0, size("turns") - turnsBefore);
    return { corrections, turns, erased, ruleIds: selectColumn<string>(db, STAGED_RULES) };
  });
}

function mergeNote(db: Database, incoming: Note): void {
  const local = noteWith(db, incoming.key);
  if (local) takeGreater(db, local, incoming, [...EDITS, ...CAPTURED]);
  else if (wasForgotten(db, incoming)) deleteForGood(db, incoming);
  else execute(db, INSERT, incoming);
}

/** Anything beats null, and any rule beats `novel`. */
function rank(note: Note, group: Column[]): string {
  const strength = (value: unknown): number => (value === null ? 0 : value === NOVEL ? 1 : 2);
  return JSON.stringify(group.map((column) => [strength(note[column]), note[column]]));
}

function takeGreater(db: Database, local: Note, other: Note, groups: Column[][]): void {
  for (const group of groups.filter((group) => rank(other, group) > rank(local, group))) {
    const assignments = group.map((column) => `${column} = :${column}`);
    execute(db, `update notes set ${assignments} where id = :id`, { ...other, id: local.id });
  }
}

const noteWith = (db: Database, key: string): Note | undefined =>
  select<Note>(db, "select * from notes where key = :key", { key })[0];

/** The key that the hook would give it. A row from the shell version keeps another, even once its turn is known. */
const hookKey = (note: Note): string | undefined => (note.turn_id === null ? undefined : turnKey(note.turn_id, note));

function wasForgotten(db: Database, note: Note): boolean {
  const key = hookKey(note);
  const otherKey = key === note.key ? sessionKey(note.session_id, note) : key;
  return isForgotten(db, note.key) || (otherKey !== undefined && isForgotten(db, otherKey));
}

const notesThat = (db: Database, test: (note: Note) => boolean): Note[] =>
  selectEach<Note>(db, "select * from notes order by id").filter(test).toArray();

/** Erases what either side forgot. Returns how many. */
function eraseForgotten(db: Database): number {
  const notes = notesThat(db, (note) => wasForgotten(db, note));
  for (const note of notes) deleteForGood(db, note);
  // Erasing one row forgets its other keys too, and those can match more rows.
  return notes.length ? notes.length + eraseForgotten(db) : 0;
}

function eraseForgottenTurns(db: Database): void {
  const ids = selectColumn<string>(db, "select id from turns").filter((id) => isForgotten(db, wholeTurnKey(id)));
  execute(db, `delete from turns where ${IN_IDS}`, { ids: JSON.stringify(ids) });
}

/** One correction can be held under two keys: as the shell version's row, and as another machine's backfill. */
function joinDoubles(db: Database): void {
  for (const note of notesThat(db, (note) => note.turn_id !== null && hookKey(note) !== note.key)) {
    const double = noteWith(db, hookKey(note) ?? "");
    if (!double) continue;
    takeGreater(db, note, double, EDITS);
    execute(db, "delete from notes where id = :id", double);
  }
}
