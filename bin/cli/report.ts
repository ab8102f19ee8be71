// What every report does: run a query under the filters, and print its rows.
import type { Database } from "../../hooks/lib/store/database.ts";
import type { Filter } from "../../hooks/lib/store/filter.ts";
import { readFilter } from "./arguments/filter.ts";
import type { Flags } from "./arguments/parse.ts";
import { NO_DATA_YET, openHistory } from "./history.ts";
import { hasCorrections } from "./queries/reports.ts";
import type { Column, Row } from "./terminal/columns.ts";
import { print, say } from "./terminal/output.ts";
import { onTerminal, toJson } from "./terminal/style.ts";
import { printTable } from "./terminal/table.ts";

export function report(flags: Flags, columns: Column[], query: (db: Database, filter: Filter) => Row[]): void {
  using db = openHistory();
  printRows(db, flags, columns, query(db, readFilter(db, flags)));
}

export function printRows(db: Database, flags: Flags, columns: Column[], rows: Row[]): void {
  if (flags.json) print(toJson(rows));
  else if (!hasCorrections(db)) say(NO_DATA_YET);
  else if (!rows.length && onTerminal()) say("No mistakes match.");
  else printTable(columns, rows);
}
