// Which questions a drill asks. It plans the whole day, with what was answered before this drill.
import { loadRules, SPELLING } from "#lib/english/rules.ts";
import type { Filter } from "#lib/store/filter.ts";
import type { Database } from "#lib/store/sql.ts";
import { focusRules, hitsByRule, STUDY_DAYS } from "#lib/store/today.ts";
import { inOrder } from "#lib/text.ts";
import { daysAgo, midnight, minutesAgo } from "#lib/time.ts";
import type { Answer } from "#lib/turn.ts";
import { firstTries, linesSince, quizMisses } from "../queries/practice.ts";
import { inTurn, isOwn, loadQuestions, type Question } from "./questions.ts";
import { type Standing, standingOf } from "./schedule.ts";

/** The rules that Brazilians break most. */
const COMMON_RULES =
  `verb-pattern question-formation missing-article dependent-preposition uncountable-noun
  missing-subject phrasal-verb wrong-article base-form-after-auxiliary verb-tense missing-object false-friend
  preposition-on-vs-in third-person-singular-s noun-number`.split(/\s+/);

const REVIEW_SHARE = 0.6;
const FOCUS_SHARE = 0.5;
const AFTER_QUIZ = 2;

/** A question with its first tries, oldest first, and how it stood this morning. */
type Tried = Question & { tries: Answer[]; standing: Standing; isDone: boolean };

interface Day {
  /** What was answered, and then what is planned. */
  plan: Set<Tried>;
  size: number;
  unasked: Tried[];
  known: Tried[];
}

export function planDrill(db: Database, filter: Filter, size: number): Question[] {
  const questions = withTries(db, loadQuestions(db, filter));
  const done = questions.filter(({ isDone }) => isDone);
  const justShown = linesSince(db, minutesAgo(60));
  const open = questions.filter(({ keys }) => !keys.some((key) => justShown.includes(key)));
  const at = (standing: Standing): Tried[] => open.filter((one) => one.standing === standing);
  const day = {
    plan: new Set(done),
    size: done.length + size,
    unasked: inOrderOfNeed(at("new")),
    known: at("known"),
  };
  const reviews = [...at("missed"), ...at("once more")];
  const focus = filter.rule ? [filter.rule] : focusRules(db, loadRules(), filter);

  const afterQuiz = under(day, missedInQuiz(db, questions)).filter(
    (one) => !isOwn(one) && !one.isDone,
  );
  take(day, afterQuiz.slice(0, AFTER_QUIZ));
  take(day, reviews, REVIEW_SHARE, ({ standing }) => ["missed", "once more"].includes(standing));
  take(day, under(day, focus), FOCUS_SHARE, ({ rule }) => focus.includes(rule));
  take(day, day.unasked.filter(isOwn));
  for (const rules of [focus, [...hitsByRule(db, filter).keys()], COMMON_RULES]) {
    if (day.plan.size < day.size) take(day, under(day, rules));
  }
  take(day, [...reviews, ...day.known.filter(isOwn)]);
  return [...day.plan].slice(done.length);
}

/** Adds from the pool until this share of the day counts. */
function take(
  { plan, size }: Day,
  pool: Tried[],
  share = 1,
  counts = (_: Tried): boolean => true,
): void {
  const lacking = Math.ceil(share * size) - [...plan].filter(counts).length;
  const room = Math.max(0, Math.min(lacking, size - plan.size));
  for (const question of pool.filter((one) => !plan.has(one)).slice(0, room)) plan.add(question);
}

/** Each rule's cards and its lesson in turn. What is already in the plan has had its turn. */
function under({ plan, unasked, known }: Day, rules: string[]): Tried[] {
  const ofRules = (pool: Tried[]): Tried[] =>
    rules.flatMap((id) => pool.filter(({ rule }) => rule === id));
  const fresh = ofRules([...new Set([...plan, ...unasked])]);
  return [...inTurn(fresh, (one) => `${one.rule} ${isOwn(one)}`), ...inTurn(ofRules(known))];
}

/** What has waited longest comes first. */
function withTries(db: Database, questions: Question[]): Tried[] {
  const byKey = Map.groupBy(firstTries(db), ({ card }) => card);
  const today = midnight(new Date());
  const tried = questions.map((question) => {
    const tries = question.keys
      .flatMap((key) => byKey.get(key) ?? [])
      .sort((a, b) => inOrder(a.ts, b.ts));
    const answers = tries.filter(({ result }) => result !== "skipped");
    const earlier = answers.filter(({ ts }) => ts < today);
    const isDone = earlier.length < answers.length;
    return { ...question, tries, standing: standingOf(earlier, question), isDone };
  });
  return tried.sort((a, b) => inOrder(a.tries.at(-1)?.ts, b.tries.at(-1)?.ts));
}

/** The user asked for the cards from /english. A typo teaches least. */
function inOrderOfNeed(questions: Tried[]): Tried[] {
  const rank = ({ rule, corrections }: Tried): number => {
    if (rule === SPELLING) return 2;
    return corrections.some(({ from_practice }) => from_practice) ? 0 : 1;
  };
  return questions.toSorted((a, b) => rank(a) - rank(b));
}

/** The rules that were missed in the quiz, and have had no lesson's question since. */
function missedInQuiz(db: Database, questions: Tried[]): string[] {
  const lessons = Map.groupBy(
    questions.filter((one) => !isOwn(one)),
    ({ rule }) => rule,
  );
  const misses = quizMisses(db, daysAgo(STUDY_DAYS), [...lessons.keys()]);
  const unserved = misses.filter(
    (miss) => !lessons.get(miss.rule)?.some(({ tries }) => tries.some(({ ts }) => ts > miss.ts)),
  );
  return unserved.map(({ rule }) => rule);
}
