import type { Arguments } from "../arguments/parse.ts";
import { countByProject } from "../queries/reports.ts";
import { report } from "../report.ts";
import { COUNTS, PROJECT } from "../terminal/columns.ts";

export const run = ({ flags }: Arguments): void => report(flags, [PROJECT, ...COUNTS], countByProject);
