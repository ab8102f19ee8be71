// The user's data, for another machine, a spreadsheet or Anki.
import type { Database } from "bun:sqlite";
import { transact } from "../../hooks/lib/store.ts";
import { type Call, UsageError } from "./call.ts";
import { loadCards } from "./cards.ts";
import { type Filter, filterOf, openHistoryIfAny } from "./history.ts";
import { assignKeys } from "./keys.ts";
import { plain, toJson, write } from "./output.ts";
import { HEADER, RECORDS } from "./records.ts";
import type { Row } from "./table.ts";
import { localTime } from "./time.ts";

type Format = (db: Database | undefined, where: Filter) => Iterable<string>;

const FORMATS: Record<string, Format> = { jsonl, csv, anki };
const BATCH_CHARS = 64 * 1024;

export async function exportData({ flags }: Call): Promise<void> {
  const { format = "jsonl" } = flags;
  const lines = Object.hasOwn(FORMATS, format) && FORMATS[format];
  if (!lines) throw new UsageError(`--format takes ${Object.keys(FORMATS).join(", ")}, not "${format}"`);
  const where = filterOf(flags);
  if (format === "jsonl" && where.values.length)
    throw new UsageError("filters need --format csv or anki; a jsonl export is always whole");

  using db = await openHistoryIfAny();
  let batch = "";
  for (const line of lines(db, where)) {
    batch += line;
    if (batch.length < BATCH_CHARS) continue;
    if (!write(batch)) return;
    batch = "";
  }
  write(batch);
}

/** Sorted by content and without local ids, so two machines that agree write the same bytes. */
function* jsonl(db: Database | undefined): Iterable<string> {
  if (db?.query("select 1 from notes where key is null").get()) transact(db, () => assignKeys(db));
  yield `${toJson(HEADER)}\n`;
  if (!db) return;
  // One snapshot of all three tables.
  db.run("begin");
  for (const [type, { table, order, fields }] of Object.entries(RECORDS)) {
    // A row that the shell version added a moment ago goes in the next export.
    const rows = db.query<Row, []>(
      `select ${Object.keys(fields)} from ${table} where ${order.split(", ").at(-1)} is not null order by ${order}`,
    );
    for (const row of rows.iterate()) yield `${toJson({ type, ...row })}\n`;
  }
  db.run("commit");
}

const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;

function* csv(db: Database | undefined, { sql, values }: Filter): Iterable<string> {
  const columns = [
    "id",
    "ts",
    "project",
    "rule_id",
    "category",
    "pt_calque",
    "wrong",
    "correct",
    "explanation",
    "source",
  ];
  // An apostrophe keeps a spreadsheet from running the cell as a formula.
  const cell = (value: unknown): string =>
    typeof value === "number"
      ? String(value)
      : quoted(
          String(value ?? "")
            .split(/\r?\n/)
            .map(plain)
            .join("\n")
            .replace(/^\s*[=+\-@＝＋－＠]/, "'$&"),
        );
  // Without the byte-order mark, Excel garbles accents.
  yield `\ufeff${columns}\r\n`;
  for (const row of db
    ?.query<Row, string[]>(`select ${columns} from notes where ${sql} order by ts, id`)
    .iterate(...values) ?? []) {
    yield `${Object.values({ ...row, ts: localTime(String(row.ts)) }).map(cell)}\r\n`;
  }
}

/** No note type is named, since its name depends on the collection's language. */
function* anki(db: Database | undefined, where: Filter): Iterable<string> {
  yield "#separator:Tab\n#html:false\n#deck:English Notes\n#guid column:1\n#tags column:4\n";
  for (const { key, wrong, correct, explanation, rule_id } of db ? loadCards(db, where) : []) {
    const fields = [key, wrong, explanation ? `${correct} — ${explanation}` : correct, rule_id?.replace(/\s+/g, "-")];
    yield `${fields.map((field) => quoted(plain(field))).join("\t")}\n`;
  }
}
