import type { Database } from "../../../hooks/lib/store/database.ts";
import { readFilter } from "../arguments/filter.ts";
import { type Arguments, positiveInteger } from "../arguments/parse.ts";
import { openHistory } from "../history.ts";
import { type Calque, topCalques } from "../queries/reports.ts";
import { printRows } from "../report.ts";
import { examplesFor } from "../study/examples.ts";
import { showFix } from "../terminal/changes.ts";
import { type Column, HITS, RULE } from "../terminal/columns.ts";
import { print, say } from "../terminal/output.ts";
import { onTerminal, paint, plain, plural } from "../terminal/style.ts";

const EXAMPLES: Column = { name: "examples", prose: true, text: (row) => plain((row.examples as string[]).join("; ")) };

export function run({ args: [n = "30"], flags }: Arguments): void {
  const limit = positiveInteger(n, "N");
  using db = openHistory();
  const calques = topCalques(db, readFilter(db, flags), limit);
  const rows = calques.map(({ ids, ...row }) => row);
  if (onTerminal() && !flags.json && calques.length) printWithFixes(db, calques);
  else printRows(db, flags, [RULE, HITS, EXAMPLES], rows);
}

function printWithFixes(db: Database, calques: Calque[]): void {
  for (const [at, { rule_id, hits, ids }] of calques.entries()) {
    if (at) print();
    say(`${paint("bold", plain(rule_id))}: ${plural(hits, "mistake")}`);
    for (const { wrong, correct } of examplesFor(db, ids)) say(showFix(wrong, correct), "- ");
  }
}
