// The list of rules, from english-rules.md.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf } from "../errors.ts";
import { log } from "../log.ts";
import { absolutePath, PACKAGE_ROOT } from "../paths.ts";
import { parseRules, type Rule } from "./rule-file.ts";

export type Rules = Map<string, Rule>;

export const NOVEL = "novel";
export const SPELLING = "spelling";

/** The file that the contract imports. Before setup, the bundled one. */
export function rulesPath(): string {
  const linked = absolutePath("~/.claude/english-rules.md");
  return existsSync(linked) ? linked : join(PACKAGE_ROOT, "english-rules.md");
}

export function loadRules(): Rules {
  try {
    const { rules } = parseRules(readFileSync(rulesPath(), "utf8"));
    if (!rules.length) throw new Error("no rules could be read");
    return new Map(rules.map((rule) => [rule.id, rule]));
  } catch (error) {
    log("error", `${rulesPath()}: ${causeOf(error)}, so rule ids are kept as given`);
    return new Map();
  }
}

export const isRule = (id: string, rules: Rules): boolean => id === NOVEL || id === SPELLING || rules.has(id);

/** Whether an id names one pattern that a person could study. */
export const isTeachable = (id: string, rules: Rules): boolean =>
  id !== "" && id !== NOVEL && id !== SPELLING && !/catch-all/i.test(rules.get(id)?.text ?? "");
