// `export` and `import`, which move the history between machines and programs.
import { createReadStream, existsSync } from "node:fs";
import { isRule, loadRules, localRulesPath } from "../../../hooks/lib/english/rules.ts";
import { causeOf } from "../../../hooks/lib/files.ts";
import { type Arguments, isFiltered, readFilter, UsageError } from "../arguments.ts";
import { readJsonl, writeAnki, writeCsv, writeJsonl } from "../formats.ts";
import { openHistory } from "../history.ts";
import { wipeTraces } from "../queries/edits.ts";
import { type ExportRecord, mergeRecords } from "../queries/exchange.ts";
import { plain, plural, say, tilde, warn, write } from "../terminal.ts";

const WRITERS = { jsonl: writeJsonl, csv: writeCsv, anki: writeAnki };

function runExport({ flags }: Arguments): void {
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

async function runImport({ args: paths }: Arguments): Promise<void> {
  const missing = paths.find((path) => path !== "-" && !existsSync(path));
  if (missing !== undefined) throw new Error(`${missing}: no such file; nothing was imported`);
  using db = openHistory({ create: true });
  const { corrections, turns, erased, ruleIds } = await mergeRecords(db, recordsIn([...new Set(paths)]));
  const forgot = erased ? ` Forgot ${plural(erased, "mistake")}.` : "";
  say(`Added ${plural(corrections, "mistake")} and ${plural(turns, "turn")}.${forgot}`);

  const rules = loadRules();
  const unknown = ruleIds.filter((id) => !isRule(id, rules));
  if (unknown.length) {
    say(`This machine lacks these rules: ${plain(unknown.join(", "))}. Add them to ${plain(tilde(localRulesPath()))}.`);
  }
  wipeTraces(db);
}

async function* recordsIn(paths: string[]): AsyncGenerator<ExportRecord> {
  for (const path of paths) {
    const name = path === "-" ? "stdin" : path;
    const onCut = (missing: number): void =>
      warn(`${name} is cut short: it lacks ${plural(missing, "record")}. Export it again, and import the new file`);
    try {
      yield* readJsonl(path === "-" ? process.stdin : createReadStream(path), onCut);
    } catch (error) {
      throw new Error(`${name}: ${causeOf(error)}; nothing was imported`);
    }
  }
}

export default { export: runExport, import: runImport };
