import { countBySource } from "../../../hooks/lib/store/reports.ts";
import type { Arguments } from "../arguments/parse.ts";
import { report } from "../report.ts";

export function run({ flags }: Arguments): void {
  report(flags, [{ name: "source" }, { name: "rows", bar: true }], countBySource);
}
