// Today's practice: which questions a drill asks, how many are left, and the streak of days.
import { loadRules, SPELLING } from "#lib/english/rules.ts";
import type { Database } from "#lib/store/database.ts";
import { type Filter, isFiltered } from "#lib/store/filter.ts";
import { cardKey, lessonKey } from "#lib/store/identity.ts";
import { answeredToday, DAILY_QUESTIONS, STUDY_DAYS } from "#lib/store/today.ts";
import { inOrder } from "#lib/text.ts";
import { daysAgo, midnight, parseStored, timestamp } from "#lib/time.ts";
import type { Answer } from "#lib/turn.ts";
import { firstTries, lastPracticeBefore, wroteBetween } from "../queries/practice.ts";
import { plural } from "../terminal.ts";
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
/** One question in so many is kept for a fresh mistake, and one for a lesson's sentence. */
const KEPT_ONE_IN = 5;

/** Where a question waits. A `new` one is told apart by where it comes from. */
type Pool = Exclude<Standing, "new"> | "fresh" | "older" | "lesson" | "common";
const REVIEWS: Pool[] = ["missed", "once more"];
const FILLER: Pool[] = ["lesson", "known", "common"];

export function planDrill(db: Database, filter: Filter, size: number): Question[] {
  const cards = loadCards(db, filter).sort((a, b) => b.corrections.length - a.corrections.length);
  const mistakes = filter.rule ? new Map([[filter.rule, 1]]) : recentMistakes(cards);
  // A sentence from any lesson may be due for a review.
  const lessons = lessonQuestions([
    ...mistakes.keys(),
    ...(isFiltered(filter) ? [] : loadRules().keys()),
  ]);
  const questions = [...cards.map((card) => ownQuestion(card, filter.rule)), ...lessons];

  const answers = Map.groupBy(firstTries(db), ({ card }) => card);
  const answersTo = ({ key }: Question): Answer[] => answers.get(key) ?? [];
  // What waited longest comes first, so a question that was skipped goes to the back.
  questions.sort((a, b) => inOrder(answersTo(a).at(-1)?.ts, answersTo(b).at(-1)?.ts));
  const pools = Map.groupBy(questions, (one) => poolOf(one, answersTo(one), mistakes));
  const since = daysAgo(STUDY_DAYS);
  const asked = questions.flatMap((one) =>
    answersTo(one).flatMap(({ ts }) => (ts >= since ? one.rule : [])),
  );

  const [reviews, others]: [Question[], Question[]] = [[], []];
  /** Plans one question from the first of these pools that has any. Reviews keep their order. */
  const take = (names: Pool[], onlyKind?: "lesson"): void => {
    for (const name of names) {
      const pool = pools.get(name) ?? [];
      const wanted = pool.filter(({ kind }) => kind === (onlyKind ?? kind));
      const next = REVIEWS.includes(name)
        ? wanted[0]
        : mostNeeded(wanted, countEach(asked), mistakes);
      if (!next) continue;
      pool.splice(pool.indexOf(next), 1);
      (REVIEWS.includes(name) ? reviews : others).push(next);
      asked.push(next.rule);
      return;
    }
  };
  const most = Math.min(size, questions.length);
  for (let kept = KEPT_ONE_IN; kept <= most; kept += KEPT_ONE_IN) {
    take(["fresh"]);
    take([...REVIEWS, ...FILLER], "lesson");
  }
  // After the reviews come two of the user's own mistakes for each sentence from a lesson.
  for (let at = reviews.length + others.length; at < most; at++) {
    take([...REVIEWS, at % 3 === 2 ? "lesson" : "fresh", "fresh", "older", ...FILLER]);
  }
  return [...reviews, ...others];
}

function poolOf(question: Question, answers: Answer[], mistakes: Counts): Pool {
  const corrections = question.kind === "own" ? question.card.corrections : [];
  const standing = standingOf(answers, corrections);
  if (standing !== "new" && standing !== "known") return standing;
  const isOffTopic = question.kind === "lesson" && !mistakes.has(question.rule);
  if (isOffTopic) return COMMON_RULES.includes(question.rule) ? "common" : "resting";
  if (standing === "known") return standing;
  if (question.kind === "lesson") return "lesson";
  const since = daysAgo(FRESH_DAYS);
  return corrections.some(({ ts }) => ts >= since) ? "fresh" : "older";
}

/** The first one from the rule that has had the fewest questions for its mistakes. In a tie, more mistakes win. */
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

export const questionsLeft = (db: Database): number =>
  Math.max(0, DAILY_QUESTIONS - answeredToday(db));

export const describeToday = (left: number): string =>
  left ? `${plural(left, "question")} left today` : "Today's practice is done";

/** Days of practice in a row. Only a past day with writing and no practice ends it. */
export function practiceStreak(db: Database): number {
  let streak = 0;
  let until = midnight(new Date());
  for (
    let ts = lastPracticeBefore(db, timestamp(Date.now() + 1000));
    ts;
    ts = lastPracticeBefore(db, until)
  ) {
    if (wroteBetween(db, midnight(parseStored(ts), 1), until)) break;
    streak++;
    until = midnight(parseStored(ts));
  }
  return streak;
}
