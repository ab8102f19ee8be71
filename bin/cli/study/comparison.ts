// The first months or weeks against the last ones, and how we say it.
import { localMonth, localWeek, parseStored } from "#lib/time.ts";
import type { CountedTurn } from "../queries/rates.ts";
import { paint } from "../terminal.ts";
import {
  compareRates,
  FEWEST_DAYS,
  FEWEST_ERRORS,
  per100Words,
  poolEnds,
  totalOf,
  type Verdict,
} from "./verdict.ts";

/** `inAYear` limits how far back the verdict looks. */
const UNITS = {
  month: { inAYear: 12, nameOf: localMonth },
  week: { inAYear: 52, nameOf: localWeek },
};
type Unit = keyof typeof UNITS;

/** Oldest first. */
export const toPeriods = (turns: CountedTurn[], unit: Unit): Map<string, CountedTurn[]> =>
  Map.groupBy(turns, ({ ts }) => UNITS[unit].nameOf(parseStored(ts)));

export function compareEnds(turns: CountedTurn[], unit: Unit): { verdict: Verdict; text: string } {
  const [earlier, later] = poolEnds(
    [...toPeriods(turns, unit).values()].slice(-UNITS[unit].inAYear),
  );
  const verdict = compareRates(earlier, later);
  if (verdict === "not enough data") {
    const eachSide = `${FEWEST_DAYS} days of writing and about ${FEWEST_ERRORS} mistakes`;
    return {
      verdict,
      text: `To compare, we need two ${unit}s or more, with ${eachSide} on each side.`,
    };
  }
  const facts = describeChange(earlier, later, unit);
  if (verdict === "no clear change")
    return { verdict, text: `${facts} A change of this size can come from Claude.` };
  return { verdict, text: `${paint("bold", `Verdict: ${verdict}.`)} ${facts}` };
}

function describeChange(earlier: CountedTurn[], later: CountedTurn[], unit: Unit): string {
  const [before, after] = [totalOf(earlier), totalOf(later)];
  const percent =
    Math.round((100 * after.errors * before.words) / (before.errors * after.words)) - 100;
  const amount = before.errors ? `${Math.abs(percent)}% ${percent < 0 ? "fewer" : "more"}` : "more";
  const change = percent
    ? `${amount} mistakes per 100 words than`
    : "as many mistakes per 100 words as";
  const rates = `${per100Words(before).toFixed(2)} then, and ${per100Words(after).toFixed(2)} in ${nameOf(later, unit)}`;
  return `Claude noted ${change} in ${nameOf(earlier, unit)}: ${rates}.`;
}

function nameOf(turns: CountedTurn[], unit: Unit): string {
  const names = [...toPeriods(turns, unit).keys()].map((name) =>
    unit === "week" ? name : monthName(name),
  );
  const span = [...new Set([names[0], names.at(-1)])].join(" to ");
  return unit === "week" ? `the ${names.length > 1 ? "weeks" : "week"} of ${span}` : span;
}

function monthName(month: string): string {
  const year = month.startsWith(`${new Date().getFullYear()}-`) ? undefined : "numeric";
  return new Date(month).toLocaleString("en", { month: "long", year, timeZone: "UTC" });
}
