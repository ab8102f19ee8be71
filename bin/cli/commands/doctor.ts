// A hook that never complains can be dead for months. This says whether it is.
import type { Arguments } from "../arguments/parse.ts";
import { printResults, runChecks } from "../doctor/checks.ts";
import { print } from "../terminal/output.ts";
import { toJson } from "../terminal/style.ts";

export function run({ flags }: Arguments): void {
  const results = runChecks();
  if (flags.json) print(toJson(results));
  else printResults(results);
  if (results.some(({ status }) => status === "fail")) process.exitCode = 1;
}
