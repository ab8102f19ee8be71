import { type Arguments, positiveInteger } from "../arguments/parse.ts";
import { topRules } from "../queries/reports.ts";
import { report } from "../report.ts";
import { HITS, RULE } from "../terminal/columns.ts";

export function run({ args: [n = "15"], flags }: Arguments): void {
  const limit = positiveInteger(n, "N");
  report(flags, [RULE, HITS], (db, filter) => topRules(db, filter, limit));
}
