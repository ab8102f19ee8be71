// `export` and `import`, which move the history between machines and programs.
import { createReadStream, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isRule, loadRules, localRulesPath } from "#lib/english/rules.ts";
import { absolutePath, causeOf, replaceFile } from "#lib/files.ts";
import { realPath } from "#lib/project.ts";
import type { Database } from "#lib/store/database.ts";
import { isFiltered } from "#lib/store/filter.ts";
import { type Arguments, readFilter, UsageError } from "../arguments.ts";
import { readJsonl, writeAnki, writeCsv, writeJsonl } from "../formats.ts";
import { openHistory } from "../history.ts";
import { type ExportRecord, mergeRecords } from "../queries/merge.ts";
import { wipeTraces } from "../queries/traces.ts";
import { plain, plural, say, tilde, warn, write } from "../terminal.ts";

const WRITERS = { jsonl: writeJsonl, csv: writeCsv, anki: writeAnki };

export async function runExport({ args: [file = "-"], flags }: Arguments): Promise<void> {
  const { format = "jsonl" } = flags;
  const toFile = file !== "-";
  const writer = Object.entries(WRITERS).find(([name]) => name === format)?.[1];
  if (!writer)
    throw new UsageError(`--format takes ${Object.keys(WRITERS).join(", ")}, not "${format}"`);
  if (toFile && format !== "jsonl")
    throw new UsageError(`--format ${format} goes only to stdout, so write > ${file}`);
  using db = openHistory({ create: toFile });
  const filter = readFilter(db, flags);
  const isPartOfJsonl = format === "jsonl" && isFiltered(filter);
  if (isPartOfJsonl)
    throw new UsageError("filters need --format csv or anki; a jsonl export is always whole");
  if (toFile) return await exportTo(db, realPath(absolutePath(file)));
  for (const line of writer(db, filter)) if (!write(line)) break;
}

/** The file may be the only backup, so what it holds is imported before it is replaced. */
async function exportTo(db: Database, path: string): Promise<void> {
  const folder = dirname(path);
  if (!existsSync(folder)) throw new Error(`${folder}: no such folder; create it first`);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new Error(`${path} is not a file; give the name of a file`);
  if (stats?.size)
    await importFiles(db, [path], "the file was not changed. Move it away, or choose another name");

  // The draft of an export that was killed may hold text that the user forgot later.
  const isDraft = (file: string): boolean =>
    file.startsWith(path) && /^\.\d+\.draft$/.test(file.slice(path.length));
  for (const name of readdirSync(folder))
    if (isDraft(join(folder, name))) rmSync(join(folder, name), { force: true });
  replaceFile(path, [...writeJsonl(db)].join(""));
  say(`Saved your history in ${plain(tilde(path))}.`);
}

export async function runImport({ args: paths }: Arguments): Promise<void> {
  const missing = paths.find((path) => path !== "-" && !existsSync(path));
  if (missing !== undefined) throw new Error(`${missing}: no such file; nothing was imported`);
  using db = openHistory({ create: true });
  await importFiles(db, [...new Set(paths)], "nothing was imported");
}

/** `ifBad` ends the error for a file that cannot be read. */
async function importFiles(db: Database, paths: string[], ifBad: string): Promise<void> {
  const { corrections, turns, erased, ruleIds } = await mergeRecords(db, recordsIn(paths, ifBad));
  const forgot = erased ? ` Forgot ${plural(erased, "mistake")}.` : "";
  say(`Added ${plural(corrections, "mistake")} and ${plural(turns, "turn")}.${forgot}`);

  const rules = loadRules();
  const unknown = ruleIds.filter((id) => !isRule(id, rules));
  const advice = `Add them to ${plain(tilde(localRulesPath()))}.`;
  if (unknown.length)
    say(`This machine lacks these rules: ${plain(unknown.join(", "))}. ${advice}`);
  wipeTraces(db);
}

async function* recordsIn(paths: string[], ifBad: string): AsyncGenerator<ExportRecord> {
  for (const path of paths) {
    const name = path === "-" ? "stdin" : path;
    try {
      yield* readJsonl(path === "-" ? process.stdin : createReadStream(path), (problem) =>
        warn(`${name} ${problem}`),
      );
    } catch (error) {
      throw new Error(`${name}: ${causeOf(error)}; ${ifBad}`);
    }
  }
}
