// The first months or weeks against the last ones, and how we say it.
import { daysAgo, localMonth, localWeek, parseStored } from "#lib/time.ts";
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

const UNITS = { month: localMonth, week: localWeek };
export type Unit = keyof typeof UNITS;

/** The main model is the one that marked the most words in this many last days. */
const MAIN_MODEL_DAYS = 14;

/** Oldest first. */
export function toPeriods<Dated extends { ts: string }>(
  rows: Dated[],
  unit: Unit,
): Map<string, Dated[]> {
  return Map.groupBy(rows, ({ ts }) => UNITS[unit](parseStored(ts)));
}

/** A payload may add the size of the context to the name, as in `[1m]`. */
const modelOf = ({ model }: CountedTurn): string => model?.replace(/\[.*/, "") ?? "";

function mainModel(turns: CountedTurn[]): string | undefined {
  const byModel = [...Map.groupBy(turns, modelOf)];
  byModel.sort(([, a], [, b]) => totalOf(b).words - totalOf(a).words);
  return byModel[0]?.[0];
}

export function currentModel(turns: CountedTurn[]): string | undefined {
  const since = daysAgo(MAIN_MODEL_DAYS, turns.at(-1)?.ts);
  return mainModel(turns.filter(({ ts }) => ts >= since));
}

/** Models differ in how much they note, so only one model's turns can show a change in the user. */
export const markedBy = (turns: CountedTurn[], model: string | undefined): CountedTurn[] =>
  turns.filter((turn) => modelOf(turn) === model);

interface Ends {
  earlier: CountedTurn[];
  later: CountedTurn[];
  verdict: Verdict;
}

function endsOf(turns: CountedTurn[], unit: Unit): Ends {
  const [earlier, later] = poolEnds([...toPeriods(turns, unit).values()]);
  return { earlier, later, verdict: compareRates(earlier, later) };
}

export function currentVerdict(turns: CountedTurn[], unit: Unit): Verdict {
  return endsOf(markedBy(turns, currentModel(turns)), unit).verdict;
}

/** Gives the change since the user's start. The verdict is from the current model alone. */
export function describeProgress(turns: CountedTurn[], unit: Unit): string {
  const model = currentModel(turns);
  const marked = markedBy(turns, model);
  const all = endsOf(turns, unit);
  const current = marked.length === turns.length ? all : endsOf(marked, unit);
  const { verdict } = current;
  const hasVerdict = verdict === "better" || verdict === "worse";
  if (all.verdict === "not enough data" && !hasVerdict) return tooEarly(unit);

  const sentences = [`Claude noted ${describeChange(all, unit)}`];
  const hasNewModel = mainModel(all.earlier) !== model;
  if (hasNewModel) {
    sentences.push("The model has changed since then, and some models note more than others.");
  }
  if (hasVerdict) {
    if (current !== all) {
      sentences.push(`The current model alone noted ${describeChange(current, unit)}`);
    }
    sentences.push(paint("bold", `Verdict: ${verdict}.`));
  } else if (!hasNewModel) {
    sentences.push("That may be only chance.");
  }
  return sentences.join(" ");
}

function tooEarly(unit: Unit): string {
  const amount = `${2 * FEWEST_DAYS} days of writing and ${2 * FEWEST_ERRORS} mistakes`;
  return `It is too early to compare. That needs two ${unit}s or more, with about ${amount}.`;
}

function describeChange({ earlier, later }: Ends, unit: Unit): string {
  const before = totalOf(earlier);
  const after = totalOf(later);
  const percent =
    Math.round((100 * after.errors * before.words) / (before.errors * after.words)) - 100;
  const amount = before.errors ? `${Math.abs(percent)}% ${percent < 0 ? "fewer" : "more"}` : "more";
  const change = percent
    ? `${amount} mistakes per 100 words than`
    : "as many mistakes per 100 words as";
  const rates = `${per100Words(before).toFixed(2)} then, and ${per100Words(after).toFixed(2)} in ${nameOf(later, unit)}`;
  return `${change} in ${nameOf(earlier, unit)}: ${rates}.`;
}

function nameOf(turns: CountedTurn[], unit: Unit): string {
  const names = [...toPeriods(turns, unit).keys()].map((name) =>
    unit === "week" ? name : monthName(name),
  );
  const span = [...new Set([names[0], names.at(-1)])].join(" to ");
  return unit === "week" ? `the ${names.length > 1 ? "weeks" : "week"} of ${span}` : span;
}

function monthName(month: string): string {
  return new Date(month).toLocaleString("en", { month: "long", year: "numeric", timeZone: "UTC" });
}
