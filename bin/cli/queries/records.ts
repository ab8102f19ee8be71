// The records that travel between machines: their fields, and how they are read for an export.
import { adoptShellRows } from "#lib/store/old-rows.ts";
import { connect, count, type Database, execute, selectEach, transact } from "#lib/store/sql.ts";
import type { Fields } from "#lib/text.ts";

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

export type RecordType = keyof typeof RECORDS;
export type ExportRecord = Fields & { type: RecordType };

/**
 * Where records wait until all of an import is read. So a bad line changes nothing, and a slow pipe
 * holds no lock. It is a file with no name, which ends with the process.
 */
export function openInbox(): Database {
  const inbox = connect("");
  inbox.run("begin");
  inbox.run("create table records (type text, json text)");
  return inbox;
}

export function addToInbox(inbox: Database, type: RecordType, json: string): void {
  execute(inbox, "insert into records values (:type, :json)", { type, json });
}

export function readInbox<Row>(inbox: Database, type: RecordType): Iterable<Row> {
  const rows = selectEach<{ json: string }>(inbox, "select json from records where type = :type", {
    type,
  });
  return rows.map(({ json }) => JSON.parse(json));
}

/** Rows of the shell version need their keys before they can travel. */
export function prepareExport(db: Database): void {
  if (count(db, "notes where key is null")) transact(db, () => adoptShellRows(db));
}

export const countRecords = (db: Database): number =>
  Object.values(RECORDS).reduce((sum, { from }) => sum + count(db, from), 0);

/** Sorted by content and without local ids, so two machines that agree write the same bytes. */
export function* eachRecord(db: Database): Iterable<Fields> {
  for (const [type, { from, fields }] of Object.entries(RECORDS)) {
    for (const row of selectEach<Fields>(db, `select ${Object.keys(fields)} from ${from}`)) {
      yield { type, ...row };
    }
  }
}
