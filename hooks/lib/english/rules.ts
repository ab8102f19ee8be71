// The list of rules: english-rules.md, with english-rules.local.md on top.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { absolutePath, causeOf, log, PACKAGE_ROOT, readIfPresent } from "../files.ts";
import { parseRules, type Rule } from "./rules-file.ts";

export type Rules = Map<string, Rule>;

export const NOVEL = "novel";
export const SPELLING = "spelling";
export const PORTUGUESE_WORD = "portuguese-word";
export const RULE_FORM = "- rule-id: wrong → right";

const BUNDLED_RULES = join(PACKAGE_ROOT, "english-rules.md");

/** The file that the contract imports. Before setup, the bundled one. */
function rulesPath(): string {
  const linked = absolutePath("~/.claude/english-rules.md");
  return existsSync(linked) ? linked : BUNDLED_RULES;
}

export const localRulesPath = (): string => absolutePath("~/.claude/english-rules.local.md");

/** The local file is optional. */
export const rulesPaths = (): string[] =>
  readIfPresent(localRulesPath()).trim() ? [rulesPath(), localRulesPath()] : [rulesPath()];

/** The rules that the user added or reworded. */
export function ownRuleIds(): Set<string> {
  const idsIn = (path: string): Set<string> => new Set(rulesIn(path).map(({ id }) => id));
  return idsIn(rulesPath()).difference(idsIn(BUNDLED_RULES)).union(idsIn(localRulesPath()));
}

function rulesIn(path: string): Rule[] {
  try {
    return parseRules(readIfPresent(path)).rules;
  } catch (error) {
    log("error", `${path}: ${causeOf(error)}`);
    return [];
  }
}

export function loadRules(): Rules {
  const rules = new Map(rulesIn(rulesPath()).map((rule) => [rule.id, rule]));
  if (!rules.size) {
    log("error", `${rulesPath()}: no rules could be read, so rule ids are kept as given`);
    return rules;
  }
  for (const rule of rulesIn(localRulesPath())) {
    rules.set(rule.id, { ...rule, category: rules.get(rule.id)?.category ?? rule.category });
  }
  return rules;
}

export const isRule = (id: string, rules: Rules): boolean =>
  id === NOVEL || id === SPELLING || rules.has(id);

export const isCatchAll = (id: string, rules: Rules): boolean =>
  /catch-all/i.test(rules.get(id)?.text ?? "");

/** Whether an id names one pattern that a person could study. */
export const isTeachable = (id: string, rules: Rules): boolean =>
  !["", NOVEL, SPELLING, PORTUGUESE_WORD].includes(id) && !isCatchAll(id, rules);
