// Today's practice: which questions a drill asks, how many are left, and the streak of days.
import { SPELLING } from "../../../hooks/lib/english/rules.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import { EVERYTHING } from "../../../hooks/lib/store/filter.ts";
import { cardKey, lessonKey } from "../../../hooks/lib/store/identity.ts";
import { answeredToday, DAILY_QUESTIONS, STUDY_DAYS } from "../../../hooks/lib/store/today.ts";
import { daysAgo, midnight, parseStored, preciseNow } from "../../../hooks/lib/time.ts";
import type { Answer } from "../../../hooks/lib/turn.ts";
import { type CardNote, firstTries, lastPracticeBefore, wroteBetween } from "../queries/practice.ts";
import { plural } from "../terminal.ts";
import { type Card, isDue, loadCards } from "./cards.ts";
import { readLesson, type Sentence } from "./lessons.ts";

export interface Question extends Sentence {
  /** Its answers are stored under this key. */
  key: string;
  rule: string;
  /** Absent for a sentence from a lesson. */
  card?: Card;
}

type OwnQuestion = Question & { card: Card };
/** A queue of questions for each rule. No queue is empty. */
type Pool = Map<string, Question[]>;
type Counts = Map<string, number>;

const FRESH_DAYS = 7;
/** Days until a lesson's sentence may be asked again. */
const REST_DAYS = { missed: 1, hinted: 1, right: 14, skipped: 14 };
/** So many corrections nearly always fill a day. */
const ENOUGH_NOTES = 200;

export function planDrill(db: Database, cards: Card[], size: number, onlyRule: string | null = null): Question[] {
  const answers = firstTries(db);
  const last = new Map(answers.map((answer) => [answer.card, answer]));
  const mistakes = onlyRule ? new Map([[onlyRule, 1]]) : recentMistakes(cards);
  const own = cards.map((card) => ownQuestion(card, onlyRule));
  const sentences = [...mistakes.keys()].flatMap(lessonQuestions);
  const { fresh, older, reviews } = sortCards(own, last);
  const lessons = sortSentences(sentences, last);

  const ruleOf = new Map([...own, ...sentences].map(({ key, rule }) => [key, rule]));
  const since = daysAgo(STUDY_DAYS);
  const asked = countEach(answers.filter(({ ts }) => ts >= since).flatMap(({ card }) => ruleOf.get(card) ?? []));
  // The kinds take turns, so ten questions are four fresh mistakes, three reviews and three lesson sentences.
  const kinds = [[fresh], [reviews], lessons];
  const plan: Question[] = [];
  while (plan.length < size) {
    const kind = kinds[(plan.length % DAILY_QUESTIONS) % kinds.length] ?? [];
    const pool = [...kind, reviews, older, fresh, ...lessons].find(({ size }) => size);
    if (!pool) break;
    const next = takeNext(pool, asked, mistakes);
    asked.set(next.rule, (asked.get(next.rule) ?? 0) + 1);
    plan.push(next);
  }
  return plan;
}

/** From the rule that has had the fewest questions for its mistakes. In a tie, the one with more mistakes. */
function takeNext(pool: Pool, asked: Counts, mistakes: Counts): Question {
  const needs = [...pool].map(([rule, queue]) => {
    const [questions, hits] = [asked.get(rule) ?? 0, mistakes.get(rule) ?? 0];
    return { rule, queue, hits, share: hits ? questions / hits : Infinity };
  });
  const { rule, queue } = needs.reduce((a, b) =>
    b.share < a.share || (b.share === a.share && b.hits > a.hits) ? b : a,
  );
  if (queue.length === 1) pool.delete(rule);
  return queue.shift() as Question;
}

const countEach = (rules: string[]): Counts =>
  new Map([...Map.groupBy(rules, (rule) => rule)].map(([rule, same]) => [rule, same.length]));

/** After a long break, all mistakes count. Typos never do, so they come last. */
function recentMistakes(cards: Card[]): Counts {
  const since = daysAgo(STUDY_DAYS);
  const notes = cards.flatMap(({ notes }) => notes).filter(({ rule_id }) => rule_id !== SPELLING);
  const recent = notes.filter(({ ts }) => ts >= since);
  return countEach((recent.length ? recent : notes).map(({ rule_id }) => rule_id ?? ""));
}

function ownQuestion(card: Card, onlyRule: string | null): OwnQuestion {
  const [newest] = card.notes as [CardNote];
  const rule = onlyRule ?? (card.notes.find(({ rule_id }) => rule_id !== SPELLING) ?? newest).rule_id ?? "";
  return { key: cardKey(newest), wrong: card.wrong, corrects: [card.correct], rule, card };
}

/** In the order of their keys, which mixes the right sentences with the wrong ones. */
const lessonQuestions = (rule: string): Question[] =>
  (readLesson(rule)?.sentences ?? [])
    .map((sentence) => ({ ...sentence, key: lessonKey(sentence.wrong), rule }))
    .sort((a, b) => inOrder(a.key, b.key));

const inOrder = (a = "", b = ""): number => Number(a > b) - Number(a < b);

const byRule = (questions: Question[]): Pool => Map.groupBy(questions, ({ rule }) => rule);

/** The cards that may be asked. They come newest first, and one that was skipped goes to the back. */
function sortCards(own: OwnQuestion[], last: Map<string, Answer>): Record<"fresh" | "older" | "reviews", Pool> {
  const urgency = ({ key, card }: OwnQuestion): number => {
    const result = last.get(key)?.result;
    if (result === "skipped") return -1;
    return result === "missed" || card.relapsed ? 1 : 0;
  };
  const unasked = own.filter(({ card }) => !card.due);
  unasked.sort((a, b) => urgency(b) - urgency(a) || b.card.notes.length - a.card.notes.length);
  const due = own.filter(({ card }) => isDue(card));
  due.sort((a, b) => urgency(b) - urgency(a) || inOrder(a.card.due, b.card.due));
  const since = daysAgo(FRESH_DAYS);
  const isFresh = ({ card }: OwnQuestion): boolean => card.notes.some(({ ts }) => ts >= since);
  return {
    fresh: byRule(unasked.filter(isFresh)),
    older: byRule(unasked.filter((question) => !isFresh(question))),
    reviews: Map.groupBy(due, () => "any rule"),
  };
}

/** The unseen sentences, and then those that have rested. */
function sortSentences(sentences: Question[], last: Map<string, Answer>): Pool[] {
  const restsUntil = ({ key }: Question): string => {
    const answer = last.get(key);
    return answer ? midnight(parseStored(answer.ts), REST_DAYS[answer.result]) : "";
  };
  const unseen = sentences.filter(({ key }) => !last.has(key));
  const rested = sentences.filter((sentence) => last.has(sentence.key) && restsUntil(sentence) <= preciseNow());
  return [byRule(unseen), byRule(rested.sort((a, b) => inOrder(restsUntil(a), restsUntil(b))))];
}

/** What is left of today's ten, or fewer if there is not that much to ask. */
export function questionsLeft(db: Database): number {
  const left = Math.max(0, DAILY_QUESTIONS - answeredToday(db));
  const countWith = (newest?: number): number => planDrill(db, loadCards(db, EVERYTHING, newest), left).length;
  // The status line runs at every turn, so it tries the newest corrections before the whole history.
  return countWith(ENOUGH_NOTES) === left ? left : countWith();
}

export function describeToday(db: Database, left: number): string {
  if (left) return `${plural(left, "question")} left today.`;
  return answeredToday(db) ? "Today's practice is done." : "Nothing to practise today.";
}

/** Days of practice in a row. Only a past day with writing and no practice ends it. */
export function practiceStreak(db: Database): number {
  let streak = 0;
  let until = midnight(new Date());
  for (let ts = lastPracticeBefore(db, midnight(new Date(), 1)); ts; ts = lastPracticeBefore(db, until)) {
    if (wroteBetween(db, midnight(parseStored(ts), 1), until)) break;
    streak++;
    until = midnight(parseStored(ts));
  }
  return streak;
}
