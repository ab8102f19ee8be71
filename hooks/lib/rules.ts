// The taxonomy, and how the fields that a model wrote become a correction under one of its rules.
import { findTaxonomy, log } from "./home.ts";
import { cleanText, comparable, type Fields, maskSecrets } from "./text.ts";
import type { Correction } from "./turn.ts";

export interface Rule {
  id: string;
  category: string | null;
  /** The example and the reason, as the taxonomy words them. */
  text: string;
}
export type Taxonomy = Map<string, Rule>;

export const NOVEL = "novel";
export const SPELLING = "spelling";

const PLAIN_ID = /^[a-z]+(?:-[a-z]+)*$/;

/** `Make_VS_Do`, `makeVsDo` and `make vs. do` are all `make-vs-do`. */
export function normalizeId(id: string): string {
  if (PLAIN_ID.test(id)) return id;
  const spaced = id.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return (spaced.match(/[a-z\d\u00c0-\u024f]+/g) ?? []).join("-");
}

const RULE_LINE = /^\s*[-*+] +[`*]*(\w[\w-]*)[`*]*(?::[`*]*| [-–—]) +(.*)/;

/** Reads `- id: text` lines, and the shell version's `### id` headings with their bullets. */
export function parseTaxonomy(markdown: string): Taxonomy {
  const rules: Taxonomy = new Map();
  let category: string | null = null;
  let headed: Rule | undefined;
  for (const line of markdown.split("\n")) {
    const bullet = RULE_LINE.exec(line);
    const name = bullet?.[1];
    if (name && (!headed || (name.includes("-") && !line.includes("**")))) {
      const id = normalizeId(name);
      rules.set(id, { id, category, text: bullet[2] ?? "" });
    } else if (line.startsWith("#")) {
      const id = line.startsWith("### ") && /^### `?([a-z\d][\w-]*)`?\s*$/.exec(line)?.[1];
      headed = id ? { id: normalizeId(id), category, text: "" } : undefined;
      if (headed) rules.set(headed.id, headed);
      else category = line.startsWith("##") ? normalizeId(line.slice(2).trim()) : null;
    } else if (headed && /^\s*[-*+] /.test(line)) {
      headed.text += `${headed.text && "; "}${line.trim().slice(2).replaceAll("**", "")}`;
    }
  }
  return rules;
}

export const taxonomyPath: string = await findTaxonomy();

const source = await Bun.file(taxonomyPath)
  .text()
  .catch(() => "");
let parsed: Taxonomy | undefined;

export function taxonomy(): Taxonomy {
  if (parsed) return parsed;
  parsed = parseTaxonomy(source);
  if (!parsed.size) log("error", `${taxonomyPath}: no rules could be read, so rule ids are kept as given`);
  return parsed;
}

/** Without `###` headings every such line is a rule, so the hook can usually skip the parse. */
const isListed = (id: string): boolean =>
  PLAIN_ID.test(id) && source.includes(`\n- ${id}: `) && !source.includes("### ");

export const isRule = (id: string): boolean => id === NOVEL || id === SPELLING || isListed(id) || taxonomy().has(id);

/** An empty taxonomy is a bad edit, and must not turn everything into `novel`. */
export const resolveRuleId = (id: string): string => (id && (isRule(id) || !taxonomy().size) ? id : NOVEL);

/** Whether an id names one pattern that a person could study. */
export const isTeachable = (id: string): boolean =>
  id !== "" && id !== NOVEL && id !== SPELLING && !/catch-all/i.test(taxonomy().get(id)?.text ?? "");

const MAX_FIELD_CHARS = 10_000;

/** The contract's name for each field, then what models write instead. */
const NAMES = {
  wrong: ["wrong", "original", "incorrect", "mistake", "error", "before", "from"],
  correct: ["correct", "corrected", "correction", "right", "fix", "fixed", "suggestion", "after", "to"],
  rule: ["rule_id", "ruleid", "rule"],
  category: ["category", "type"],
  calque: ["pt_calque", "calque"],
  explanation: ["explanation", "why", "reason", "note"],
};

/** What a template has where the sentence should be. */
const PLACEHOLDER = /^(?:\.{2,}|…|n\/a|(?:<|\[|\{\{?)(?:\.{3}|…|[\w' -]+)(?:>|\]|\}\}?))$/i;

/** The value of a field under any of its names, as text. */
function read(fields: Fields, names: string[]): string | undefined {
  for (const name of names) {
    const value = fields[name];
    if (value !== undefined && typeof value !== "object") return String(value);
  }
  return undefined;
}

/** `ruleId`, `Rule ID` and `rule-id` are all `rule_id`. */
function withPlainNames(fields: Fields): Fields {
  if (fields.wrong && fields.correct && fields.rule_id && "pt_calque" in fields) return fields;
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [normalizeId(name).replace("-", "_"), value]),
  );
}

export function hasCorrection(received: Fields): boolean {
  const fields = withPlainNames(received);
  return read(fields, NAMES.wrong) !== undefined && read(fields, NAMES.correct) !== undefined;
}

/** A storable correction, or nothing if the fields are a placeholder, change nothing or are too long. */
export function toCorrection(received: Fields, bullet?: string): Correction | undefined {
  const fields = withPlainNames(received);
  const text = (names: string[]): string | undefined => {
    const value = read(fields, names) ?? "";
    if (value.length <= MAX_FIELD_CHARS) return cleanText(value);
    log("error", `skipped a "${names[0]}" of over ${MAX_FIELD_CHARS} characters`);
    return undefined;
  };
  const wrong = text(NAMES.wrong);
  const correct = text(NAMES.correct);
  if (wrong === undefined || correct === undefined) return undefined;
  if (comparable(wrong) === comparable(correct) || isPlaceholder(wrong, correct)) return undefined;

  const rule_id = resolveRuleId(normalizeId(text(NAMES.rule) ?? ""));
  const calque = read(fields, NAMES.calque)?.trim().toLowerCase();
  return {
    wrong,
    correct,
    rule_id,
    category: normalizeId(text(NAMES.category) ?? "") || (taxonomy().get(rule_id)?.category ?? null),
    pt_calque: calque === "true" || calque === "yes" || calque === "1" ? 1 : 0,
    explanation: text(NAMES.explanation) ?? "",
    raw: cleanText(bullet ?? toJson(received)),
  };
}

/** Masks a string before an escape can hide where a secret starts. Nesting is cut: it could overflow the stack. */
function toJson(fields: Fields): string {
  const kept = { ...fields };
  for (const name in kept) {
    const value = kept[name];
    if (value && typeof value === "object") kept[name] = "[nested]";
    else if (typeof value !== "string") continue;
    else if (value.length > MAX_FIELD_CHARS) kept[name] = "[too long]";
    else if (JSON.stringify(value).includes("\\")) kept[name] = maskSecrets(value);
  }
  return JSON.stringify(kept);
}

function isPlaceholder(wrong: string, correct: string): boolean {
  return (wrong === "wrong" && correct === "correct") || PLACEHOLDER.test(wrong) || PLACEHOLDER.test(correct);
}

/** The rule id that the model wrote, which `raw` keeps when it was stored as `novel`. */
export function proposedRuleId(raw: string | null): string {
  try {
    return normalizeId(read(withPlainNames(JSON.parse(raw ?? "")), NAMES.rule) ?? "");
  } catch {
    return "";
  }
}
