// The rate of mistakes now, beside the rate at the start. It is a fact about Claude's notes, and no
// verdict on the user.
import { localDay, parseStored } from "#lib/time.ts";
import type { CountedTurn } from "../queries/rates.ts";
import { per100Words, type Total, totalOf } from "./counting.ts";

/** Each period has this many days of writing. In a short history, it has half of them. */
const MOST_DAYS = 30;
const FEWEST_DAYS = 10;
const FEWEST_ERRORS_BEYOND_CHANCE = 100;

/** `turns` are oldest first. Nothing while there is too little to compare. */
export function describeProgress(turns: CountedTurn[]): string | undefined {
  const days = [...Map.groupBy(turns, ({ ts }) => localDay(parseStored(ts))).values()];
  const length = Math.min(MOST_DAYS, Math.floor(days.length / 2));
  if (length < FEWEST_DAYS) return undefined;
  const first = days.slice(0, length).flat();
  const last = days.slice(-length).flat();
  const before = totalOf(first);
  const now = totalOf(last);

  const sentences = [
    `Claude noted ${describeChange(before, now)} at the start:`,
    `${per100Words(before).toFixed(2)} in the first ${length} days of writing,`,
    `and ${per100Words(now).toFixed(2)} in the last ${length}.`,
  ];
  if (mainModel(first) !== mainModel(last)) {
    sentences.push("The model has changed since then, and some models note more than others.");
  }
  if (Math.min(before.errors, now.errors) < FEWEST_ERRORS_BEYOND_CHANCE) {
    sentences.push("That may be only chance.");
  }
  return sentences.join(" ");
}

function describeChange(before: Total, now: Total): string {
  const percent = Math.round((100 * now.errors * before.words) / (before.errors * now.words)) - 100;
  if (!percent) return "as many mistakes per 100 words as";
  const amount = before.errors ? `${Math.abs(percent)}% ` : "";
  return `${amount}${percent < 0 ? "fewer" : "more"} mistakes per 100 words than`;
}

/** The one that marked the most words. A payload may add a size to its name, as in `[1m]`. */
function mainModel(turns: CountedTurn[]): string | undefined {
  const byModel = [...Map.groupBy(turns, ({ model }) => model?.replace(/\[.*/, ""))];
  byModel.sort(([, a], [, b]) => totalOf(b).words - totalOf(a).words);
  return byModel[0]?.[0];
}
