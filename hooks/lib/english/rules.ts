// The list of rules, from english-rules.md.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf } from "../errors.ts";
import { log } from "../log.ts";
import { absolutePath, PACKAGE_ROOT } from "../paths.ts";

export interface Rule {
  id: string;
  category: string | null;
  /** The example and the reason, as the file words them. */
  text: string;
}
export type Rules = Map<string, Rule>;

export const NOVEL = "novel";
export const SPELLING = "spelling";

/** `Make_VS_Do`, `makeVsDo` and `make vs. do` are all `make-vs-do`. */
export function normalizeId(id: string): string {
  const spaced = id.replace(/(?<=[a-z])[A-Z]/g, " $&").toLowerCase();
  return (spaced.match(/[a-z\d\u00c0-\u024f]+/g) ?? []).join("-");
}

const RULE_LINE = /^\s*[-*+] +[`*]*(\w[\w-]*)[`*]*(?::[`*]*| [-–—]) +(.*)/;

/** Reads `- id: text` lines, and the shell version's `### id` headings with their bullets. */
export function parseRules(markdown: string): Rules {
  const rules: Rules = new Map();
  let category: string | null = null;
  let headed: Rule | undefined;
  for (const line of markdown.split("\n")) {
    const [, name, text = ""] = RULE_LINE.exec(line) ?? [];
    if (name && (!headed || (name.includes("-") && !line.includes("**")))) {
      const id = normalizeId(name);
      rules.set(id, { id, category, text });
    } else if (line.startsWith("#")) {
      const id = /^### `?([a-z\d][\w-]*)`?\s*$/.exec(line)?.[1];
      headed = id ? { id: normalizeId(id), category, text: "" } : undefined;
      if (headed) rules.set(headed.id, headed);
      else category = line.startsWith("##") ? normalizeId(line) : null;
    } else if (headed && /^\s*[-*+] /.test(line)) {
      headed.text += `${headed.text && "; "}${line.trim().slice(2).replaceAll("**", "")}`;
    }
  }
  return rules;
}

/** The file that the contract imports. Before setup, the bundled one. */
export function rulesPath(): string {
  const linked = absolutePath("~/.claude/english-rules.md");
  return existsSync(linked) ? linked : join(PACKAGE_ROOT, "english-rules.md");
}

export function loadRules(): Rules {
  try {
    const rules = parseRules(readFileSync(rulesPath(), "utf8"));
    if (!rules.size) throw new Error("no rules could be read");
    return rules;
  } catch (error) {
    log("error", `${rulesPath()}: ${causeOf(error)}, so rule ids are kept as given`);
    return new Map();
  }
}

export const isRule = (id: string, rules: Rules): boolean => id === NOVEL || id === SPELLING || rules.has(id);

/** Whether an id names one pattern that a person could study. */
export const isTeachable = (id: string, rules: Rules): boolean =>
  id !== "" && id !== NOVEL && id !== SPELLING && !/catch-all/i.test(rules.get(id)?.text ?? "");
