// The reports that are one query each.

import type { Filter } from "#lib/store/filter.ts";
import type { Database } from "#lib/store/sql.ts";
import {
  type Arguments,
  type Flags,
  positiveInteger,
  readFilter,
  UsageError,
} from "../arguments.ts";
import { showFix } from "../diff.ts";
import { NO_DATA_YET, openHistory } from "../history.ts";
import {
  type Calque,
  countByMonth,
  countByProject,
  countBySource,
  hasCorrections,
  recentCorrections,
  searchCorrections,
  topCalques,
  topRules,
} from "../queries/reports.ts";
import {
  COUNTS,
  type Column,
  HITS,
  ID,
  PROJECT,
  printTable,
  type Row,
  RULE,
  SENTENCES,
  TIME,
} from "../table.ts";
import { onTerminal, paint, plain, plural, print, say, toJson } from "../terminal.ts";

function report(
  flags: Flags,
  columns: Column[],
  query: (db: Database, filter: Filter) => Row[],
): void {
  using db = openHistory();
  printRows(db, flags, columns, query(db, readFilter(db, flags)));
}

export function printRows(db: Database, flags: Flags, columns: Column[], rows: Row[]): void {
  if (flags.json) print(toJson(rows));
  else if (!hasCorrections(db)) say(NO_DATA_YET);
  else if (!rows.length && onTerminal()) say("No mistakes match.");
  else printTable(columns, rows);
}

export function runTop({ args: [n = "15"], flags }: Arguments): void {
  const limit = positiveInteger(n, "N");
  report(flags, [RULE, HITS], (db, filter) => topRules(db, filter, limit));
}

export function runSearch({ args, flags }: Arguments): void {
  const limit = positiveInteger(flags.limit ?? "50", "--limit");
  const typed = args.join(" ").trim();
  if (!typed) throw new UsageError("search needs a word to look for");
  report(flags, [TIME, PROJECT, RULE, ...SENTENCES, ID], (db, filter) =>
    searchCorrections(db, filter, typed, limit),
  );
}

export const runByProject = ({ flags }: Arguments): void =>
  report(flags, [PROJECT, ...COUNTS], countByProject);

export const runByMonth = ({ flags }: Arguments): void =>
  report(flags, [{ name: "month" }, ...COUNTS], countByMonth);

export function runRecent({ args: [n = "20"], flags }: Arguments): void {
  const limit = positiveInteger(n, "N");
  report(flags, [TIME, RULE, ...SENTENCES, ID], (db, filter) =>
    recentCorrections(db, filter, limit),
  );
}

export const runCount = ({ flags }: Arguments): void =>
  report(flags, [{ name: "source" }, { name: "rows", bar: true }], countBySource);

const EXAMPLES: Column = {
  name: "examples",
  text: (row) => plain((row.examples as string[]).join("; ")),
};

export function runCalques({ args: [n = "30"], flags }: Arguments): void {
  const limit = positiveInteger(n, "N");
  using db = openHistory();
  const calques = topCalques(db, readFilter(db, flags), limit);
  const rows = calques.map(({ fixes, ...row }) => ({
    ...row,
    examples: fixes.map(({ wrong }) => wrong),
  }));
  if (onTerminal() && !flags.json && calques.length) printWithFixes(calques);
  else printRows(db, flags, [RULE, HITS, EXAMPLES], rows);
}

function printWithFixes(calques: Calque[]): void {
  for (const [at, { rule_id, hits, fixes }] of calques.entries()) {
    if (at) print();
    say(`${paint("bold", plain(rule_id))}: ${plural(hits, "mistake")}`);
    for (const { wrong, correct } of fixes) say(showFix(wrong, correct), "- ");
  }
}
