// The user's own mistakes as examples. The right side has all the fixes of its clause, so it is good English.
import type { Fix } from "../../../hooks/lib/english/clauses.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import type { Filter } from "../../../hooks/lib/store/filter.ts";
import { mistakeOf } from "../../../hooks/lib/store/identity.ts";
import { localTime } from "../../../hooks/lib/text/time.ts";
import { correctionsWithIds } from "../queries/forget.ts";
import { notesBeside } from "../queries/practice.ts";
import { latestDifferentIds } from "../queries/rates.ts";
import { toCards } from "./cards.ts";

export interface Example extends Fix {
  id: number;
  ts: string;
  explanation: string | null;
}

/** Corrections of one clause give one example. */
export function examplesFor(db: Database, ids: number[]): Example[] {
  const examples = ids.flatMap((id) => {
    const card = toCards(correctionsWithIds(db, [id]).flatMap((note) => notesBeside(db, note))).find(({ notes }) =>
      notes.some((note) => note.id === id),
    );
    const note = card?.notes.find((note) => note.id === id);
    if (!card || !note) return [];
    return { id, ts: localTime(note.ts), wrong: card.wrong, correct: card.correct, explanation: note.explanation };
  });
  return [...Map.groupBy(examples, mistakeOf).values()].flatMap((same) => same.slice(0, 1));
}

export const latestExamples = (db: Database, filter: Filter, count: number): Example[] =>
  examplesFor(db, latestDifferentIds(db, filter, 2 * count)).slice(0, count);
