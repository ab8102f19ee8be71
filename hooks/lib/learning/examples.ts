// The user's own mistakes as examples. The right side has all the fixes of its clause, so it is good English.
import type { Fix } from "../english/clauses.ts";
import { notesBeside } from "../store/cards.ts";
import type { Database } from "../store/database.ts";
import type { Filter } from "../store/filter.ts";
import { latestDifferentIds } from "../store/rates.ts";
import { localTime } from "../text/time.ts";
import { toCards } from "./cards.ts";

export interface Example extends Fix {
  id: number;
  ts: string;
  explanation: string | null;
}

/** Corrections of one clause give one example. */
export function examplesFor(db: Database, ids: number[]): Example[] {
  const examples = ids.flatMap((id) => {
    const card = toCards(notesBeside(db, id)).find(({ notes }) => notes.some((note) => note.id === id));
    const note = card?.notes.find((note) => note.id === id);
    if (!card || !note) return [];
    return { id, ts: localTime(note.ts), wrong: card.wrong, correct: card.correct, explanation: note.explanation };
  });
  return examples.filter(
    ({ wrong, correct }, at) =>
      at === examples.findIndex((other) => other.wrong === wrong && other.correct === correct),
  );
}

export const latestExamples = (db: Database, filter: Filter, count: number): Example[] =>
  examplesFor(db, latestDifferentIds(db, filter, 2 * count)).slice(0, count);
