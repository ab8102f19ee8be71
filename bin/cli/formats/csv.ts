// For spreadsheets.
import type { Database } from "../../../hooks/lib/store/database.ts";
import type { Filter } from "../../../hooks/lib/store/filter.ts";
import { localTime } from "../../../hooks/lib/text/time.ts";
import { eachCorrection } from "../queries/reports.ts";
import { plain } from "../terminal/style.ts";

const COLUMNS = "id,ts,project,rule_id,category,pt_calque,wrong,correct,explanation,source";

export const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;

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
  for (const note of eachCorrection(db, filter)) {
    note.ts = localTime(note.ts);
    yield `${COLUMNS.split(",").map((name) => cell(note[name]))}\r\n`;
  }
}
