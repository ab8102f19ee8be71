// Which questions a drill asks, and in what order.
import { SPELLING } from "../../../hooks/lib/english/rules.ts";
import { type Card, isDue, isNew } from "../../../hooks/lib/learning/cards.ts";
import { lastAnswers } from "../../../hooks/lib/store/answers.ts";
import type { CardNote } from "../../../hooks/lib/store/cards.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import { cardKey, digest } from "../../../hooks/lib/store/identity.ts";
import { DAY_MS, parseStored } from "../../../hooks/lib/text/time.ts";
import { readLesson } from "../lessons.ts";

export interface Question {
  /** Its answers are stored under this key. */
  key: string;
  wrong: string;
  corrects: string[];
  rule: string | null;
  /** Absent for a sentence from a lesson. */
  card?: Card;
}

/** Days until a lesson's sentence is asked again. */
const REST_DAYS = { missed: 1, hinted: 1, right: 14, skipped: 14 };

/** The user's own cards, then new sentences under the same rules. With `rule`, its lesson fills the rest of the drill. */
export function planDrill(db: Database, cards: Card[], size: number, rule: string | null): Question[] {
  const ranked = byRuleCount(cards.map((card) => toQuestion(card, rule)));
  const own = mixRules(inPriority(ranked), size);
  const asked = own.slice(0, size - Math.round(size / 3));
  const room = size - asked.length;
  // With nothing due, the rules that are broken most give a short drill.
  const rules = rule ? [rule] : (asked.length ? asked : ranked).flatMap((question) => question.rule ?? []);
  const aThird = asked.length ? Math.ceil(asked.length / 2) : Math.ceil(size / 3);
  const sentences = freshSentences(db, [...new Set(rules)]).slice(0, rule ? room : Math.min(room, aThird));
  return [...own.slice(0, size - sentences.length), ...sentences];
}

function toQuestion(card: Card, rule: string | null): Question {
  const [note] = card.notes as [CardNote];
  const mainRule = card.notes.find(({ rule_id }) => rule_id !== SPELLING)?.rule_id ?? note.rule_id;
  return { key: cardKey(note), wrong: card.wrong, corrects: [card.correct], rule: rule ?? mainRule, card };
}

const byRule = (questions: Question[]): Question[][] => [...Map.groupBy(questions, ({ rule }) => rule).values()];

/** The most broken rule first, and typos last. In a rule, the most repeated mistake first. */
function byRuleCount(questions: Question[]): Question[] {
  const repeats = ({ card }: Question): number => card?.notes.length ?? 0;
  const weight = (group: Question[]): number =>
    group[0]?.rule === SPELLING ? 0 : group.reduce((sum, question) => sum + repeats(question), 0);
  const groups = byRule(questions);
  return groups.sort((a, b) => weight(b) - weight(a)).flatMap((group) => group.sort((a, b) => repeats(b) - repeats(a)));
}

/** Due cards, longest overdue first, and then new ones. */
function inPriority(questions: Question[]): Question[] {
  const due = questions.filter(({ card }) => card && isDue(card));
  const unseen = questions.filter(({ card }) => card && isNew(card));
  return [...inRounds(due.sort((a, b) => (a.card?.due ?? 0) - (b.card?.due ?? 0))), ...inRounds(unseen)];
}

/** The first question of each rule, then the second of each, and so on. */
function inRounds(questions: Question[]): Question[] {
  const placed = byRule(questions).flatMap((group) => group.map((question, round) => ({ question, round })));
  return placed.sort((a, b) => a.round - b.round).map(({ question }) => question);
}

/** Keeps the order, but never takes one rule twice in a row while another is left. */
function mixRules(queue: Question[], size: number): Question[] {
  const mixed: Question[] = [];
  while (queue.length && mixed.length < size) {
    const other = queue.findIndex(({ rule }) => rule !== mixed.at(-1)?.rule);
    mixed.push(...queue.splice(Math.max(0, other), 1));
  }
  return mixed;
}

function freshSentences(db: Database, rules: string[]): Question[] {
  const last = lastAnswers(db);
  const sentences = rules.flatMap((rule) =>
    (readLesson(rule)?.practice ?? []).map(({ wrong, answers }) => ({
      key: digest("lesson", wrong),
      wrong,
      corrects: answers,
      rule,
    })),
  );
  const restsUntil = ({ key }: Question): number => {
    const answer = last.get(key);
    return answer ? parseStored(answer.ts).getTime() + (REST_DAYS[answer.result] ?? 0) * DAY_MS : 0;
  };
  const rested = sentences.filter((sentence) => restsUntil(sentence) <= Date.now());
  return inRounds(rested.sort((a, b) => restsUntil(a) - restsUntil(b)));
}
