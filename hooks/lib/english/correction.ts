// From the fields that a model wrote to a correction that we can store.
import { log } from "../log.ts";
import { cleanText, comparable } from "../text/clean.ts";
import { type Fields, isFields, parseJson } from "../text/fields.ts";
import { maskSecrets } from "../text/secrets.ts";
import type { Correction } from "../turn.ts";
import { isRule, NOVEL, normalizeId, type Rules } from "./rules.ts";

const MAX_FIELD_CHARS = 10_000;

/** The contract's name for each field, then what models write instead. */
const NAMES = {
  wrong: ["wrong", "original", "incorrect", "mistake", "error", "before", "from"],
  correct: ["correct", "corrected", "correction", "right", "fix", "fixed", "suggestion", "after", "to"],
  rule_id: ["rule-id", "ruleid", "rule"],
  category: ["category", "type"],
  pt_calque: ["pt-calque", "calque"],
  explanation: ["explanation", "why", "reason", "note"],
};
type Field = keyof typeof NAMES;

/** What a template has where the sentence should be. */
const PLACEHOLDER = /^(?:\.{2,}|…|n\/a|(?:<|\[|\{\{?)(?:\.{3}|…|[\w' -]+)(?:>|\]|\}\}?))$/i;

/** The value of a field under any of its names, as text. */
function read(fields: Fields, field: Field): string | undefined {
  const byName = new Map(Object.entries(fields).map(([name, value]) => [normalizeId(name), value]));
  const values = NAMES[field].map((name) => byName.get(name));
  return values.find((value) => value !== undefined && typeof value !== "object")?.toString();
}

function readText(fields: Fields, field: Field): string | undefined {
  const value = read(fields, field);
  if (value === undefined) return undefined;
  if (value.length <= MAX_FIELD_CHARS) return cleanText(value);
  log("error", `skipped a "${field}" of over ${MAX_FIELD_CHARS} characters`);
  return undefined;
}

export const hasCorrection = (fields: Fields): boolean =>
  read(fields, "wrong") !== undefined && read(fields, "correct") !== undefined;

export const isFromJson = ({ raw }: Correction): boolean => raw.startsWith("{");

/** Nothing if the fields are a placeholder, change nothing or are too long. */
export function toCorrection(fields: Fields, rules: Rules, bullet?: string): Correction | undefined {
  const wrong = readText(fields, "wrong");
  const correct = readText(fields, "correct");
  if (wrong === undefined || correct === undefined) return undefined;
  if (comparable(wrong) === comparable(correct) || isPlaceholder(wrong, correct)) return undefined;

  const givenId = normalizeId(readText(fields, "rule_id") ?? "");
  // An empty rules file is a bad edit, and must not turn everything into `novel`.
  const rule_id = givenId && (isRule(givenId, rules) || !rules.size) ? givenId : NOVEL;
  return {
    wrong,
    correct,
    rule_id,
    category: normalizeId(readText(fields, "category") ?? "") || (rules.get(rule_id)?.category ?? null),
    pt_calque: /^\s*(true|yes|1)\s*$/i.test(read(fields, "pt_calque") ?? "") ? 1 : 0,
    explanation: readText(fields, "explanation") ?? "",
    raw: cleanText(bullet ?? toRaw(fields)),
  };
}

function toRaw(fields: Fields): string {
  return JSON.stringify(fields, (_, value) => {
    // Deep nesting could overflow the stack.
    if (value && typeof value === "object") return value === fields ? value : "[nested]";
    if (typeof value !== "string") return value;
    // Masked now, before an escape can hide where a secret starts.
    return value.length > MAX_FIELD_CHARS ? "[too long]" : maskSecrets(value);
  });
}

function isPlaceholder(wrong: string, correct: string): boolean {
  return (wrong === "wrong" && correct === "correct") || PLACEHOLDER.test(wrong) || PLACEHOLDER.test(correct);
}

/** The id that the model gave a `novel` correction, if it gave one. */
export function proposalIn(raw: string | null): string | null {
  const fields = parseJson(raw ?? "");
  const id = normalizeId((isFields(fields) && read(fields, "rule_id")) || "");
  return id && id !== NOVEL ? id : null;
}
