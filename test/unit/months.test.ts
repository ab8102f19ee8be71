// Simulated learners write and practise for three months. docs/measurements.md quotes the shares that this prints.
import { expect, setDefaultTimeout, setSystemTime, test } from "bun:test";
import { saveAnswer } from "../../bin/cli/queries/practice.ts";
import { loadCards, nextBox } from "../../bin/cli/study/cards.ts";
import { planDrill, practiceStreak, questionsLeft } from "../../bin/cli/study/plan.ts";
import { loadRules } from "../../hooks/lib/english/rules.ts";
import { openIfPresent } from "../../hooks/lib/store/database.ts";
import { EVERYTHING } from "../../hooks/lib/store/filter.ts";
import { storeTurns } from "../../hooks/lib/store/turns.ts";
import { preciseNow } from "../../hooks/lib/time.ts";
import { poisson, seededRandom } from "../support/random.ts";
import { TIMEOUT_MS } from "../support/sandbox.ts";

setDefaultTimeout(TIMEOUT_MS);

// Earlier ones are broken more often.
const RULES = [...loadRules().keys()].slice(0, 30);
const isWorkday = (day) => day % 7 < 5 && (day < 42 || day > 55);

function write(db, day, count, random) {
  const corrections = Array.from({ length: count }, (_, n) => {
    const rule_id = RULES[Math.floor(random() ** 2.5 * RULES.length)];
    return {
      wrong: `${day} job ${n} do`,
      correct: `${day} job ${n} does`,
      rule_id,
      category: null,
      pt_calque: 0,
      explanation: "",
      raw: "{}",
    };
  });
  const turn = {
    ts: preciseNow().slice(0, 19),
    session_id: "s",
    project: null,
    model: null,
    words: 20,
    coached: 1,
    attended: 1,
  };
  storeTurns(
    db,
    corrections.map((one) => ({ ...turn, id: one.wrong, corrections: [one] })),
    "live",
  );
}

function answer(db, { key, card }, isRight) {
  const stored = { card: key, ts: preciseNow(), result: isRight ? "right" : "missed", accepted: null, kind: null };
  // A miss is repaired when it comes again, so it goes to the first box.
  saveAnswer(db, stored, card?.notes.map(({ id }) => id) ?? [], nextBox(isRight ? (card?.box ?? 0) : 0));
}

function live(mistakesPerDay, skill) {
  const random = seededRandom(`${mistakesPerDay} ${skill}`);
  using db = openIfPresent();
  const days = [...Array(90).keys()].filter(isWorkday).map((day) => {
    setSystemTime(new Date(2026, 2, 2 + day, 10));
    write(db, day, 1 + poisson(random, mistakesPerDay - 1), random);
    setSystemTime(new Date(2026, 2, 2 + day, 17));
    const questions = planDrill(db, loadCards(db, EVERYTHING), 10).map((question) => ({
      ...question,
      day,
      isRight: random() < skill,
    }));
    for (const question of questions) answer(db, question, question.isRight);
    return { questions, left: questionsLeft(db) };
  });
  const streak = practiceStreak(db);
  setSystemTime();
  return { days, streak };
}

const share = (items, test) => Math.round((100 * items.filter(test).length) / items.length);

test.serial.each([
  [5, 0.85],
  [15, 0.7],
  [30, 0.85],
])("with %d mistakes a day and %d right, month three still follows the learner", (mistakesPerDay, skill) => {
  const { days, streak } = live(mistakesPerDay, skill);
  const asked = days.flatMap(({ questions }) => questions);
  const lastMonth = asked.filter(({ day }) => day >= 60);
  const misses = days
    .slice(0, -3)
    .flatMap(({ questions }, at) =>
      questions.filter(({ card, isRight }) => card && !isRight).map(({ key }) => ({ key, at })),
    );
  const figures = {
    fresh: share(lastMonth, ({ card, day, wrong }) => card && !card.due && day - Number.parseInt(wrong, 10) <= 7),
    lessons: share(lastMonth, ({ card }) => !card),
    topThreeRules: share(lastMonth, ({ rule }) => RULES.slice(0, 3).includes(rule)),
    missesBackSoon: share(misses, ({ key, at }) =>
      days.slice(at + 1, at + 4).some(({ questions }) => questions.some((later) => later.key === key)),
    ),
  };
  console.log(`${mistakesPerDay} mistakes a day, ${skill} right:`, JSON.stringify(figures));
  for (const [name, least] of Object.entries({ fresh: 35, lessons: 25, topThreeRules: 25, missesBackSoon: 90 })) {
    expect(figures[name], name).toBeGreaterThanOrEqual(least);
  }
  expect([streak, days.filter(({ left }) => left)]).toEqual([days.length, []]);
});
