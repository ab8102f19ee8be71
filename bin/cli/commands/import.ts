import { createReadStream, existsSync } from "node:fs";
import { causeOf } from "../../../hooks/lib/errors.ts";
import { wipeTraces } from "../../../hooks/lib/store/forget.ts";
import { mergeRecords } from "../../../hooks/lib/store/merge.ts";
import type { ExportRecord } from "../../../hooks/lib/store/records.ts";
import type { Arguments } from "../arguments/parse.ts";
import { readJsonl } from "../formats/jsonl.ts";
import { openHistory } from "../history.ts";
import { say, warn } from "../terminal/output.ts";
import { plural } from "../terminal/style.ts";

export async function run({ args: [path = ""] }: Arguments): Promise<void> {
  if (path !== "-" && !existsSync(path)) throw new Error(`${path}: no such file`);
  using db = openHistory({ create: true });
  const { corrections, turns, erased } = await mergeRecords(db, recordsIn(path));
  const forgot = erased ? ` Forgot ${plural(erased, "correction")}.` : "";
  say(`Added ${plural(corrections, "correction")} and ${plural(turns, "turn")}.${forgot}`);
  wipeTraces(db);
}

async function* recordsIn(path: string): AsyncGenerator<ExportRecord> {
  const name = path === "-" ? "stdin" : path;
  const onCut = (missing: number): void =>
    warn(`${name} is cut short: it lacks ${plural(missing, "record")}. Export it again, and import the new file`);
  try {
    yield* readJsonl(path === "-" ? process.stdin : createReadStream(path), onCut);
  } catch (error) {
    throw new Error(`${name}: ${causeOf(error)}; nothing was imported`);
  }
}
