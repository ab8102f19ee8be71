import { isFiltered, readFilter } from "../arguments/filter.ts";
import { type Arguments, UsageError } from "../arguments/parse.ts";
import { writeAnki } from "../formats/anki.ts";
import { writeCsv } from "../formats/csv.ts";
import { writeJsonl } from "../formats/jsonl.ts";
import { openHistory } from "../history.ts";
import { write } from "../terminal/output.ts";

const WRITERS = { jsonl: writeJsonl, csv: writeCsv, anki: writeAnki };

export function run({ flags }: Arguments): void {
  const { format = "jsonl" } = flags;
  const writer = Object.entries(WRITERS).find(([name]) => name === format)?.[1];
  if (!writer) throw new UsageError(`--format takes ${Object.keys(WRITERS).join(", ")}, not "${format}"`);
  using db = openHistory();
  const filter = readFilter(db, flags);
  if (format === "jsonl" && isFiltered(filter)) {
    throw new UsageError("filters need --format csv or anki; a jsonl export is always whole");
  }
  for (const line of writer(db, filter)) if (!write(line)) break;
}
