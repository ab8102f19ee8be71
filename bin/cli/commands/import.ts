import { createReadStream, existsSync } from "node:fs";
import { isRule, loadRules, localRulesPath } from "../../../hooks/lib/english/rules.ts";
import { causeOf } from "../../../hooks/lib/errors.ts";
import { tilde } from "../../../hooks/lib/paths.ts";
import type { Arguments } from "../arguments/parse.ts";
import { readJsonl } from "../formats/jsonl.ts";
import { openHistory } from "../history.ts";
import { wipeTraces } from "../queries/forget.ts";
import { mergeRecords } from "../queries/merge.ts";
import type { ExportRecord } from "../queries/records.ts";
import { say, warn } from "../terminal/output.ts";
import { plain, plural } from "../terminal/style.ts";

export async function run({ args: paths }: Arguments): Promise<void> {
  const missing = paths.find((path) => path !== "-" && !existsSync(path));
  if (missing !== undefined) throw new Error(`${missing}: no such file; nothing was imported`);
  using db = openHistory({ create: true });
  const { corrections, turns, erased, ruleIds } = await mergeRecords(db, recordsIn([...new Set(paths)]));
  const forgot = erased ? ` Forgot ${plural(erased, "mistake")}.` : "";
  say(`Added ${plural(corrections, "mistake")} and ${plural(turns, "turn")}.${forgot}`);

  const rules = loadRules();
  const unknown = ruleIds.filter((id) => !isRule(id, rules));
  if (unknown.length) {
    say(`This machine lacks these rules: ${plain(unknown.join(", "))}. Add them to ${plain(tilde(localRulesPath()))}.`);
  }
  wipeTraces(db);
}

async function* recordsIn(paths: string[]): AsyncGenerator<ExportRecord> {
  for (const path of paths) {
    const name = path === "-" ? "stdin" : path;
    const onCut = (missing: number): void =>
      warn(`${name} is cut short: it lacks ${plural(missing, "record")}. Export it again, and import the new file`);
    try {
      yield* readJsonl(path === "-" ? process.stdin : createReadStream(path), onCut);
    } catch (error) {
      throw new Error(`${name}: ${causeOf(error)}; nothing was imported`);
    }
  }
}
