import { topCalques } from "../../../hooks/lib/store/reports.ts";
import { type Arguments, positiveInteger } from "../arguments/parse.ts";
import { report } from "../report.ts";
import { type Column, HITS, RULE } from "../terminal/columns.ts";
import { plain } from "../terminal/style.ts";

const EXAMPLES: Column = { name: "examples", prose: true, text: (row) => plain((row.examples as string[]).join("; ")) };

export function run({ args: [n = "30"], flags }: Arguments): void {
  const limit = positiveInteger(n, "N");
  report(flags, [RULE, HITS, EXAMPLES], (db, filter) => topCalques(db, filter, limit));
}
