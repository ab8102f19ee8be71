import { normalizeId } from "../../../hooks/lib/english/rule-file.ts";
import { isRule, NOVEL, type Rules } from "../../../hooks/lib/english/rules.ts";
import { UsageError } from "./parse.ts";
import { didYouMean } from "./suggest.ts";

/** The id that the user means: one of the rules, or one of the `stored` ids. */
export function readRuleId(typed: string, rules: Rules, stored: string[] = [], advice = ""): string {
  const id = [typed, normalizeId(typed)].find((id) => stored.includes(id) || isRule(id, rules));
  if (id !== undefined) return id;
  const hint = didYouMean(normalizeId(typed), [...rules.keys(), NOVEL, ...stored]);
  throw new UsageError(`unknown rule "${typed}"${hint || "; eng-stats rules lists them"}${advice}`);
}
