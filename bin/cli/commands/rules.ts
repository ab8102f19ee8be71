import { loadRules, localRulesPath, ownRuleIds, RULE_FORM, type Rules } from "../../../hooks/lib/english/rules.ts";
import { tilde } from "../../../hooks/lib/paths.ts";
import { hitsByRule } from "../../../hooks/lib/store/today.ts";
import { readFilter } from "../arguments/filter.ts";
import type { Arguments } from "../arguments/parse.ts";
import { openHistory } from "../history.ts";
import { describeRule } from "../study/lessons.ts";
import { print, say } from "../terminal/output.ts";
import { paint, plain, toJson } from "../terminal/style.ts";

interface RuleRow {
  rule_id: string;
  category: string | null;
  rule: string;
  hits: number;
  own: boolean;
}

export function run({ flags }: Arguments): void {
  using db = openHistory();
  const hits = hitsByRule(db, readFilter(db, flags));
  const own = ownRuleIds();
  const rules = loadRules();
  const byCategory = Map.groupBy(rules.values(), ({ category }) => category);
  const rows = [...byCategory.values()].flat().map(({ id, category, text }) => ({
    rule_id: id,
    category,
    rule: text,
    hits: hits.get(id) ?? 0,
    own: own.has(id),
  }));
  if (flags.json) print(toJson(rows));
  else printRules(rows, rules);
}

function printRules(rows: RuleRow[], rules: Rules): void {
  for (const [category, inCategory] of Map.groupBy(rows, ({ category }) => category)) {
    print(paint("bold", plain(category ?? "other")));
    for (const { rule_id, hits, own } of inCategory) {
      say(
        `${plain(rule_id)}${own ? " (yours)" : ""}: ${paint("dim", plain(describeRule(rule_id, rules)))}`,
        `${String(hits).padStart(5)}  `,
      );
    }
    print();
  }
  say(`To add a rule or reword one, write a line like this in ${plain(tilde(localRulesPath()))}:`);
  say(RULE_FORM, "  ");
}
