// Which questions a drill asks.
import { loadRules, SPELLING } from "#lib/english/rules.ts";
import { type Filter, isFiltered } from "#lib/store/filter.ts";
import { cardKey, lessonKey } from "#lib/store/identity.ts";
import type { Database } from "#lib/store/sql.ts";
import { STUDY_DAYS } from "#lib/store/today.ts";
import { inOrder } from "#lib/text.ts";
import { daysAgo } from "#lib/time.ts";
import type { Answer } from "#lib/turn.ts";
import { firstTries, quizMisses } from "../queries/practice.ts";
import { type Card, loadCards } from "./cards.ts";
import { readLesson, type Sentence } from "./lessons.ts";
import { type Standing, standingOf } from "./schedule.ts";

/** Its answers are stored under `key`. */
export type Question = Sentence & { key: string; rule: string } & (
    | { kind: "lesson" }
    | { kind: "own"; card: Card }
  );
type Counts = Map<string, number>;

/** The rules that Brazilians break most. They fill a drill when nothing else is left. */
const COMMON_RULES =
  `verb-pattern question-formation missing-article dependent-preposition uncountable-noun
  missing-subject phrasal-verb wrong-article base-form-after-auxiliary verb-tense missing-object false-friend
  preposition-on-vs-in third-person-singular-s noun-number`.split(/\s+/);
const FRESH_DAYS = 7;

/** Where a question waits. A `new` one is told apart by where it comes from. */
type Pool = Exclude<Standing, "new"> | "fresh" | "older" | "lesson" | "common" | "quiz";
const REVIEWS: Pool[] = ["missed", "once more"];
const FILLER: Pool[] = ["lesson", "known", "common", "quiz"];

/** A place in a drill takes a question from the first of its pools that has one. */
interface Place {
  pools: Pool[];
  onlyLessons?: boolean;
  /** It is filled first, so that many reviews cannot take the whole drill. */
  isKept?: boolean;
}

const OWN: Place = { pools: [...REVIEWS, "fresh", "older", ...FILLER] };
const LESSON: Place = { pools: [...REVIEWS, "lesson"] };
const KEPT_FRESH: Place = { pools: ["fresh"], isKept: true };
const KEPT_LESSON: Place = { pools: [...REVIEWS, ...FILLER], onlyLessons: true, isKept: true };
const AFTER_QUIZ: Place = { pools: ["quiz"], isKept: true };

/** A shorter drill has the first of these, and a longer one repeats them. */
const TEN_PLACES = [
  OWN,
  OWN,
  LESSON,
  KEPT_FRESH,
  KEPT_LESSON,
  OWN,
  OWN,
  LESSON,
  KEPT_FRESH,
  KEPT_LESSON,
];

interface Planning {
  pools: Map<Pool, Question[]>;
  /** By rule: the recent mistakes, and the recent questions. */
  mistakes: Counts;
  asked: Counts;
}

type Planned = { question: Question; isReview: boolean };

export function planDrill(db: Database, filter: Filter, size: number): Question[] {
  const planning = gatherQuestions(db, filter);
  const waiting = [...planning.pools.values()].flat();
  const places = placesFor(Math.min(size, waiting.length), planning.pools.has("quiz"));
  const planned = places.flatMap((place) => fill(planning, place) ?? fill(planning, OWN) ?? []);
  const reviews = planned.filter(({ isReview }) => isReview);
  const others = planned.filter(({ isReview }) => !isReview);
  return [...reviews, ...others].map(({ question }) => question);
}

/** In the order in which they are filled. */
function placesFor(size: number, hasQuizMiss: boolean): Place[] {
  const usual = Array.from({ length: size }, (_, at) => TEN_PLACES[at % TEN_PLACES.length] ?? OWN);
  const places = hasQuizMiss ? [AFTER_QUIZ, AFTER_QUIZ, ...usual].slice(0, size) : usual;
  return [...places.filter(({ isKept }) => isKept), ...places.filter(({ isKept }) => !isKept)];
}

function fill({ pools, mistakes, asked }: Planning, place: Place): Planned | undefined {
  for (const name of place.pools) {
    const pool = pools.get(name) ?? [];
    const wanted = place.onlyLessons ? pool.filter(({ kind }) => kind === "lesson") : pool;
    const isReview = REVIEWS.includes(name);
    const question = isReview ? wanted[0] : mostNeeded(wanted, asked, mistakes);
    if (!question) continue;
    pool.splice(pool.indexOf(question), 1);
    asked.set(question.rule, (asked.get(question.rule) ?? 0) + 1);
    return { question, isReview };
  }
  return undefined;
}

/** A question with its first tries, oldest first. */
type Tried = Question & { answers: Answer[] };

function gatherQuestions(db: Database, filter: Filter): Planning {
  const cards = loadCards(db, filter).sort((a, b) => b.corrections.length - a.corrections.length);
  const mistakes = filter.rule ? new Map([[filter.rule, 1]]) : recentMistakes(cards);
  // A sentence from any lesson may be due for a review.
  const rules = [...mistakes.keys(), ...(isFiltered(filter) ? [] : loadRules().keys())];
  const all = [...cards.map((card) => ownQuestion(card, filter.rule)), ...lessonQuestions(rules)];
  const answers = Map.groupBy(firstTries(db), ({ card }) => card);
  const questions = all.map((one) => ({ ...one, answers: answers.get(one.key) ?? [] }));
  // What waited longest comes first, so a question that was skipped goes to the back.
  questions.sort((a, b) => inOrder(a.answers.at(-1)?.ts, b.answers.at(-1)?.ts));

  const since = daysAgo(STUDY_DAYS);
  const asked = questions.flatMap(({ rule, answers }) =>
    answers.filter(({ ts }) => ts >= since).map(() => rule),
  );
  const unserved = quizMisses(db, since, rules).filter((miss) => !hadLessonSince(questions, miss));
  const missedInQuiz = unserved.map(({ rule }) => rule);
  const pools = Map.groupBy(questions, (one) => poolOf(one, mistakes, missedInQuiz));
  return { pools, mistakes, asked: countEach(asked) };
}

function hadLessonSince(questions: Tried[], miss: { rule: string; ts: string }): boolean {
  const ofLesson = questions.filter(({ kind, rule }) => kind === "lesson" && rule === miss.rule);
  return ofLesson.some(({ answers }) => answers.some(({ ts }) => ts > miss.ts));
}

function poolOf(question: Tried, mistakes: Counts, missedInQuiz: string[]): Pool {
  const corrections = question.kind === "own" ? question.card.corrections : [];
  const standing = standingOf(question.answers, corrections);
  if (standing !== "new" && standing !== "known") return standing;
  if (question.kind === "lesson") {
    if (missedInQuiz.includes(question.rule)) return "quiz";
    if (mistakes.has(question.rule)) return standing === "new" ? "lesson" : standing;
    return COMMON_RULES.includes(question.rule) ? "common" : "resting";
  }
  if (standing === "known") return standing;
  const since = daysAgo(FRESH_DAYS);
  return corrections.some(({ ts }) => ts >= since) ? "fresh" : "older";
}

/**
 * The first one from the rule that has had the fewest questions for its mistakes. In a tie, more
 * mistakes win.
 */
function mostNeeded(pool: Question[], asked: Counts, mistakes: Counts): Question | undefined {
  const hits = ({ rule }: Question): number => mistakes.get(rule) ?? 0;
  const share = (one: Question): number =>
    hits(one) ? (asked.get(one.rule) ?? 0) / hits(one) : Infinity;
  const order = (a: Question, b: Question): number => share(a) - share(b) || hits(b) - hits(a);
  return pool.length ? pool.reduce((best, one) => (order(one, best) < 0 ? one : best)) : undefined;
}

const countEach = (rules: string[]): Counts =>
  new Map([...Map.groupBy(rules, (rule) => rule)].map(([rule, same]) => [rule, same.length]));

/** After a long break, all mistakes count. Typos never do, so they come last. */
function recentMistakes(cards: Card[]): Counts {
  const since = daysAgo(STUDY_DAYS);
  const all = cards
    .flatMap(({ corrections }) => corrections)
    .filter(({ rule_id }) => rule_id !== SPELLING);
  const recent = all.filter(({ ts }) => ts >= since);
  return countEach((recent.length ? recent : all).map(({ rule_id }) => rule_id ?? ""));
}

function ownQuestion(card: Card, onlyRule: string | null): Question {
  const rules = card.corrections.map(({ rule_id }) => rule_id ?? "");
  const rule = onlyRule ?? rules.find((id) => id !== SPELLING) ?? SPELLING;
  return {
    kind: "own",
    key: cardKey(card),
    wrong: card.wrong,
    corrects: [card.correct],
    rule,
    card,
  };
}

/** The order of their keys mixes the rules, and the right sentences with the wrong ones. */
function lessonQuestions(rules: string[]): Question[] {
  const sentencesOf = (rule: string): Question[] =>
    (readLesson(rule)?.sentences ?? []).map((one) => ({
      ...one,
      kind: "lesson",
      key: lessonKey(one.wrong),
      rule,
    }));
  return [...new Set(rules)].flatMap(sentencesOf).sort((a, b) => inOrder(a.key, b.key));
}
