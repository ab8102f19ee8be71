import type { Arguments } from "../arguments/parse.ts";
import { countByMonth } from "../queries/reports.ts";
import { report } from "../report.ts";
import { COUNTS } from "../terminal/columns.ts";

export const run = ({ flags }: Arguments): void => report(flags, [{ name: "month" }, ...COUNTS], countByMonth);
