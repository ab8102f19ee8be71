// Whether two error rates differ by more than chance. docs/learning.md states the method.
import { localDay, parseStored } from "../../../hooks/lib/time.ts";

export interface Day {
  words: number;
  errors: number;
}

export type Verdict = "better" | "worse" | "no clear change" | "not enough data";

/** With fewer errors to expect on either side, the test says little. */
export const FEWEST_ERRORS = 15;
/** About what it takes to show a drop of a quarter. Pooling more would only blur a recent change. */
const POOLED_ERRORS = 200;
/** With fewer days on either side, we cannot tell how much the days vary. */
export const FEWEST_DAYS = 3;

export const totalOf = (days: Day[]): Day => ({
  words: days.reduce((sum, { words }) => sum + words, 0),
  errors: days.reduce((sum, { errors }) => sum + errors, 0),
});

export const byDay = (turns: (Day & { ts: string })[]): Day[] =>
  [...Map.groupBy(turns, ({ ts }) => localDay(parseStored(ts))).values()].map(totalOf);

export const per100Words = ({ words, errors }: Day): number => Math.round((errors / words) * 10_000) / 100;

/** A quasi-Poisson test on the log of the rate ratio. */
export function compareRates(earlier: Day[], later: Day[]): Verdict {
  if (Math.min(earlier.length, later.length) < FEWEST_DAYS) return "not enough data";
  const [before, after] = [totalOf(earlier), totalOf(later)];
  const sharedRate = (before.errors + after.errors) / (before.words + after.words);
  if (sharedRate * Math.min(before.words, after.words) < FEWEST_ERRORS) return "not enough data";

  // Mistakes come in bursts, so the margin widens by how much the days vary beyond pure chance.
  const freedom = earlier.length + later.length - 2;
  const dispersion = Math.max(1, (pearson(earlier) + pearson(later)) / freedom);
  // Half an error on each side keeps a count of zero finite.
  const [a, b] = [before.errors + 0.5, after.errors + 0.5];
  const ratio = b / after.words / (a / before.words);
  const margin = Math.exp(t95(freedom) * Math.sqrt(dispersion * (1 / a + 1 / b)));
  // The 95% interval for the later rate divided by the earlier one.
  const [low, high] = [ratio / margin, ratio * margin];
  return high < 1 ? "better" : low > 1 ? "worse" : "no clear change";
}

/** Student's t for a 95% interval, by its Cornish-Fisher series. From 4 degrees of freedom it is right within 0.01. */
const t95 = (freedom: number): number => 1.96 + 2.372 / freedom + 2.823 / freedom ** 2 + 2.556 / freedom ** 3;

/** Pearson's chi-squared: how far the days are from one steady rate. */
function pearson(days: Day[]): number {
  const total = totalOf(days);
  if (!total.errors) return 0;
  return days.reduce((sum, { words, errors }) => {
    const expected = (words * total.errors) / total.words;
    return sum + (errors - expected) ** 2 / expected;
  }, 0);
}

/**
 * The first and the last periods, oldest first, each pooled until it is big enough or holds half the words.
 * Sizes follow words and the overall rate, never a period's own errors, which would bias the test.
 */
export function poolEnds<Period extends Day>(periods: Period[]): [earlier: Period[], later: Period[]] {
  const { words, errors } = totalOf(periods);
  const target = Math.min(words / 2, (POOLED_ERRORS * words) / errors);
  const take = (candidates: Period[]): Period[] => {
    const pool: Period[] = [];
    for (const period of candidates) {
      const pooled = totalOf(pool).words;
      if (pooled >= target / 2 && pooled + period.words / 2 > target) break;
      pool.push(period);
    }
    return pool;
  };
  const later = take(periods.slice(1).reverse()).reverse();
  return [take(periods.slice(0, periods.length - later.length)), later];
}
