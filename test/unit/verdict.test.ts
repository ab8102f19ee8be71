// `LEARNERS=300 bun test verdict` prints the shares that docs/measurements.md quotes.
import { expect, test } from "bun:test";
import { timestamp } from "#lib/time.ts";
import { compareRates, poolEnds } from "../../bin/cli/study/verdict.ts";
import { dateOf, habitsInAYear, verdictsInAYear } from "../support/year.ts";

const LEARNERS = Number(process.env.LEARNERS ?? 5);

/** Spreads the errors and the words over some days. */
const side = (errors, words = 1000, days = 10, from = 0) =>
  Array.from({ length: days }, (_, n) => ({
    ts: timestamp(+dateOf(from + n)),
    words: words / days,
    errors: n ? 0 : errors,
  }));

test.each([
  ["better", side(100), side(50)],
  ["no clear change", side(100), side(51)],
  ["worse", side(50), side(100)],
  ["no clear change", side(51), side(100)],
  ["better", side(27), side(9)],
  ["no clear change", side(26), side(9)],
  ["no clear change", side(30), side(90, 3000)],
  ["better", side(20), side(0)],
  ["not enough data", side(19), side(0)],
  ["not enough data", side(100), side(10, 900, 9)],
  ["not enough data", side(100, 900, 9), side(10)],
  ["not enough data", side(0), side(0)],
  ["not enough data", [], []],
])("case %#: the verdict is %p", (verdict, earlier, later) => {
  expect(compareRates(earlier, later)).toBe(verdict);
});

test("each end grows to about 200 mistakes, and further until it has ten days", () => {
  const days = (...months) =>
    poolEnds(months.map((args, at) => side(...args, 30 * at))).map(({ length }) => length);
  expect(days(...Array(8).fill([100, 1000, 20]))).toEqual([40, 40]);
  expect(days([200, 1000, 5], ...Array(3).fill([200, 1000, 20]), [200, 1000, 4])).toEqual([25, 24]);
});

function share(name, isTold) {
  const told = Array.from({ length: LEARNERS }, (_, n) => isTold(`${name} ${n}`)).filter(
    Boolean,
  ).length;
  if (process.env.LEARNERS) console.log(`${name}: ${((100 * told) / LEARNERS).toFixed(1)}%`);
  return told / LEARNERS;
}

const fallsTo = (end) => (day) => 1 - (1 - end) * Math.min(1, day / 180);

test.serial.each([2, 7])(
  "a look on every workday of a year, with %d mistakes a day",
  (mistakesADay) => {
    const told = (name, verdicts, learner) =>
      share(`${mistakesADay} a day, ${name}`, (seed) => {
        return !verdictsInAYear(seed, { mistakesADay, ...learner }).isDisjointFrom(
          new Set(verdicts),
        );
      });
    expect(told("steady, false verdict", ["better", "worse"], {})).toBeLessThan(0.03);
    const drifts = { drifts: true };
    const wild = { drifts: true, modelSwing: 1 };
    expect(told("new models, false verdict", ["better", "worse"], drifts)).toBeLessThanOrEqual(0.2);
    expect(told("wild models, false verdict", ["better", "worse"], wild)).toBeLessThanOrEqual(0.2);
    const [half, third] = [{ skill: fallsTo(0.5) }, { skill: fallsTo(1 / 3) }];
    const toldOfHalf = told("one model, halved", ["better"], half);
    const toldOfThird = told("one model, a third", ["better"], third);
    expect(toldOfThird).toBeGreaterThanOrEqual(Math.max(0.4, toldOfHalf));
    expect(told("new models, a third", ["better"], { ...drifts, ...third })).toBeGreaterThan(0);

    const listed = (name, learner, isTold) =>
      share(`${mistakesADay} a day, ${name}`, (seed) =>
        isTold(habitsInAYear(seed, { mistakesADay, ...learner })),
      );
    expect(listed("drift, false habit", { drifts: true }, ({ size }) => size)).toBeLessThan(0.05);
    expect(
      listed("drift, real habit", { drifts: true, stopsOn: 150 }, (ids) => ids.has("the real one")),
    ).toBe(1);
  },
);
