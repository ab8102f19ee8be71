// The rows that travel between machines, and the values that each field may hold.
import type { Fields } from "../text/fields.ts";
import { type Database, exists, selectColumn, selectEach, transact } from "./database.ts";
import { assignKeys } from "./identity.ts";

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

/** The shell version checked nothing, so its columns take anything it could store. */
export const RECORDS = {
  forgotten: { from: "forgotten order by key", fields: { key: isKey } },
  counting_changed: { from: "(select value as ts from state where name = 'counting_changed')", fields: { ts: isTime } },
  answer: { from: "answers order by ts, card", fields: { card: isKey, ts: isTime, result: isId, accepted: text } },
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
      // Version 1 lacks it.
      attended: (value) => isFlag(value) || value === null || value === undefined,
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

export type RecordType = keyof typeof RECORDS;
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
