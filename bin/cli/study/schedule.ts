// When a question comes back. Cards and lesson sentences share these rules, which docs/reference.md
// lists.
import { PORTUGUESE_WORD } from "#lib/english/rules.ts";
import { daysAgo, midnight, parseStored, preciseNow } from "#lib/time.ts";
import type { Answer } from "#lib/turn.ts";
import type { CardCorrection } from "../queries/practice.ts";
import type { Question } from "./questions.ts";

/** `missed` and `once more` are the reviews. `known` is only filler, and `resting` is not asked. */
export type Standing = "new" | "missed" | "once more" | "known" | "resting";

/** `waitDays` is how long a known question rests, if that is not a week. */
type Try = Pick<Answer, "ts" | "result"> & { waitDays?: number };

const WEEK = 7;
const DROPPED_AFTER_DAYS = 30;

/** `answers` are the question's first tries, oldest first, without the skipped ones. */
export function standingOf(answers: Try[], { rule, corrections }: Question): Standing {
  const tries = withOldBox(answers, corrections);
  const last = tries.at(-1);
  if (!last) return "new";
  if (corrections.some(({ ts }) => isWrittenAgain(ts, last))) return "missed";
  const before = tries.at(-2);
  // A word stays only after it was recalled twice.
  const needsMore = before ? before.result !== "right" : rule === PORTUGUESE_WORD;
  const { standing, days } = nextReview(last, needsMore);
  return midnight(parseStored(last.ts), days) <= preciseNow() ? standing : "resting";
}

const isRecent = (ts: string): boolean => ts >= daysAgo(DROPPED_AFTER_DAYS);

/** Another machine's clock may be ahead, and no answer can come after a time in the future. */
function isWrittenAgain(ts: string, last: Try): boolean {
  return ts > last.ts && ts <= preciseNow() && isRecent(ts);
}

function nextReview(last: Try, needsMore: boolean): { standing: Standing; days: number } {
  if (isRecent(last.ts)) {
    if (last.result !== "right") return { standing: "missed", days: 1 };
    if (needsMore) return { standing: "once more", days: WEEK };
  }
  return { standing: "known", days: Math.max(WEEK, last.waitDays ?? 0) };
}

/** The days that a card rests in each box. Box 0 is a miss. */
const DAYS_IN_BOX = [0, 1, 3, 7, 21, 60, 180];

/** Older releases kept a card's last try on its corrections, and sometimes nowhere else. */
function withOldBox(tries: Try[], corrections: CardCorrection[]): Try[] {
  const drilled = corrections.flatMap(({ drilled_at: ts, box }) =>
    ts && ts <= preciseNow() ? { ts, box: box ?? 0 } : [],
  );
  if (!drilled.length) return tries;
  const { ts, box } = drilled.reduce((a, b) => (b.ts > a.ts ? b : a));
  const waitDays = DAYS_IN_BOX[box];
  if (tries.every((one) => one.ts > ts)) {
    return [{ ts, result: box ? "right" : "missed", waitDays }, ...tries];
  }
  return tries.map((one) => (one.ts <= ts ? { ...one, waitDays } : one));
}
