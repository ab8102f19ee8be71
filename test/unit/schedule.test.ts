// When a question comes back, which ones a day gets, and then a year of that. With LEARNERS set,
// it prints the figures that docs/measurements.md quotes.
import { afterEach, expect, setSystemTime, test } from "bun:test";
import { loadRules } from "#lib/english/rules.ts";
import { openIfPresent } from "#lib/store/database.ts";
import { EVERYTHING } from "#lib/store/filter.ts";
import { focusRules } from "#lib/store/today.ts";
import { timestamp } from "#lib/time.ts";
import { saveAnswer } from "../../bin/cli/queries/practice.ts";
import { planDrill } from "../../bin/cli/study/plan.ts";
import { isOwn } from "../../bin/cli/study/questions.ts";
import { practiceStreak } from "../../bin/cli/study/record.ts";
import { standingOf } from "../../bin/cli/study/schedule.ts";
import { poisson, seededRandom } from "../support/random.ts";
import { anyRule, dateOf, WORKDAYS } from "../support/year.ts";

afterEach(() => setSystemTime());

const evening = (day) => timestamp(+dateOf(day, 21));
const tries = (...results) => results.map((result) => ({ result, ts: evening(0) }));
const drilled = (box) => ({ corrections: [{ ts: evening(-9), box, drilled_at: evening(0) }] });
const writtenOn = (day) => ({ corrections: [{ ts: evening(day), box: null, drilled_at: null }] });
const WORD = { rule: "portuguese-word" };

test.serial.each([
  ["never asked", [], {}, { 0: "new" }],
  ["right at once", tries("right"), {}, { 1: "resting", 6: "resting", 7: "known" }],
  ["a word, right at once", tries("right"), WORD, { 6: "resting", 7: "once more" }],
  ["a word, right twice", tries("right", "right"), WORD, { 7: "known" }],
  ["missed", tries("missed"), {}, { 0: "resting", 1: "missed", 30: "missed", 31: "known" }],
  ["helped", tries("hinted"), {}, { 0: "resting", 1: "missed" }],
  [
    "repaired",
    tries("missed", "right"),
    {},
    { 6: "resting", 7: "once more", 30: "once more", 31: "known" },
  ],
  ["repaired after help", tries("hinted", "right"), {}, { 7: "once more" }],
  ["right twice", tries("missed", "right", "right"), {}, { 6: "resting", 7: "known" }],
  ["missed again", tries("missed", "right", "missed"), {}, { 1: "missed" }],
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
])("%s, in the morning of later days", (_, answers, question, expected) => {
  for (const [day, standing] of Object.entries(expected)) {
    setSystemTime(dateOf(Number(day), day === "0" ? 23 : 9));
    expect(standingOf(answers, { corrections: [], ...question }), `day ${day}`).toBe(standing);
  }
});

/** The clock is stopped, so each step moves it on. */
const tick = () => setSystemTime(Date.now() + 1000);

function write(db, wrong, rule, { inPractice = false } = {}) {
  tick();
  const ts = timestamp(Date.now());
  const sql =
    "insert into notes (ts, turn_id, wrong, correct, rule_id) values (?, ?, ?, 'fixed', ?)";
  db.query(sql).run(ts, wrong, wrong, rule);
  if (inPractice) db.query("insert into turns (id, ts, quiz) values (?, ?, 1)").run(wrong, ts);
}

function answer(db, question, result) {
  tick();
  saveAnswer(db, question, { result, accepted: null });
}

/** Each card is named by its first letter. A focus rule's lesson is L, and any other is l. */
function learner() {
  const db = openIfPresent();
  const plan = (size, rule = null) => planDrill(db, { ...EVERYTHING, rule }, size);
  const nameOf = (one) => {
    if (isOwn(one)) return one.wrong[0];
    return focusRules(db, loadRules()).includes(one.rule) ? "L" : "l";
  };
  return {
    db,
    plan,
    names: (questions) => questions.map(nameOf).join(""),
    writeSome(name, count, rule, options) {
      for (let n = 0; n < count; n++) write(db, name + n, rule, options);
    },
  };
}

test.serial("reviews, the focus, /english, the latest mistakes, typos, and then lessons", () => {
  const { db, plan, names, writeSome } = learner();
  setSystemTime(dateOf(0));
  writeSome("week", 1, "word-choice");
  answer(db, plan(1)[0], "missed");
  setSystemTime(dateOf(1));
  answer(db, plan(1)[0], "right");
  setSystemTime(dateOf(8));
  writeSome("missed", 1, "word-pairing");
  answer(db, plan(1, "word-pairing")[0], "missed");
  setSystemTime(dateOf(9));
  writeSome("english", 1, "word-choice", { inPractice: true });
  writeSome("older", 1, "word-choice");
  writeSome("newer", 1, "word-choice");
  writeSome("typo", 1, "spelling");
  expect(names(plan(10))).toBe("mwenotllll");
  writeSome("focus", 3, "used-to");
  expect(names(plan(10))).toBe("mwfLfLfeno");
  expect(names(plan(14))).toBe("mwfLfLfLLenotL");
});

test.serial("at most six are reviews, also for one who answers one question at a time", () => {
  const { db, plan, names, writeSome } = learner();
  setSystemTime(dateOf(0));
  writeSome("missed", 9, "word-choice");
  for (const question of plan(9, "word-choice")) answer(db, question, "missed");
  setSystemTime(dateOf(1));
  writeSome("a", 5, "used-to");
  writeSome("b", 4, "to-vs-for");
  expect(names(plan(10))).toBe("mmmmmmaLbL");
  expect(names(plan(9, "word-choice"))).toBe("mmmmmmmmm");
  const visits = Array.from({ length: 10 }, (_, done) => {
    const [question] = plan(10 - done);
    answer(db, question, "right");
    return question;
  });
  expect(names(visits)).toBe("mmmmmmaLbL");
});

test.serial("the lessons of the user's other rules come before the common ones", () => {
  const { db, plan, writeSome } = learner();
  setSystemTime(dateOf(0));
  for (const rule of ["used-to", "to-vs-for", "then-vs-than"]) writeSome(rule, 2, rule);
  writeSome("rare", 1, "since-vs-for");
  const isFocus = ({ rule }) => focusRules(db, loadRules()).includes(rule);
  const lessons = plan(80).filter((one) => !isOwn(one));
  const others = lessons.slice(lessons.findLastIndex(isFocus) + 1).map(({ rule }) => rule);
  expect(others.slice(0, 14)).toEqual([
    ...Array(12).fill("since-vs-for"),
    "verb-pattern",
    "question-formation",
  ]);
});

const DRILL_DAYS = { 1: [4], 2: [1, 3], 3: [0, 2, 4], 5: [0, 1, 2, 3, 4] };
const LAST_DAY = process.env.LEARNERS ? 360 : 120;
/** An interview in /english leaves ten cards, every ten weeks. */
const hasInterview = (day) => day % 70 === 28;

function live(drillsAWeek, mistakesADay, skill) {
  const random = seededRandom(`${drillsAWeek} ${mistakesADay} ${skill}`);
  using db = openIfPresent();
  const rules = loadRules();
  const drills = [];
  for (const day of WORKDAYS.filter((day) => day <= LAST_DAY)) {
    setSystemTime(dateOf(day, 10));
    for (let n = poisson(random, mistakesADay); n > 0; n--)
      write(db, `${day} job ${n}`, anyRule(random));
    for (let n = 0; n < 10 && hasInterview(day); n++) {
      write(db, `${day} interview ${n}`, n < 3 ? "portuguese-word" : anyRule(random), {
        inPractice: true,
      });
    }
    if (!DRILL_DAYS[drillsAWeek].includes(day % 7)) continue;
    setSystemTime(dateOf(day, 17));
    const focus = focusRules(db, rules);
    const questions = planDrill(db, EVERYTHING, 10).map((one) => {
      return { ...one, day, onFocus: focus.includes(one.rule), isRight: random() < skill };
    });
    for (const question of questions) answer(db, question, question.isRight ? "right" : "missed");
    expect(new Set(questions.map(({ wrong }) => wrong)).size).toBe(10);
    drills.push({ day, questions });
  }
  if (drillsAWeek === 5) expect(practiceStreak(db)).toBe(drills.length);
  return drills;
}

const share = (items, test) => Math.round((100 * items.filter(test).length) / items.length);

/** How many drills it took to ask all ten cards. */
function drillsFor(interview, drills) {
  const later = drills.filter(({ day }) => day >= interview);
  const firstAsked = Array.from({ length: 10 }, (_, n) =>
    later.findIndex(({ questions }) =>
      questions.some(({ wrong }) => wrong === `${interview} interview ${n}`),
    ),
  );
  return firstAsked.includes(-1) ? Infinity : Math.max(...firstAsked) + 1;
}

const SOME = [
  [1, 7, 0.7],
  [2, 7, 0.85],
  [3, 15, 0.7],
  [5, 2, 0.85],
];
const ALL = [1, 2, 3, 5].flatMap((drills) =>
  [2, 7, 15].flatMap((mistakes) => [0.85, 0.7].map((skill) => [drills, mistakes, skill])),
);

test.serial.each(process.env.LEARNERS ? ALL : SOME)(
  "%d drills a week, %d mistakes a day, %d right",
  (...habits) => {
    const drills = live(...habits);
    const asked = drills.flatMap(({ questions }) => questions);
    const bySentence = Map.groupBy(asked, ({ wrong }) => wrong);
    const later = ({ wrong, day }) => bySentence.get(wrong).filter((one) => one.day > day);
    const misses = asked.filter(({ isRight, day }) => !isRight && day < LAST_DAY - 60);
    const interviews = WORKDAYS.filter((day) => hasInterview(day) && day < LAST_DAY - 40);
    const figures = {
      onFocus: share(asked, ({ onFocus }) => onFocus),
      interview: Math.max(...interviews.map((day) => drillsFor(day, drills))),
      mended: share(misses, (miss) => later(miss).filter(({ isRight }) => isRight).length >= 2),
    };
    if (process.env.LEARNERS) console.log(habits, JSON.stringify(figures));
    expect(figures.onFocus).toBeGreaterThanOrEqual(50);
    expect(figures.interview).toBeLessThanOrEqual(5);
    if (habits[0] >= 3) expect(figures.mended).toBeGreaterThanOrEqual(90);
    expect(
      asked.filter((one) => one.isRight && later(one).some(({ day }) => day < one.day + 7)),
    ).toEqual([]);
  },
);
