// The formats of export. Ours is a header line and then one record per line, and only it can be
// imported. CSV is for spreadsheets. Anki's file names no note type, since that name depends on the
// collection's language.
import { isUtf8 } from "node:buffer";
import { causeOf } from "#lib/files.ts";
import type { Filter } from "#lib/store/filter.ts";
import { cardKey, turnKey } from "#lib/store/identity.ts";
import type { Database } from "#lib/store/sql.ts";
import {
  type Fields,
  isFields,
  type Line,
  MAX_LINE_BYTES,
  parseJson,
  readLines,
} from "#lib/text.ts";
import { localTime } from "#lib/time.ts";
import type { Pair } from "#lib/turn.ts";
import { cardCorrections } from "./queries/practice.ts";
import {
  addToInbox,
  countRecords,
  type ExportRecord,
  eachRecord,
  isCount,
  isTime,
  RECORDS,
} from "./queries/records.ts";
import { eachCorrection } from "./queries/reports.ts";
import { distinctMistakes } from "./study/examples.ts";
import { plain, toJson } from "./terminal.ts";

const HEADER = { format: "english-notes", version: 3 };

export function* writeJsonl(db: Database): Iterable<string> {
  yield `${toJson({ ...HEADER, records: countRecords(db) })}\n`;
  for (const record of eachRecord(db)) yield `${toJson(record)}\n`;
}

/** A history of 50,000 mistakes has about 60. */
const MOST_MEGABYTES = 500;

/**
 * Adds an export's records to the inbox, or throws at its first bad line. Returns how many more its
 * header promised, or nothing if it is empty.
 */
export async function readJsonl(file: Blob, inbox: Database): Promise<number | undefined> {
  let missing: number | undefined;
  let number = 0;
  for await (const line of linesOf(file)) {
    number++;
    try {
      missing = addLine(inbox, line, missing);
    } catch (error) {
      const mayBeCut = !line.terminated && !line.tooLong && missing !== undefined;
      const hint = mayBeCut ? " (the file may be cut short)" : "";
      throw new Error(`line ${number}: ${causeOf(error)}${hint}`);
    }
  }
  return missing;
}

async function* linesOf(file: Blob): AsyncIterable<Line> {
  let size = 0;
  let unfinished: Line | undefined;
  for await (const chunk of file.stream()) {
    size += chunk.length;
    if (size > MOST_MEGABYTES * 1e6) throw new Error(`over ${MOST_MEGABYTES} MB, which is too big`);
    const bytes = Buffer.concat(unfinished ? [unfinished.bytes, chunk] : [chunk]);
    for (const line of readLines([bytes])) {
      unfinished = line.terminated || line.tooLong ? undefined : line;
      if (!unfinished) yield line;
    }
  }
  if (unfinished) yield unfinished;
}

/** `missing` is how many records are still to come. It is undefined until there is a header. */
function addLine(inbox: Database, line: Line, missing?: number): number | undefined {
  const json = toText(line);
  if (!json) return missing;
  const value = parseJson(json);
  if (value === undefined) {
    throw new Error("not JSON; import takes only the JSON export, not CSV or Anki files");
  }
  // Exports can be joined end to end.
  if (missing === undefined || isHeader(value)) return (missing ?? 0) + recordsAfter(value);
  addToInbox(inbox, checkRecord(value).type, json);
  return Math.max(0, missing - 1);
}

function toText({ bytes, tooLong }: Line): string {
  if (tooLong) throw new Error(`over ${MAX_LINE_BYTES} bytes long`);
  if (isUtf8(bytes)) return bytes.toString().trim();
  throw new Error("not UTF-8; import takes only the JSON export, saved as UTF-8");
}

const isHeader = (value: unknown): value is Fields =>
  isFields(value) && value.format === HEADER.format;

/** An older export does not say how many records follow. */
function recordsAfter(value: unknown): number {
  if (!isHeader(value) || !isCount(value.version)) {
    throw new Error("not the header that eng-stats export writes");
  }
  if (Number(value.version) > HEADER.version) {
    throw new Error(
      `written by a newer english-notes (export version ${value.version}), so update it`,
    );
  }
  return isCount(value.records) ? Number(value.records) : 0;
}

function checkRecord(value: unknown): ExportRecord {
  if (!isFields(value) || !Object.hasOwn(RECORDS, String(value.type))) {
    throw new Error(`"type" must be one of ${Object.keys(RECORDS).join(", ")}`);
  }
  const record = value as ExportRecord & Pair;
  const { type } = record;
  for (const [name, isValid] of Object.entries(RECORDS[type].fields)) {
    if (!isValid(record[name])) {
      throw new Error(`the ${type}'s "${name}" is ${name in record ? "not valid" : "missing"}`);
    }
  }
  // Only another program's rows can hold a time in another form.
  if (
    type === "correction" &&
    !isTime(record.ts) &&
    record.key === turnKey(String(record.turn_id), record)
  ) {
    throw new Error('the correction\'s "ts" is not valid');
  }
  return record;
}

const COLUMNS = "id,ts,project,rule_id,category,pt_calque,wrong,correct,explanation,source";

const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;

function cell(value: unknown): string {
  if (typeof value === "number") return String(value);
  const lines = String(value ?? "").split(/\r?\n/);
  const text = lines.map(plain).join("\n");
  // An apostrophe keeps a spreadsheet from running the cell as a formula.
  return quoted(text.replace(/^\s*[=+\-@＝＋－＠]/, "'$&"));
}

export function* writeCsv(db: Database, filter: Filter): Iterable<string> {
  // Without the byte-order mark, Excel breaks accents.
  yield `\ufeff${COLUMNS}\r\n`;
  for (const correction of eachCorrection(db, filter)) {
    correction.ts = localTime(correction.ts);
    yield `${COLUMNS.split(",").map((name) => cell(correction[name]))}\r\n`;
  }
}

/**
 * In a column, because before 25.07.3 Anki ignores a #deck header whose deck does not exist yet.
 */
const DECK = "English Notes";

export function* writeAnki(db: Database, filter: Filter): Iterable<string> {
  yield "#separator:Tab\n#html:false\n#guid column:1\n#tags column:4\n#deck column:5\n#if matches:keep current\n";
  for (const mistake of distinctMistakes(cardCorrections(db, filter))) {
    const { wrong, correct, explanation, rule_id } = mistake;
    const back = explanation ? `${correct} — ${explanation}` : correct;
    const fields = [cardKey(mistake), wrong, back, rule_id?.replace(/\s+/g, "-"), DECK];
    yield `${fields.map((field) => quoted(plain(field))).join("\t")}\n`;
  }
}
