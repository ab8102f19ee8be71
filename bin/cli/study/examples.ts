// The user's mistakes as examples: each one once, however often they wrote it.
import type { Filter } from "#lib/store/filter.ts";
import { cardKey } from "#lib/store/identity.ts";
import type { Database } from "#lib/store/sql.ts";
import { localTime } from "#lib/time.ts";
import {
  type CardCorrection,
  cardCorrections,
  cardCorrectionsWithId,
} from "../queries/practice.ts";

export type Example = Pick<CardCorrection, "id" | "ts" | "wrong" | "correct" | "explanation">;

/** Of a mistake's repeats, the first that has an explanation. */
export function distinctMistakes(corrections: CardCorrection[]): CardCorrection[] {
  const repeats = [...Map.groupBy(corrections, cardKey).values()];
  return repeats.flatMap((same) => same.find(({ explanation }) => explanation) ?? same.slice(0, 1));
}

/** `first` is the id of a correction to show before them. */
export function latestExamples(
  db: Database,
  filter: Filter,
  count: number,
  first?: number,
): Example[] {
  const named = first ? cardCorrectionsWithId(db, first) : [];
  const latest = distinctMistakes([...named, ...cardCorrections(db, filter, 100 * count)]);
  return latest.slice(0, count).map(({ id, ts, wrong, correct, explanation }) => {
    return { id, ts: localTime(ts), wrong, correct, explanation };
  });
}
