// The five rules of the schedule, and then a year of them. docs/measurements.md quotes the figures
// that this prints.
import { afterEach, expect, setSystemTime, test } from "bun:test";
import { openIfPresent } from "#lib/store/database.ts";
import { EVERYTHING } from "#lib/store/filter.ts";
import { preciseNow, timestamp } from "#lib/time.ts";
import { saveAnswer } from "../../bin/cli/queries/practice.ts";
import { planDrill } from "../../bin/cli/study/plan.ts";
import { practiceStreak, questionsLeft } from "../../bin/cli/study/record.ts";
import { standingOf } from "../../bin/cli/study/schedule.ts";
import { poisson, seededRandom } from "../support/random.ts";
import { anyRule, dateOf, WORKDAYS } from "../support/year.ts";

afterEach(() => setSystemTime());

const evening = (day) => timestamp(+dateOf(day, 21));
const tries = (...results) => results.map((result) => ({ result, ts: evening(0) }));
const drilled = (box) => [{ ts: evening(-9), box, drilled_at: evening(0) }];
const writtenOn = (day) => [{ ts: evening(day), box: null, drilled_at: null }];

test.serial.each([
  ["never asked", [], [], { 0: "new" }],
  ["skipped", tries("skipped"), [], { 1: "new" }],
  ["right at once", tries("right"), [], { 1: "resting", 6: "resting", 7: "known" }],
  ["missed", tries("missed"), [], { 0: "resting", 1: "missed", 30: "missed", 31: "known" }],
  ["helped, then skipped", tries("hinted", "skipped"), [], { 0: "resting", 1: "missed" }],
  [
    "repaired",
    tries("missed", "right"),
    [],
    { 6: "resting", 7: "once more", 30: "once more", 31: "known" },
  ],
  ["repaired after help", tries("hinted", "right"), [], { 7: "once more" }],
  ["right twice", tries("missed", "right", "right"), [], { 6: "resting", 7: "known" }],
  ["missed again", tries("missed", "right", "missed"), [], { 1: "missed" }],
  ["written again", tries("right"), writtenOn(2), { 3: "missed", 32: "missed", 33: "known" }],
  ["found later in an old transcript", tries("right"), writtenOn(-2), { 1: "resting" }],
  ["written in the future", tries("right"), writtenOn(9), { 1: "resting" }],
  [
    "an old miss, then right",
    [{ result: "right", ts: evening(1) }],
    drilled(0),
    { 8: "once more" },
  ],
  ["an old box 0", [], drilled(0), { 0: "resting", 1: "missed" }],
  ["an old box 1", [], drilled(1), { 6: "resting", 7: "known" }],
  ["an old box 4", [], drilled(4), { 20: "resting", 21: "known" }],
  ["an old box 5", [], drilled(5), { 59: "resting", 60: "known" }],
  ["an old box 6", [], drilled(6), { 179: "resting", 180: "known" }],
  ["a box from the future", [], drilled(0), { "-1": "new" }],
])("%s, in the morning of later days", (_, answers, corrections, expected) => {
  for (const [day, standing] of Object.entries(expected)) {
    setSystemTime(dateOf(Number(day), day === "0" ? 23 : 9));
    expect(standingOf(answers, corrections), `day ${day}`).toBe(standing);
  }
});

function write(db, wrong, rule) {
  const sql =
    "insert into notes (ts, turn_id, wrong, correct, rule_id) values (?, ?, ?, 'fixed', ?)";
  db.query(sql).run(timestamp(Date.now()), wrong, wrong, rule);
}

function answer(db, { key, card }, result) {
  const stored = { card: key, ts: preciseNow(), result, accepted: null, kind: null };
  saveAnswer(db, stored, card?.corrections.map(({ id }) => id) ?? []);
}

test.serial("reviews come first, misses before the others, and four places are kept", () => {
  using db = openIfPresent();
  const plan = (size, rule = null) => planDrill(db, { ...EVERYTHING, rule }, size);
  const names = (size) => plan(size).map(({ kind, wrong }) => (kind === "lesson" ? "L" : wrong[0]));
  const writeSome = (name, count, rule = "used-to") =>
    [...Array(count).keys()].map((n) => write(db, name + n, rule));
  setSystemTime(dateOf(0));
  writeSome("week", 2, "word-choice");
  for (const question of plan(2, "word-choice")) answer(db, question, "missed");
  setSystemTime(dateOf(1));
  for (const question of plan(2, "word-choice")) answer(db, question, "right");
  writeSome("old", 3);
  setSystemTime(dateOf(9));
  expect(names(10).slice(0, 2)).toEqual(["w", "w"]);
  expect(names(10).filter((name) => name === "o").length).toBe(3);

  writeSome("missed", 5, "word-pairing");
  for (const question of plan(5, "word-pairing")) answer(db, question, "missed");
  const [sentence] = plan(1, "then-vs-than");
  answer(db, sentence, "hinted");
  setSystemTime(dateOf(10));
  writeSome("fresh", 9);
  const count = (name) => names(10).filter((other) => other === name).length;
  expect(names(10).slice(1, 7).join("")).toBe("mmmmmw");
  expect([count("f"), count("L")]).toEqual([2, 2]);
  expect(plan(10)[0].wrong).toBe(sentence.wrong);
});

function liveAYear(mistakesADay, skill) {
  const random = seededRandom(`${mistakesADay} ${skill}`);
  using db = openIfPresent();
  const days = WORKDAYS.map((day) => {
    setSystemTime(dateOf(day, 10));
    for (let n = poisson(random, mistakesADay); n > 0; n--)
      write(db, `${day} job ${n}`, anyRule(random));
    setSystemTime(dateOf(day, 17));
    const questions = planDrill(db, EVERYTHING, 10).map((one) => ({
      ...one,
      day,
      isRight: random() < skill,
    }));
    for (const question of questions) answer(db, question, question.isRight ? "right" : "missed");
    expect([questions.length, questionsLeft(db)]).toEqual([10, 0]);
    return questions;
  });
  expect(practiceStreak(db)).toBe(days.length);
  return days;
}

const share = (items, test) => Math.round((100 * items.filter(test).length) / items.length);
const learners = [
  [2, 0.85],
  [7, 0.85],
  [15, 0.7],
];

test.serial.each(process.env.LEARNERS ? learners : learners.slice(0, 1))(
  "%d mistakes a day, %d right",
  (...learner) => {
    const days = liveAYear(...learner);
    const asked = days.flat();
    const byKey = Map.groupBy(asked, ({ key }) => key);
    const later = ({ key, day }, within) =>
      byKey.get(key).filter((one) => one.day > day && one.day <= day + within);
    const misses = asked.filter(({ isRight, day }) => !isRight && day < 330);
    const figures = {
      fresh: share(
        asked,
        ({ kind, day, wrong }) => kind === "own" && Number.parseInt(wrong, 10) >= day - 7,
      ),
      lessons: share(asked, ({ kind }) => kind === "lesson"),
      backNextDrill: share(misses, (miss) => later(miss, miss.day % 7 === 4 ? 3 : 1).length),
      rightTwice: share(
        misses,
        (miss) => later(miss, 30).filter(({ isRight }) => isRight).length >= 2,
      ),
    };
    if (process.env.LEARNERS) console.log(learner, JSON.stringify(figures));
    for (const [name, least] of Object.entries({
      fresh: 18,
      lessons: 20,
      backNextDrill: 95,
      rightTwice: 85,
    })) {
      expect(figures[name], name).toBeGreaterThanOrEqual(least);
    }
    expect(asked.filter((one) => one.isRight && later(one, 6).length)).toEqual([]);
  },
);
