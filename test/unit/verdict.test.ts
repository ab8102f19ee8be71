// Simulated learners. docs/measurements.md quotes the shares that this prints.
import { expect, test } from "bun:test";
import { compareRates, poolEnds, totalOf } from "../../hooks/lib/learning/verdict.ts";
import { poisson, seededRandom } from "../support/random.ts";

const LEARNERS = 1000;
const DAYS_A_MONTH = 20;

/** The share of learners told "better", given the errors to expect in each month. */
function toldBetter(monthlyErrors, bursty) {
  const random = seededRandom(`${monthlyErrors} ${bursty}`);
  const day = (errorsAMonth) => {
    const effort = 0.2 + 1.6 * random();
    const form = bursty ? -Math.log(1 - random()) : 1;
    return { words: Math.ceil(300 * effort), errors: poisson(random, (errorsAMonth / DAYS_A_MONTH) * effort * form) };
  };
  const verdicts = Array.from({ length: LEARNERS }, () => {
    const months = monthlyErrors.map((errors) => Array.from({ length: DAYS_A_MONTH }, () => day(errors)));
    const pools = poolEnds(months.map((days) => ({ days, ...totalOf(days) })));
    return compareRates(...pools.map((pool) => pool.flatMap(({ days }) => days))).verdict;
  });
  const share = verdicts.filter((verdict) => verdict === "better").length / LEARNERS;
  console.log(
    `told "better": ${(share * 100).toFixed(1)}% of ${bursty ? "bursty" : "even"} learners with ${monthlyErrors.join(" ")}`,
  );
  return share;
}

test.each([false, true])('a steady learner is rarely told "better" (bursty: %p)', (bursty) => {
  expect(toldBetter([30, 30, 30, 30, 30, 30], bursty)).toBeLessThan(0.05);
  expect(toldBetter([150, 150], bursty)).toBeLessThan(0.05);
});

test("a halved rate is found", () => {
  expect(toldBetter([30, 30, 30, 15, 15, 15], false)).toBeGreaterThan(0.9);
  expect(toldBetter([30, 30, 30, 15, 15, 15], true)).toBeGreaterThan(0.55);
  expect(toldBetter([150, 75], false)).toBeGreaterThan(0.95);
});
