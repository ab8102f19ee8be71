import { loadRules } from "../../../hooks/lib/english/rules.ts";
import { correctionsOfRule, storedRuleIds } from "../../../hooks/lib/store/reports.ts";
import { readFilter } from "../arguments/filter.ts";
import type { Arguments } from "../arguments/parse.ts";
import { readRuleId } from "../arguments/rule-id.ts";
import { openHistory } from "../history.ts";
import { printRows } from "../report.ts";
import { EXPLANATION, HITS, ID, PROJECT, type Row, SENTENCES, TIME } from "../terminal/columns.ts";
import { print, say } from "../terminal/output.ts";
import { onTerminal, paint, plain } from "../terminal/style.ts";
import { printTable } from "../terminal/table.ts";

export function run({ args: [typed = ""], flags }: Arguments): void {
  using db = openHistory();
  const filter = readFilter(db, flags);
  const rules = loadRules();
  const id = readRuleId(typed, rules, storedRuleIds(db));
  const text = rules.get(id)?.text;
  if (text && onTerminal() && !flags.json) say(`${paint("bold", plain(id))}: ${plain(text)}\n`);
  const rows = correctionsOfRule(db, { ...filter, rule: id });
  printRows(db, flags, [TIME, PROJECT, ...SENTENCES, EXPLANATION, ID], rows);
  if (!flags.json) printProposals(rows.filter(({ proposed }) => proposed));
}

function printProposals(rows: Row[]): void {
  if (!rows.length) return;
  const groups = [...Map.groupBy(rows, ({ proposed }) => proposed)];
  const counts = groups.map(([proposed, { length }]) => ({ proposed, hits: length })).sort((a, b) => b.hits - a.hits);
  print();
  printTable([{ name: "proposed" }, HITS], counts.slice(0, 10));
}
