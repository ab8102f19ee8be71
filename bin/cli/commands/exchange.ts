// `export` and `import`, which move the history between machines and programs.

import { existsSync, fstatSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { isRule, loadRules, localRulesPath } from "#lib/english/rules.ts";
import { absolutePath, causeOf, isLink, replaceFile } from "#lib/files.ts";
import { activePauses } from "#lib/pauses.ts";
import { realPath } from "#lib/project.ts";
import { isFiltered } from "#lib/store/filter.ts";
import { assertSound, type Database, transact } from "#lib/store/sql.ts";
import { type Arguments, readFilter, UsageError } from "../arguments.ts";
import { readJsonl, writeAnki, writeCsv, writeJsonl } from "../formats.ts";
import { openHistory } from "../history.ts";
import { wipeTraces } from "../queries/erase.ts";
import { mergeRecords } from "../queries/merge.ts";
import { openInbox, prepareExport } from "../queries/records.ts";
import { storedRuleIds } from "../queries/reports.ts";
import { plain, plural, say, tilde, warn, write } from "../terminal.ts";

const WRITERS = { jsonl: writeJsonl, csv: writeCsv, anki: writeAnki };

export async function runExport({ args: [file = "-"], flags }: Arguments): Promise<void> {
  const { format = "jsonl" } = flags;
  const toFile = file !== "-";
  const writer = Object.entries(WRITERS).find(([name]) => name === format)?.[1];
  if (!writer) {
    throw new UsageError(`--format takes ${Object.keys(WRITERS).join(", ")}, not "${format}"`);
  }
  if (toFile && format !== "jsonl") {
    throw new UsageError(`--format ${format} goes only to stdout, so write > ${file}`);
  }
  using db = openHistory({ create: toFile });
  const filter = readFilter(db, flags);
  const isPartOfJsonl = format === "jsonl" && isFiltered(filter);
  if (isPartOfJsonl) {
    throw new UsageError("filters need --format csv or anki; a jsonl export is always whole");
  }
  // A damaged index can leave rows out with no error.
  assertSound(db);
  if (format === "jsonl") warnOfPauses();
  prepareExport(db);
  if (toFile) return await exportTo(db, targetOf(absolutePath(file)));
  // A reader such as `less` may stay for hours, so the lock ends before anything is printed.
  const readAll = (): Buffer[] => Array.from(writer(db, filter), (line) => Buffer.from(line));
  for (const line of transact(db, readAll, "deferred")) if (!write(line)) break;
}

/** The real path of a regular file, or of a new name. */
function targetOf(path: string): string {
  const folder = dirname(path);
  if (!existsSync(folder)) throw new Error(`${folder}: no such folder; create it first`);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats && isLink(path)) throw new Error(`${path} is a link to nothing. Is its disk mounted?`);
  const output = fstatSync(1);
  if (stats?.ino === output.ino && stats.dev === output.dev) {
    throw new Error(`${path} is not a file of its own; to print the export, give no name`);
  }
  if (stats && !stats.isFile()) throw new Error(`${path} is not a file; give the name of a file`);
  return realPath(path);
}

/** The file may be the only backup, so what it holds is imported before it is replaced. */
async function exportTo(db: Database, path: string): Promise<void> {
  if (statSync(path, { throwIfNoEntry: false })?.size) {
    const ifBad = "the file was not changed. Move it away, or choose another name";
    using inbox = await recordsIn([path], ifBad);
    importRecords(db, inbox);
  }
  transact(db, () => replaceFile(path, writeJsonl(db)), "deferred");
  say(`Saved your history in ${plain(tilde(path))}.`);
}

export async function runImport({ args: paths }: Arguments): Promise<void> {
  const missing = paths.find((path) => path !== "-" && !existsSync(path));
  if (missing !== undefined) throw new Error(`${missing}: no such file; nothing was imported`);
  using inbox = await recordsIn(paths, "nothing was imported");
  using db = openHistory({ create: true });
  importRecords(db, inbox);
  warnOfPauses();
}

function warnOfPauses(): void {
  try {
    if (activePauses().length) warn("pauses do not travel, so run eng-stats pause on each machine");
  } catch (error) {
    warn(causeOf(error));
  }
}

/** `ifBad` ends the error for a file that cannot be read. */
async function recordsIn(paths: string[], ifBad: string): Promise<Database> {
  const inbox = openInbox();
  for (const path of new Set(paths)) {
    const name = path === "-" ? "stdin" : path;
    try {
      const missing = await readJsonl(path === "-" ? Bun.stdin : Bun.file(path), inbox);
      if (missing === undefined) warn(`${name} is empty, so it was skipped`);
      if (missing) {
        warn(`${name} is cut short: it lacks ${plural(missing, "record")}. Export it again`);
      }
    } catch (error) {
      throw new Error(`${name}: ${causeOf(error)}; ${ifBad}`);
    }
  }
  return inbox;
}

function importRecords(db: Database, inbox: Database): void {
  const { corrections, turns, erased, ruleIds } = mergeRecords(db, inbox);
  const forgot = erased ? ` Forgot ${plural(erased, "mistake")}.` : "";
  say(`Added ${plural(corrections, "mistake")} and ${plural(turns, "turn")}.${forgot}`);

  const rules = loadRules();
  const unknown = storedRuleIds(db).filter((id) => ruleIds.has(id) && !isRule(id, rules));
  if (unknown.length) {
    const advice = `Add them to ${plain(tilde(localRulesPath()))}.`;
    say(`This machine lacks these rules: ${plain(unknown.sort().join(", "))}. ${advice}`);
  }
  wipeTraces(db);
}
