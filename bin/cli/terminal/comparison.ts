// Two rates in plain words. docs/learning.md has the method.
import type { Period, Progress, Unit } from "../../../hooks/lib/learning/progress.ts";
import {
  byDay,
  compareRates,
  FEWEST_DAYS,
  FEWEST_ERRORS,
  per100Words,
  totalOf,
  type Verdict,
} from "../../../hooks/lib/learning/verdict.ts";
import type { CountedTurn } from "../../../hooks/lib/store/rates.ts";

const ENDINGS = {
  better: "That is more than luck.",
  worse: "That is more than bad luck.",
  maybeBetter: "Promising, but too early to be sure.",
  maybeWorse: "It may be only bad luck.",
};
/** A smaller change is not worth a number. */
const ABOUT_THE_SAME = 5;

export function describeProgress({ verdict, earlier, later }: Progress, unit: Unit): string {
  if (verdict === "not enough data") {
    const eachSide = `${FEWEST_DAYS} days of writing and about ${FEWEST_ERRORS} mistakes`;
    return `To compare, we need two ${unit}s or more, with ${eachSide} on each side.`;
  }
  const [before, after] = [totalOf(earlier), totalOf(later)];
  const rates = `Per 100 words, you had ${per100Words(before).toFixed(2)} then, and ${per100Words(after).toFixed(2)} in ${nameOf(later, unit)}.`;
  const percent = Math.round(100 * (after.errors / after.words / (before.errors / before.words) - 1));
  if (verdict === "no clear change" && Math.abs(percent) < ABOUT_THE_SAME) {
    return `About as many mistakes as in ${nameOf(earlier, unit)}. ${rates}`;
  }
  const amount = before.errors ? `About ${Math.abs(percent)}% ${percent < 0 ? "fewer" : "more"}` : "More";
  const unsure = percent < 0 ? "maybeBetter" : "maybeWorse";
  const ending = ENDINGS[verdict === "no clear change" ? unsure : verdict];
  return `${amount} mistakes than in ${nameOf(earlier, unit)}. ${ending} ${rates}`;
}

function nameOf(periods: Period[], unit: Unit): string {
  const names = periods.map(({ name }) => (unit === "week" ? name : monthName(name)));
  const span = [...new Set([names[0], names.at(-1)])].join(" to ");
  return unit === "week" ? `the ${names.length > 1 ? "weeks" : "week"} of ${span}` : span;
}

function monthName(month: string): string {
  const year = month.startsWith(`${new Date().getFullYear()}-`) ? undefined : "numeric";
  return new Date(month).toLocaleString("en", { month: "long", year, timeZone: "UTC" });
}

const WEEK_VERDICTS: Record<Verdict, string> = {
  better: "That is better.",
  worse: "That is worse.",
  "no clear change": "No clear change.",
  "not enough data": "Too early to compare.",
};

export function describeWeeks(last: CountedTurn[], current: CountedTurn[]): string {
  const rate = (turns: CountedTurn[]): string => per100Words(totalOf(turns)).toFixed(1);
  if (!current.length)
    return `No prompts yet.${last.length ? ` Last week: ${rate(last)} mistakes per 100 words.` : ""}`;
  const now = `${rate(current)} mistakes per 100 words.`;
  if (!last.length) return now;
  return `${now} Last week: ${rate(last)}. ${WEEK_VERDICTS[compareRates(byDay(last), byDay(current))]}`;
}

export const describeCountingChange = (day: string): string =>
  `The way of counting changed on ${day}, when english-notes was updated. That alone can change the numbers.`;
