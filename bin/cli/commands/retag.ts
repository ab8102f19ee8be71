// `retag` moves mistakes to another rule.
import { loadRules, localRulesPath, RULE_FORM } from "#lib/english/rules.ts";
import { type Arguments, readIds, readRuleId, UsageError } from "../arguments.ts";
import { openHistory } from "../history.ts";
import { assertStored, idsUnder, retag } from "../queries/edits.ts";
import { plain, plural, say, tilde } from "../terminal.ts";

export function runRetag({ args: [typed = "", ...args], flags: { from } }: Arguments): void {
  const hasFrom = from !== undefined;
  const hasIds = args.length > 0;
  if (hasFrom === hasIds) {
    throw new UsageError("retag needs either ids or --from, as in: retag make-vs-do 12 15");
  }
  const rules = loadRules();
  const advice = ` (to add a rule, write "${RULE_FORM}" in ${tilde(localRulesPath())})`;
  const rule = readRuleId(typed, rules, [], advice);
  using db = openHistory();
  const ids = hasFrom ? idsUnder(db, from) : readIds(args);
  if (!ids.length) {
    throw new Error(`no mistake is stored or proposed under "${from}"; nothing was changed`);
  }
  assertStored(db, ids);
  retag(db, ids, rule, rules.get(rule)?.category ?? null);
  say(`Moved ${plural(ids.length, "mistake")} to ${plain(rule)}.`);
}
