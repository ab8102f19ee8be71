import { loadRules, localRulesPath, RULE_FORM } from "../../../hooks/lib/english/rules.ts";
import { tilde } from "../../../hooks/lib/paths.ts";
import { type Arguments, readIds, UsageError } from "../arguments/parse.ts";
import { readRuleId } from "../arguments/rule-id.ts";
import { openHistory } from "../history.ts";
import { assertStored, idsUnder, retag } from "../queries/retag.ts";
import { say } from "../terminal/output.ts";
import { plain, plural } from "../terminal/style.ts";

export function run({ args: [typed = "", ...args], flags: { from } }: Arguments): void {
  const hasFrom = from !== undefined;
  const hasIds = args.length > 0;
  if (hasFrom === hasIds) throw new UsageError("retag needs either ids or --from, as in: retag make-vs-do 12 15");
  const rules = loadRules();
  const rule = readRuleId(typed, rules, [], ` (to add a rule, write "${RULE_FORM}" in ${tilde(localRulesPath())})`);
  using db = openHistory();
  const ids = hasFrom ? idsUnder(db, from) : readIds(args);
  if (!ids.length) throw new Error(`no mistake is stored or proposed under "${from}"; nothing was changed`);
  assertStored(db, ids);
  retag(db, ids, rule, rules.get(rule)?.category ?? null);
  say(`Moved ${plural(ids.length, "mistake")} to ${plain(rule)}.`);
}
