// The list of rules: english-rules.md, with english-rules.local.md on top.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { causeOf } from "../errors.ts";
import { readIfPresent } from "../files.ts";
import { log } from "../log.ts";
import { absolutePath, PACKAGE_ROOT } from "../paths.ts";
import { parseRules, type Rule } from "./rule-file.ts";

export type Rules = Map<string, Rule>;

export const NOVEL = "novel";
export const SPELLING = "spelling";
export const RULE_FORM = "- rule-id: wrong → right";

const BUNDLED = join(PACKAGE_ROOT, "english-rules.md");

/** The file that the contract imports. Before setup, the bundled one. */
export function rulesPath(): string {
  const linked = absolutePath("~/.claude/english-rules.md");
  return existsSync(linked) ? linked : BUNDLED;
}

export const localRulesPath = (): string => absolutePath("~/.claude/english-rules.local.md");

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

/** The rules that the user added or reworded. */
export function ownRuleIds(): Set<string> {
  const idsIn = (path: string): Set<string> => new Set(rulesIn(path).map(({ id }) => id));
  return idsIn(rulesPath()).difference(idsIn(BUNDLED)).union(idsIn(localRulesPath()));
}

export const isRule = (id: string, rules: Rules): boolean => id === NOVEL || id === SPELLING || rules.has(id);

/** Whether an id names one pattern that a person could study. */
export const isTeachable = (id: string, rules: Rules): boolean =>
  !["", NOVEL, SPELLING, "portuguese-word"].includes(id) && !/catch-all/i.test(rules.get(id)?.text ?? "");
