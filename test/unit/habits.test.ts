// `LEARNERS=300 bun test habits` prints the shares that docs/measurements.md quotes.
import { expect, test } from "bun:test";
import { habitsInAYear } from "../support/year.ts";

const LEARNERS = Number(process.env.LEARNERS ?? 3);

function share(name, learner, isTold) {
  const seeds = Array.from({ length: LEARNERS }, (_, n) => `${name} ${n}`);
  const told = seeds.filter((seed) => isTold(habitsInAYear(seed, learner))).length;
  if (process.env.LEARNERS) console.log(`${name}: ${((100 * told) / LEARNERS).toFixed(1)}%`);
  return told / LEARNERS;
}

test.serial.each([2, 7])(
  "a look on every workday of a year, with %d mistakes a day",
  (mistakesADay) => {
    const name = `${mistakesADay} a day`;
    expect(share(`${name}, false habit`, { mistakesADay }, ({ size }) => size)).toBeLessThan(0.05);
    const stops = { mistakesADay, stopsOn: 150 };
    expect(share(`${name}, real habit`, stops, (ids) => ids.has("the real one"))).toBe(1);
  },
);
