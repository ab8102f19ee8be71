import { type Arguments, positiveInteger, UsageError } from "../arguments/parse.ts";
import { searchCorrections } from "../queries/reports.ts";
import { report } from "../report.ts";
import { ID, PROJECT, RULE, SENTENCES, TIME } from "../terminal/columns.ts";

export function run({ args, flags }: Arguments): void {
  const limit = positiveInteger(flags.limit ?? "50", "--limit");
  const typed = args.join(" ").trim();
  if (!typed) throw new UsageError("search needs a word to look for");
  report(flags, [TIME, PROJECT, RULE, ...SENTENCES, ID], (db, filter) => searchCorrections(db, filter, typed, limit));
}
