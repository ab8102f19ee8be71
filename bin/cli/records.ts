// The export format: a header line, then one record per line.
import { type Pair, turnKey } from "../../hooks/lib/store.ts";
import { type Fields, isFields } from "../../hooks/lib/text.ts";

export const HEADER = { format: "english-notes", version: 1 };

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === "string";
const isId: Check = (value) => isText(value) && value !== "";
const isKey: Check = (value) => isText(value) && /^[\da-f]{32}$/.test(String(value));
const isTime: Check = (value) =>
  isText(value) &&
  /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{3})?$/.test(String(value)) &&
  !Number.isNaN(Date.parse(String(value)));
const isCount: Check = (value) => Number.isSafeInteger(value) && Number(value) >= 0;
const orNull =
  (check: Check): Check =>
  (value) =>
    value === null || check(value);
const text = orNull(isText);

/** Each type's table and fields. The shell version checked nothing, so its columns take anything it could store. */
export const RECORDS = {
  forgotten: { table: "forgotten", order: "key", fields: { key: isKey } },
  turn: {
    table: "turns",
    order: "ts, id",
    fields: {
      id: isId,
      ts: isTime,
      session_id: text,
      project: text,
      model: text,
      words: orNull(isCount),
      coached: orNull((value) => value === 0 || value === 1),
    },
  },
  correction: {
    table: "notes",
    order: "ts, key",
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
} satisfies Record<string, { table: string; order: string; fields: Record<string, Check> }>;

export type RecordType = keyof typeof RECORDS;

export const isHeader = (line: unknown): line is Fields => isFields(line) && line.format === HEADER.format;

export function checkHeader(line: unknown): void {
  if (!isHeader(line) || !isCount(line.version)) throw new Error("not the header that eng-stats export writes");
  if (Number(line.version) > HEADER.version)
    throw new Error(`written by a newer english-notes (export version ${line.version}), so update it`);
}

export function checkRecord(line: unknown): RecordType {
  if (!isFields(line) || !Object.hasOwn(RECORDS, String(line.type)))
    throw new Error(`"type" must be one of ${Object.keys(RECORDS).join(", ")}`);
  const type = line.type as RecordType;
  for (const [name, isValid] of Object.entries(RECORDS[type].fields)) {
    if (!isValid(line[name])) throw new Error(`the ${type}'s "${name}" is ${name in line ? "not valid" : "missing"}`);
  }
  // Only another program's rows can hold a time in another form.
  if (type === "correction" && !isTime(line.ts) && line.key === turnKey(String(line.turn_id), line as Fields & Pair)) {
    throw new Error('the correction\'s "ts" is not valid');
  }
  return type;
}
