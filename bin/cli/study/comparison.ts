// Two rates in plain words. docs/learning.md has the method.
import type { CountedTurn } from "../queries/reports.ts";
import { paint } from "../terminal.ts";
import { type Comparison, countingChange, toPeriods, type Unit } from "./progress.ts";
import { type Day, FEWEST_DAYS, FEWEST_ERRORS, per100Words, totalOf } from "./verdict.ts";

const ENDINGS = {
  better: "That is more than luck.",
  worse: "That is more than bad luck.",
  maybeBetter: "Promising, but too early to be sure.",
  maybeWorse: "It may be only bad luck.",
};
/** A smaller change is not worth a number. */
const ABOUT_THE_SAME = 5;

export const rateOf = (turns: Day[]): string => per100Words(totalOf(turns)).toFixed(2);

export function describeVerdict(comparison: Comparison, unit: Unit): string {
  return `${paint("bold", `Verdict: ${comparison.verdict}.`)} ${describeEnds(comparison, unit)}`;
}

function describeEnds({ verdict, earlier, later }: Comparison, unit: Unit): string {
  if (verdict === "not enough data") {
    const eachSide = `${FEWEST_DAYS} days of writing and about ${FEWEST_ERRORS} mistakes`;
    return `To compare, we need two ${unit}s or more, with ${eachSide} on each side.`;
  }
  const [before, after] = [totalOf(earlier), totalOf(later)];
  const rates = `Per 100 words, you had ${rateOf(earlier)} then, and ${rateOf(later)} in ${nameOf(later, unit)}.`;
  const percent = Math.round(100 * (after.errors / after.words / (before.errors / before.words) - 1));
  if (verdict === "no clear change" && Math.abs(percent) < ABOUT_THE_SAME) {
    return `About as many mistakes as in ${nameOf(earlier, unit)}. ${rates}`;
  }
  const amount = before.errors ? `About ${Math.abs(percent)}% ${percent < 0 ? "fewer" : "more"}` : "More";
  const unsure = percent < 0 ? "maybeBetter" : "maybeWorse";
  const ending = ENDINGS[verdict === "no clear change" ? unsure : verdict];
  return `${amount} mistakes than in ${nameOf(earlier, unit)}. ${ending} ${rates}`;
}

function nameOf(turns: CountedTurn[], unit: Unit): string {
  const names = toPeriods(turns, unit).map(({ name }) => (unit === "week" ? name : monthName(name)));
  const span = [...new Set([names[0], names.at(-1)])].join(" to ");
  return unit === "week" ? `the ${names.length > 1 ? "weeks" : "week"} of ${span}` : span;
}

function monthName(month: string): string {
  const year = month.startsWith(`${new Date().getFullYear()}-`) ? undefined : "numeric";
  return new Date(month).toLocaleString("en", { month: "long", year, timeZone: "UTC" });
}

const TRENDS = {
  better: "It is getting better.",
  worse: "It is getting worse.",
  "no clear change": "No clear change.",
};

/** It shows the rates that were tested, since the counts also change with how much the user wrote. */
export function describeTrend({ verdict, earlier, later }: Comparison, days: string): string {
  if (verdict === "not enough data") return "Too few to show a change.";
  return `Per 100 words: ${rateOf(later)}, and ${rateOf(earlier)} in the ${days} before. ${TRENDS[verdict]}`;
}

/** Says which side of a change of contract a comparison used. Nothing if the turns have only one side. */
export function describeSide(turns: CountedTurn[], { later }: Comparison): string | undefined {
  const day = countingChange(turns);
  const side = later[0] && later[0].contract !== turns.at(-1)?.contract ? "before" : "after";
  return day ? `The way of counting changed on ${day}, so this compares only prompts from ${side} that.` : undefined;
}
