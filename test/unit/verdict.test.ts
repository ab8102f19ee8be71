// Simulated learners. docs/measurements.md quotes the shares that this prints.
import { expect, setDefaultTimeout, test } from "bun:test";
import { compareRates, poolEnds, totalOf } from "../../bin/cli/study/verdict.ts";
import { poisson, seededRandom } from "../support/random.ts";
import { TIMEOUT_MS } from "../support/sandbox.ts";

setDefaultTimeout(TIMEOUT_MS);

const LEARNERS = 1000;

/** The share of learners who get one of these verdicts, given the errors to expect in each month. */
function told(wanted, monthlyErrors, bursty, daysAMonth = 20) {
  const random = seededRandom(`${monthlyErrors} ${bursty}`);
  const day = (errorsAMonth) => {
    const effort = 0.2 + 1.6 * random();
    const form = bursty ? -Math.log(1 - random()) : 1;
    return { words: Math.ceil(300 * effort), errors: poisson(random, (errorsAMonth / daysAMonth) * effort * form) };
  };
  const verdicts = Array.from({ length: LEARNERS }, () => {
    const months = monthlyErrors.map((errors) => Array.from({ length: daysAMonth }, () => day(errors)));
    const pools = poolEnds(months.map((days) => ({ days, ...totalOf(days) })));
    return compareRates(...pools.map((pool) => pool.flatMap(({ days }) => days)));
  });
  const share = verdicts.filter((verdict) => wanted.includes(verdict)).length / LEARNERS;
  console.log(
    `told ${wanted.join(" or ")}: ${(share * 100).toFixed(1)}% of ${bursty ? "bursty" : "even"} learners with ${monthlyErrors.join(" ")} in ${daysAMonth} days a month`,
  );
  return share;
}

test.each([false, true])('a steady learner is rarely told "better" (bursty: %p)', (bursty) => {
  expect(told(["better"], [30, 30, 30, 30, 30, 30], bursty)).toBeLessThan(0.05);
  expect(told(["better"], [150, 150], bursty)).toBeLessThan(0.05);
});

test("a halved rate is found", () => {
  expect(told(["better"], [30, 30, 30, 15, 15, 15], false)).toBeGreaterThan(0.9);
  expect(told(["better"], [30, 30, 30, 15, 15, 15], true)).toBeGreaterThan(0.55);
  expect(told(["better"], [150, 75], false)).toBeGreaterThan(0.95);
});

test.each(
  [1, 2, 3, 5, 10].flatMap((days) => [
    [days, false],
    [days, true],
  ]),
)("a steady learner with %d days a side rarely gets a verdict (bursty: %p)", (days, bursty) => {
  expect(told(["better", "worse"], [60, 60], bursty, days)).toBeLessThanOrEqual(days < 3 ? 0 : 0.08);
});
