// When a question comes back. Cards and lesson sentences share these rules, which docs/learning.md lists.
import { daysAgo, midnight, parseStored, preciseNow } from "#lib/time.ts";
import type { Answer } from "#lib/turn.ts";
import type { CardCorrection } from "../queries/practice.ts";

/** `missed` and `once more` are the reviews. `known` is only filler, and `resting` is not asked. */
export type Standing = "new" | "missed" | "once more" | "known" | "resting";

type Try = Pick<Answer, "ts" | "result">;

const WEEK = 7;
const DROPPED_AFTER_DAYS = 30;

/** A correction's `box` is an index here: the calendar days that its card waits. */
const WAIT_DAYS = [0, 1, 3, WEEK, 21, 60, 180];
export const boxAfter = (result: Answer["result"]): number =>
  WAIT_DAYS.indexOf(result === "right" ? WEEK : 1);

/** `answers` are the question's first tries, oldest first. A lesson's sentence has no `corrections`. */
export function standingOf(answers: Try[], corrections: CardCorrection[] = []): Standing {
  const drilled = lastDrilled(corrections);
  const tries = answers.filter(({ result }) => result !== "skipped");
  const [last = drilled, before] = tries.slice(-2).reverse();
  if (!last) return "new";

  const isRecent = (ts: string): boolean => ts >= daysAgo(DROPPED_AFTER_DAYS);
  const hasWaited = (days: number): boolean => midnight(parseStored(last.ts), days) <= preciseNow();
  const unasked = corrections.filter(({ drilled_at }) => !drilled_at);
  // The user wrote the mistake again.
  if (unasked.some(({ ts }) => ts >= last.ts.slice(0, 19) && isRecent(ts))) return "missed";
  if (isRecent(last.ts)) {
    if (last.result !== "right") return hasWaited(1) ? "missed" : "resting";
    if (before && before.result !== "right") return hasWaited(WEEK) ? "once more" : "resting";
  }
  return hasWaited(Math.max(WEEK, drilled?.waitDays ?? 0)) ? "known" : "resting";
}

/** A card that an earlier version asked may have no answer under its key. Then its box tells how it went. */
function lastDrilled(corrections: CardCorrection[]): (Try & { waitDays?: number }) | undefined {
  const drilled = corrections.flatMap(({ drilled_at: ts, box }) =>
    ts && ts <= preciseNow() ? { ts, box } : [],
  );
  if (!drilled.length) return undefined;
  const { ts, box } = drilled.reduce((a, b) => (b.ts > a.ts ? b : a));
  return { ts, result: box ? "right" : "missed", waitDays: WAIT_DAYS[box ?? 0] };
}
