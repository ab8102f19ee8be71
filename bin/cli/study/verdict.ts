// Whether the rate of mistakes changed by more than chance. docs/reference.md has the method.
import { localDay, parseStored } from "#lib/time.ts";

export interface Total {
  words: number;
  errors: number;
}

type Dated = Total & { ts: string };

export type Verdict = "better" | "worse" | "no clear change" | "not enough data";

/** What each side needs: days of writing, and mistakes to expect at the rate of both. */
export const FEWEST_DAYS = 10;
export const FEWEST_ERRORS = 10;
/**
 * Other projects or another contract can move the count by a quarter, so only a halving or a
 * doubling counts.
 */
const LEAST_FACTOR = 2;
/** The user looks every day, so chance gets many tries. */
const LEAST_DEVIATIONS = 3;
/** A bigger group would only blur a recent change. */
const POOLED_ERRORS = 200;

export const totalOf = (turns: Total[]): Total => ({
  words: turns.reduce((sum, { words }) => sum + words, 0),
  errors: turns.reduce((sum, { errors }) => sum + errors, 0),
});

export const per100Words = ({ words, errors }: Total): number =>
  Math.round((errors / words) * 10_000) / 100;

function isEnough(side: Dated[], all: Total): boolean {
  const days = new Set<string>();
  const hasDays = side.some(({ ts }) => days.add(localDay(parseStored(ts))).size >= FEWEST_DAYS);
  return hasDays && totalOf(side).words * all.errors >= FEWEST_ERRORS * all.words;
}

export function compareRates(earlier: Dated[], later: Dated[]): Verdict {
  const before = totalOf(earlier);
  const after = totalOf(later);
  const both = totalOf([before, after]);
  if (!isEnough(earlier, both) || !isEnough(later, both)) return "not enough data";

  // With no change, the mistakes would split as the words do.
  const share = after.words / both.words;
  const deviations =
    (after.errors - both.errors * share) / Math.sqrt(both.errors * share * (1 - share));
  if (Math.abs(deviations) < LEAST_DEVIATIONS) return "no clear change";
  const ratio = (after.errors * before.words) / (before.errors * after.words);
  if (ratio <= 1 / LEAST_FACTOR) return "better";
  return ratio >= LEAST_FACTOR ? "worse" : "no clear change";
}

/**
 * The turns of the first periods and of the last ones, oldest first.
 * The size of a group follows words and the overall rate, never its own errors, which would bias
 * the test.
 */
export function poolEnds<Turn extends Dated>(periods: Turn[][]): [earlier: Turn[], later: Turn[]] {
  const all = totalOf(periods.flat());
  const target = Math.min(all.words / 2, (POOLED_ERRORS * all.words) / all.errors);
  const countNeeded = (candidates: Turn[][]): number => {
    const count = candidates.findIndex((next, at) => {
      const pool = candidates.slice(0, at).flat();
      const { words } = totalOf(pool);
      return words >= target / 2 && words + totalOf(next).words / 2 > target && isEnough(pool, all);
    });
    return count < 0 ? candidates.length : count;
  };
  const rest = periods.slice(0, periods.length - countNeeded(periods.slice(1).reverse()));
  return [rest.slice(0, countNeeded(rest)).flat(), periods.slice(rest.length).flat()];
}
