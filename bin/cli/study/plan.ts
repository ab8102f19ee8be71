// Today's practice: which questions a drill asks, how many are left, and the streak of days.
import { loadRules, SPELLING } from "../../../hooks/lib/english/rules.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import { type Filter, isFiltered } from "../../../hooks/lib/store/filter.ts";
import { cardKey, lessonKey } from "../../../hooks/lib/store/identity.ts";
import { answeredToday, DAILY_QUESTIONS, STUDY_DAYS } from "../../../hooks/lib/store/today.ts";
import { inOrder } from "../../../hooks/lib/text.ts";
import { daysAgo, midnight, parseStored, timestamp } from "../../../hooks/lib/time.ts";
import { firstTries, lastPracticeBefore, wroteBetween } from "../queries/practice.ts";
import { plural } from "../terminal.ts";
import { type Card, loadCards } from "./cards.ts";
import { readLesson, type Sentence } from "./lessons.ts";
import { type Standing, standingOf } from "./schedule.ts";

/** Its answers are stored under `key`. */
export type Question = Sentence & { key: string; rule: string } & ({ kind: "lesson" } | { kind: "own"; card: Card });
type Counts = Map<string, number>;

/** The rules that Brazilians break most. They fill a drill when nothing else is left. */
const COMMON_RULES = `verb-pattern question-formation missing-article dependent-preposition uncountable-noun
  missing-subject phrasal-verb wrong-article base-form-after-auxiliary verb-tense missing-object false-friend
  preposition-on-vs-in third-person-singular-s noun-number`.split(/\s+/);
const FRESH_DAYS = 7;
/** One question in so many is kept for a fresh mistake, and one for a lesson's sentence. */
const KEPT_ONE_IN = 5;

export function planDrill(db: Database, filter: Filter, size: number): Question[] {
  const cards = loadCards(db, filter);
  const mistakes = filter.rule ? new Map([[filter.rule, 1]]) : recentMistakes(cards);
  // A sentence from any lesson may be due for a review.
  const lessonRules = new Set([...mistakes.keys(), ...(isFiltered(filter) ? [] : loadRules().keys())]);
  const questions = [
    ...cards
      .toSorted((a, b) => b.corrections.length - a.corrections.length)
      .map((card) => ownQuestion(card, filter.rule)),
    // The order of their keys mixes the rules, and the right sentences with the wrong ones.
    ...[...lessonRules].flatMap(lessonQuestions).sort((a, b) => inOrder(a.key, b.key)),
  ];
  const { standing, asked } = readHistory(db, questions);

  const isLesson = ({ kind }: Question): boolean => kind === "lesson";
  const isOnTopic = ({ kind, rule }: Question): boolean => kind === "own" || mistakes.has(rule);
  const since = daysAgo(FRESH_DAYS);
  const isFresh = (one: Question): boolean => one.kind === "own" && one.card.corrections.some(({ ts }) => ts >= since);
  const fresh = standing("new").filter(isFresh);
  const older = standing("new").filter((one) => !isLesson(one) && !isFresh(one));
  const lessons = standing("new").filter(isLesson).filter(isOnTopic);
  const known = standing("known").filter(isOnTopic);
  const common = [standing("new"), standing("known")].map((pool) =>
    pool.filter(({ rule }) => COMMON_RULES.includes(rule)),
  );

  const plan = new Set<Question>();
  const add = (next: Question | undefined): void => {
    if (!next || plan.size >= size) return;
    plan.add(next);
    asked.set(next.rule, (asked.get(next.rule) ?? 0) + 1);
  };
  const notPlanned = (one: Question): boolean => !plan.has(one);
  const pick = (...pools: Question[][]): Question | undefined =>
    mostNeeded(pools.find((pool) => pool.some(notPlanned))?.filter(notPlanned) ?? [], asked, mistakes);

  const reviews = [...standing("missed"), ...standing("once more")];
  const lessonFiller = [known, ...common].map((pool) => pool.filter(isLesson));
  for (let kept = KEPT_ONE_IN; kept <= size && kept / KEPT_ONE_IN <= questions.length; kept += KEPT_ONE_IN) {
    add(pick(fresh));
    add(reviews.filter(isLesson).find(notPlanned) ?? pick(lessons, ...lessonFiller));
  }
  for (const review of reviews.filter(notPlanned)) add(review);
  // The rest are two of the user's own mistakes for each sentence from a lesson.
  for (let at = 0; plan.size < size; at++) {
    const next = pick(at % 3 === 2 ? lessons : fresh, fresh, older, lessons, known, ...common);
    if (!next) break;
    add(next);
  }
  return [...new Set([...reviews.filter((review) => plan.has(review)), ...plan])];
}

/** The questions of each standing, and how many questions each rule had in the last days. */
function readHistory(db: Database, questions: Question[]): { standing: (of: Standing) => Question[]; asked: Counts } {
  const answers = Map.groupBy(firstTries(db), ({ card }) => card);
  const answersTo = ({ key }: Question) => answers.get(key) ?? [];
  // What waited longest comes first, so a question that was skipped goes to the back.
  const sorted = questions.toSorted((a, b) => inOrder(answersTo(a).at(-1)?.ts, answersTo(b).at(-1)?.ts));
  const groups = Map.groupBy(sorted, (one) =>
    standingOf(answersTo(one), one.kind === "own" ? one.card.corrections : []),
  );
  const since = daysAgo(STUDY_DAYS);
  const asked = countEach(
    questions.flatMap((one) => answersTo(one).flatMap(({ ts }) => (ts >= since ? one.rule : []))),
  );
  return { standing: (of) => groups.get(of) ?? [], asked };
}

/** The first one from the rule that has had the fewest questions for its mistakes. In a tie, more mistakes win. */
function mostNeeded(pool: Question[], asked: Counts, mistakes: Counts): Question | undefined {
  const hits = ({ rule }: Question): number => mistakes.get(rule) ?? 0;
  const share = (one: Question): number => (hits(one) ? (asked.get(one.rule) ?? 0) / hits(one) : Infinity);
  const isBefore = (a: Question, b: Question): boolean =>
    share(a) < share(b) || (share(a) === share(b) && hits(a) > hits(b));
  return pool.length ? pool.reduce((best, one) => (isBefore(one, best) ? one : best)) : undefined;
}

const countEach = (rules: string[]): Counts =>
  new Map([...Map.groupBy(rules, (rule) => rule)].map(([rule, same]) => [rule, same.length]));

/** After a long break, all mistakes count. Typos never do, so they come last. */
function recentMistakes(cards: Card[]): Counts {
  const since = daysAgo(STUDY_DAYS);
  const all = cards.flatMap(({ corrections }) => corrections).filter(({ rule_id }) => rule_id !== SPELLING);
  const recent = all.filter(({ ts }) => ts >= since);
  return countEach((recent.length ? recent : all).map(({ rule_id }) => rule_id ?? ""));
}

function ownQuestion(card: Card, onlyRule: string | null): Question {
  const rule =
    onlyRule ?? card.corrections.map(({ rule_id }) => rule_id ?? "").find((id) => id !== SPELLING) ?? SPELLING;
  return { kind: "own", key: cardKey(card), wrong: card.wrong, corrects: [card.correct], rule, card };
}

const lessonQuestions = (rule: string): Question[] =>
  (readLesson(rule)?.sentences ?? []).map((one) => ({ ...one, kind: "lesson", key: lessonKey(one.wrong), rule }));

export const questionsLeft = (db: Database): number => Math.max(0, DAILY_QUESTIONS - answeredToday(db));

export const describeToday = (left: number): string =>
  left ? `${plural(left, "question")} left today` : "Today's practice is done";

/** Days of practice in a row. Only a past day with writing and no practice ends it. */
export function practiceStreak(db: Database): number {
  let streak = 0;
  let until = midnight(new Date());
  for (let ts = lastPracticeBefore(db, timestamp(Date.now() + 1000)); ts; ts = lastPracticeBefore(db, until)) {
    if (wroteBetween(db, midnight(parseStored(ts), 1), until)) break;
    streak++;
    until = midnight(parseStored(ts));
  }
  return streak;
}
