// All that the drill can ask: the user's own sentences, which are cards, and those of the lessons.
import { loadRules, SPELLING } from "#lib/english/rules.ts";
import { EVERYTHING, type Filter, isFiltered } from "#lib/store/filter.ts";
import { cardKey, lessonKey } from "#lib/store/identity.ts";
import type { Database } from "#lib/store/sql.ts";
import { answersToday, hitsByRule } from "#lib/store/today.ts";
import { comparable, inOrder } from "#lib/text.ts";
import { idsMatching } from "../queries/edits.ts";
import { type CardCorrection, cardCorrections } from "../queries/practice.ts";
import { readLesson, type Sentence } from "./lessons.ts";

export interface Question extends Sentence {
  rule: string;
  /** Each of its fixes has a key, and its answers may be under any. New ones go under the first. */
  keys: string[];
  /** Every time that the user wrote it, newest first. None for a lesson's sentence. */
  corrections: CardCorrection[];
}

export const isOwn = ({ corrections }: Question): boolean => corrections.length > 0;

/** Each sentence once. The cards come first, from the newest. */
export function loadQuestions(db: Database, filter: Filter): Question[] {
  // With no filter, a sentence of any lesson may be due for a review.
  const rules = isFiltered(filter) ? hitsByRule(db, filter).keys() : loadRules().keys();
  const lessons = lessonQuestions(filter.rule ? [filter.rule] : [...rules]);
  const unwritten = new Map(lessons.map((question) => [question.wrong, question]));

  const wanted = new Set(idsMatching(db, filter));
  const corrections = cardCorrections(db, EVERYTHING);
  const cards: Question[] = [];
  for (const [sentence, same] of Map.groupBy(corrections, ({ wrong }) => comparable(wrong))) {
    if (!same.some(({ id }) => wanted.has(id))) continue;
    cards.push(toCard(same, filter.rule, unwritten.get(sentence)));
    unwritten.delete(sentence);
  }
  return [...cards, ...unwritten.values()];
}

/** `twin` is a lesson's question with the same sentence. */
function toCard(corrections: CardCorrection[], onlyRule: string | null, twin?: Question): Question {
  const rules = corrections.map(({ rule_id }) => rule_id ?? "");
  return {
    wrong: corrections[0]?.wrong ?? "",
    corrects: [
      ...new Set([...corrections.map(({ correct }) => correct), ...(twin?.corrects ?? [])]),
    ],
    rule: onlyRule ?? rules.find((id) => id !== SPELLING) ?? SPELLING,
    keys: [...new Set([...corrections.map(cardKey), ...(twin?.keys ?? [])])],
    corrections,
  };
}

/** The order of their keys mixes the right sentences with the wrong ones. */
export function lessonQuestions(rules: string[]): Question[] {
  return rules.flatMap((rule) => {
    const questions = (readLesson(rule)?.sentences ?? []).map((sentence) => {
      return { ...sentence, rule, keys: [lessonKey(sentence.wrong)], corrections: [] };
    });
    return questions.sort((a, b) => inOrder(a.keys[0], b.keys[0]));
  });
}

/** The first of each group, then the second of each, and so on. */
export function inTurn<Some extends Question>(
  questions: Some[],
  groupOf = ({ rule }: Some): string => rule,
): Some[] {
  const groups = [...Map.groupBy(questions, groupOf).values()];
  const numbered = groups.flatMap((group) => [...group.entries()]);
  return numbered.sort(([a], [b]) => a - b).map(([, question]) => question);
}

/** Today's misses that have not come again yet, in their order. A forgotten card never will. */
export function missesToRepeat(db: Database, filter: Filter): Question[] {
  const today = answersToday(db);
  const cameAgain = (keys: string[]): boolean =>
    today.some(({ card, kind }) => kind === "again" && keys.includes(card));
  const misses = today.filter(
    ({ card, result, kind }) => result === "missed" && kind === null && !cameAgain([card]),
  );
  if (!misses.length) return [];
  const questions = loadQuestions(db, filter).filter(({ keys }) => !cameAgain(keys));
  return misses.flatMap(({ card }) => questions.find(({ keys }) => keys.includes(card)) ?? []);
}
