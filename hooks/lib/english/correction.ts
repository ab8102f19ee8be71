// One correction: from the fields that a model wrote to what we store, and how its twin is found.
// A bullet and a JSON object are twins when they tell of the same correction. One may quote more
// than the other.
import { log } from "../files.ts";
import { maskSecrets } from "../secrets.ts";
import { comparable, type Fields, isWord, outline, tidy, toTokens } from "../text.ts";
import type { Fix, Judgement, Note, Pair } from "../turn.ts";
import { isRule, NOVEL, type Rules } from "./rules.ts";
import { normalizeId } from "./rules-file.ts";

const MAX_FIELD_CHARS = 10_000;

/** The contract's name for each field, then what models write instead. */
const NAMES = {
  wrong: ["wrong", "original", "incorrect", "mistake", "error", "before", "from"],
  correct: [
    "correct",
    "corrected",
    "correction",
    "right",
    "fix",
    "fixed",
    "suggestion",
    "after",
    "to",
  ],
  rule_id: ["rule-id", "ruleid", "rule"],
  category: ["category", "type"],
  pt_calque: ["pt-calque", "calque"],
  explanation: ["explanation", "why", "reason", "note"],
  // An item with these is from the quiz, and is no correction.
  practice: ["practice", "practise", "quiz"],
  right: ["right", "is-right", "result", "correct", "is-correct", "ok"],
};
type Field = keyof typeof NAMES;

/** One correction as the model wrote it: a JSON object, or a bullet. */
export type Item = Partial<Record<Field, string>> & { raw: string; bullet?: Item };

/** What a template has where the sentence should be. */
const PLACEHOLDER = /^(?:\.{2,}|…|n\/a|(?:<|\[|\{\{?)(?:\.{3}|…|[\w' -]+)(?:>|\]|\}\}?))$/i;

const YES = /^\s*(?:true|yes|1|right|correct)\s*$/i;
const NO = /^\s*(?:false|no|0|wrong|incorrect|missed)\s*$/i;

/** The start of `novel:some-name`, once it is normalized. */
export const PROPOSAL = /^novel-/;

export function toItem(fields: Fields): Item {
  const byName = new Map(Object.entries(fields).map(([name, value]) => [normalizeId(name), value]));
  const item: Item = { raw: toRaw(fields) };
  for (const [field, names] of Object.entries(NAMES)) {
    const values = names.map((name) => byName.get(name));
    const value = values.find((value) => value !== undefined && typeof value !== "object");
    if (value !== undefined) item[field as Field] = String(value);
  }
  return item;
}

function readText(item: Item, field: Field): string | undefined {
  const value = item[field];
  if (value === undefined) return undefined;
  if (value.length <= MAX_FIELD_CHARS) return tidy(value);
  log("error", `skipped a "${field}" of over ${MAX_FIELD_CHARS} characters`);
  return undefined;
}

const readId = (item: Item, field: Field): string =>
  normalizeId(maskSecrets(readText(item, field) ?? ""));

export const isFromJson = ({ raw }: { raw: string | null }): boolean =>
  raw?.startsWith("{") === true;

/** Nothing if the item is a placeholder, changes nothing or is too long. */
export function toNote(item: Item, rules: Rules): Note | undefined {
  const wrong = readText(item, "wrong");
  const correct = readText(item, "correct");
  if (wrong === undefined || correct === undefined) return undefined;
  if (comparable(wrong) === comparable(correct) || isPlaceholder(wrong, correct)) return undefined;

  const givenId = readId(item, "rule_id");
  // An empty rules file is a bad edit, and must not turn everything into `novel`.
  const isKnown = rules.size ? isRule(givenId, rules) : givenId !== "" && !PROPOSAL.test(givenId);
  const rule_id = isKnown ? givenId : NOVEL;
  return {
    wrong,
    correct,
    rule_id,
    category: readId(item, "category") || (rules.get(rule_id)?.category ?? null),
    pt_calque: YES.test(item.pt_calque ?? "") ? 1 : 0,
    explanation: readText(item, "explanation") ?? "",
    raw: tidy(item.raw),
    bullet: item.bullet && { wrong: item.bullet.wrong ?? "", correct: item.bullet.correct ?? "" },
  };
}

export function toJudgement({ practice = "", right = "" }: Item): Judgement {
  const rule = normalizeId(practice);
  if (YES.test(right)) return { rule, result: "right" };
  return NO.test(right) ? { rule, result: "missed" } : { rule };
}

function toRaw(fields: Fields): string {
  return JSON.stringify(fields, (_, value) => {
    // Deep nesting could overflow the stack.
    if (value && typeof value === "object") return value === fields ? value : "[nested]";
    return typeof value === "string" && value.length > MAX_FIELD_CHARS ? "[too long]" : value;
  });
}

function isPlaceholder(wrong: string, correct: string): boolean {
  return (
    (wrong === "wrong" && correct === "correct") ||
    PLACEHOLDER.test(wrong) ||
    PLACEHOLDER.test(correct)
  );
}

function outlinesOf({ wrong, correct }: Pair): Fix {
  const ofWords = (text: string): string =>
    isWord(text) ? outline(toTokens(text).filter(isWord)) : "";
  return { wrong: ofWords(wrong ?? ""), correct: ofWords(correct ?? "") };
}

/** 2 if they are the same, 1 if one holds the other or one ends as the other starts, or else 0. */
function likeness(a: string, b: string): number {
  if (!a || !b) return 0;
  if (a === b) return 2;
  return a.includes(b) || b.includes(a) || runsInto(a, b) || runsInto(b, a) ? 1 : 0;
}

/** Whether the last two or more words of `a` are the first of `b`. */
function runsInto(a: string, b: string): boolean {
  const afterTwo = b.indexOf(" ", b.indexOf(" ", 1) + 1);
  const at = afterTwo < 0 ? -1 : a.lastIndexOf(b.slice(0, afterTwo + 1));
  return at >= 0 && b.startsWith(a.slice(at));
}

function closeness(a: Fix, b: Fix): number {
  const wrong = likeness(a.wrong, b.wrong);
  return a.wrong && b.wrong && !wrong ? 0 : wrong + likeness(a.correct, b.correct);
}

/** Returns a search for the closest twin among the candidates. */
export function twinFinder<Candidate extends Pair>(
  candidates: Candidate[],
): (quote: Pair) => Candidate | undefined {
  let outlines: Fix[] | undefined;
  return (quote) => {
    const same = candidates.find(
      ({ wrong, correct }) => wrong === quote.wrong && correct === quote.correct,
    );
    if (same || !candidates.length) return same;
    outlines ??= candidates.map(outlinesOf);
    const sought = outlinesOf(quote);
    const scores = outlines.map((other) => closeness(sought, other));
    const best = Math.max(0, ...scores);
    return best ? candidates[scores.indexOf(best)] : undefined;
  };
}
