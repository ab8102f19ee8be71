// One correction, from the fields that a model wrote, however it named or typed them.
import { log } from "./home.ts";
import { normalizeId, resolveRuleId, taxonomy } from "./rules.ts";
import { cleanText, comparable, type Fields, maskSecrets } from "./text.ts";

export interface Correction {
  wrong: string;
  correct: string;
  /** An id of the taxonomy, or `novel`. */
  rule_id: string;
  category: string | null;
  pt_calque: 0 | 1;
  explanation: string;
  /** The JSON object or the bullet, as received. */
  raw: string;
}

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

/** Masks each string before an escape can hide where a secret starts. Nesting is cut: it could overflow the stack. */
function toJson(fields: Fields): string {
  const kept = { ...fields };
  for (const name in kept) {
    const value = kept[name];
    if (typeof value === "string") kept[name] = value.length > MAX_FIELD_CHARS ? "[too long]" : maskSecrets(value);
    else if (value && typeof value === "object") kept[name] = "[nested]";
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
