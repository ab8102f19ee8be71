import { type Arguments, positiveInteger } from "../arguments/parse.ts";
import { recentCorrections } from "../queries/reports.ts";
import { report } from "../report.ts";
import { ID, RULE, SENTENCES, TIME } from "../terminal/columns.ts";

export function run({ args: [n = "20"], flags }: Arguments): void {
  const limit = positiveInteger(n, "N");
  report(flags, [TIME, RULE, ...SENTENCES, ID], (db, filter) => recentCorrections(db, filter, limit));
}
