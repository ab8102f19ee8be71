// The list of rules: english-rules.md, with english-rules.local.md on top. Below it is the reader of such a file:
// `- id: text` lines under `## category`, and the shell version's `### id` sections.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { absolutePath, causeOf, log, PACKAGE_ROOT, readIfPresent } from "../files.ts";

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

interface Rule {
  id: string;
  category: string | null;
  /** The rest of its line: an example, and sometimes a few words more. */
  text: string;
}

interface FileLine {
  number: number;
  text: string;
  /** Both parts, if the line has the form `name: value`. */
  name?: string;
  value?: string;
}

interface Section {
  level: number;
  title: string;
  lines: FileLine[];
}

const LIST_MARK = /^\s*(?:[-*+•]|\d+[.)])\s*(?=[^\s*-]|\*\*\w)/;
const NAMED = /^[`*]*([\p{L}\d][\p{L}\d_-]*)[`*]*(?:\s*:[`*]*|\s[-–—=]\s)\s*(.*)/u;
const EXAMPLE = /→|->|=>/;
/** What the shell version lists under a rule's heading. */
const SHELL_FIELD =
  /^(?:name|note|category|pt-calque|examples?|wrong|correct|right|why|explanation)$/;

/** `Make_VS_Do`, `makeVsDo` and `make vs. do` are all `make-vs-do`. */
export function normalizeId(id: string): string {
  const spaced = id.replace(/(?<=[a-z])[A-Z]/g, " $&").toLowerCase();
  return (spaced.match(/[a-z\d\u00c0-\u024f]+/g) ?? []).join("-");
}

/** `unread` has the numbers of the lines that look like rules but are not. */
type Parsed = { rules: Rule[]; unread: number[] };

export function parseRules(markdown: string): Parsed {
  let chapter = "";
  const parts = toSections(markdown).map((section) => {
    if (section.level <= 2) chapter = section.level === 2 ? normalizeId(section.title) : "";
    // "Rules" and "Categories" are the shell version's two chapters, and no categories.
    const category = ["", "rules", "categories"].includes(chapter) ? null : chapter;
    if (isShellRule(section)) return readShellRule(section, category);
    const subheading = (section.level > 2 && normalizeId(section.title)) || null;
    return readList(section.lines, category ?? subheading, chapter === "categories");
  });
  return {
    rules: parts.flatMap(({ rules }) => rules),
    unread: parts.flatMap(({ unread }) => unread),
  };
}

/** Our layout, with a rule on each line. A list that `isMixed` has other things too. */
function readList(lines: FileLine[], category: string | null, isMixed: boolean): Parsed {
  const isOne = isMixed ? isSurelyRule : isRuleLine;
  const isSuspect = ({ text, name = "" }: FileLine): boolean =>
    EXAMPLE.test(text) || (!isMixed && (LIST_MARK.test(text) || name.includes("-")));
  return {
    rules: lines
      .filter(isOne)
      .map(({ name = "", value = "" }) => ({ id: name, category, text: value })),
    unread: lines.filter((line) => !isOne(line) && isSuspect(line)).map(({ number }) => number),
  };
}

function toSections(markdown: string): Section[] {
  const sections: Section[] = [{ level: 1, title: "", lines: [] }];
  const lines = markdown.trimEnd().split(/\r\n?|\n/);
  for (const [at, text] of lines.entries()) {
    const [, hashes, title = ""] = /^(#+)\s*(.*)/.exec(text.trim()) ?? [];
    const [, name, value] = NAMED.exec(text.replace(LIST_MARK, "").trim()) ?? [];
    if (hashes) sections.push({ level: hashes.length, title, lines: [] });
    else
      sections.at(-1)?.lines.push({ number: at + 1, text, name: name && normalizeId(name), value });
  }
  return sections;
}

const isField = ({ name = "" }: FileLine): boolean => SHELL_FIELD.test(name);

/** Outside a list, only an id with a hyphen and an example can tell a rule from a sentence. */
const isRuleLine = (line: FileLine): boolean =>
  line.name !== undefined &&
  (LIST_MARK.test(line.text) || (line.name.includes("-") && EXAMPLE.test(line.text)));

/** In a list with other things too, a line is a rule only if it has an example, or a plain id with a hyphen. */
function isSurelyRule(line: FileLine): boolean {
  const hasPlainId = Boolean(line.name?.includes("-")) && !line.text.includes("**");
  return isRuleLine(line) && !isField(line) && (EXAMPLE.test(line.text) || hasPlainId);
}

/** A `###` heading is either one rule of the shell version, or a subheading with rules under it. */
function isShellRule({ level, title, lines }: Section): boolean {
  if (level !== 3 || !/^`?[a-z\d][\w-]*`?$/.test(title)) return false;
  if (lines.some(isField)) return true;
  return title.includes("-") ? !lines.some(isSurelyRule) : !lines.some(isRuleLine);
}

/** The shell version's layout: a heading for the rule, and bullets. The user may have added our lines under it. */
function readShellRule({ title, lines: all }: Section, category: string | null): Parsed {
  const lines = all.filter((line) => !isSurelyRule(line));
  const field = (...names: string[]): string | undefined =>
    lines.find(({ name = "" }) => names.includes(name))?.value;
  const [wrong, correct] = [field("wrong"), field("correct", "right")];
  const prose = lines
    .filter(
      ({ text, name = "" }) =>
        LIST_MARK.test(text) && !/^(?:category|pt-calque|wrong|correct|right)$/.test(name),
    )
    .map((line) => (isField(line) ? (line.value ?? "") : line.text.replace(LIST_MARK, "")));
  const example = wrong && correct ? `${wrong} → ${correct}` : "";
  const sentences = [...prose, example].flatMap((text) => text.replaceAll("**", "").trim() || []);
  const text = sentences.map((sentence) => sentence.replace(/(?<![.!?])$/, ".")).join(" ");
  const rule = {
    id: normalizeId(title),
    category: normalizeId(field("category") ?? "") || category,
    text,
  };
  return { rules: [rule, ...readList(all, category, true).rules], unread: [] };
}
