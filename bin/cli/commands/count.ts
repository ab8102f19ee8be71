import type { Arguments } from "../arguments/parse.ts";
import { countBySource } from "../queries/reports.ts";
import { report } from "../report.ts";

export function run({ flags }: Arguments): void {
  report(flags, [{ name: "source" }, { name: "rows", bar: true }], countBySource);
}
