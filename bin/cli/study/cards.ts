// The user's mistakes as cards, and as examples.

import type { Filter } from "#lib/store/filter.ts";
import { mistakeOf } from "#lib/store/identity.ts";
import type { Database } from "#lib/store/sql.ts";
import { localTime } from "#lib/time.ts";
import type { Fix, Pair } from "#lib/turn.ts";
import { correctionsWithIds } from "../queries/edits.ts";
import { type CardCorrection, cardCorrections, correctionsBeside } from "../queries/practice.ts";
import { type Clause, toClauses } from "./clauses.ts";

/** One clause, with every time that the user wrote it. */
export type Card = Clause<CardCorrection>;

export function loadCards(db: Database, filter: Filter): Card[] {
  // A clause needs its other mistakes too, whatever their rules.
  const cards = toCards(cardCorrections(db, { ...filter, rule: null }, -1));
  return cards.filter(
    ({ corrections }) => !filter.rule || corrections.some(({ rule_id }) => rule_id === filter.rule),
  );
}

function toCards(corrections: CardCorrection[]): Card[] {
  const turns = [...Map.groupBy(corrections, ({ turn }) => turn).values()];
  const clauses = turns.flatMap(toClauses);
  const repeats = Map.groupBy(clauses, mistakeOf);
  return [...repeats.values()].map((same) => {
    const { wrong, correct } = same[0] as Fix;
    return { wrong, correct, corrections: same.flatMap(({ corrections }) => corrections) };
  });
}

/** Each different correction of a card once, by a repeat that has an explanation if any has. */
export function partsOf({ corrections }: Card): CardCorrection[] {
  const repeats = [...Map.groupBy(corrections, mistakeOf).values()];
  return repeats.flatMap((same) => same.find(({ explanation }) => explanation) ?? same.slice(0, 1));
}

export interface Example extends Fix {
  id: number;
  ts: string;
  explanation: string | null;
}

/** One of each mistake, in their order. */
const distinct = <One extends Pair>(corrections: One[]): One[] =>
  [...Map.groupBy(corrections, mistakeOf).values()].flatMap((same) => same.slice(0, 1));

/**
 * The right side has all the fixes of its clause, so it is good English. One clause gives one
 * example.
 */
export function examplesFor(db: Database, ids: number[]): Example[] {
  const examples = ids.flatMap((id) => {
    const beside = correctionsWithIds(db, [id]).flatMap((correction) =>
      correctionsBeside(db, correction),
    );
    const card = toCards(beside).find(({ corrections }) =>
      corrections.some((correction) => correction.id === id),
    );
    const own = beside.find((correction) => correction.id === id);
    if (!card || !own) return [];
    return {
      id,
      ts: localTime(own.ts),
      wrong: card.wrong,
      correct: card.correct,
      explanation: own.explanation,
    };
  });
  return distinct(examples);
}

/** `first` are the ids of corrections to show before them. */
export function latestExamples(
  db: Database,
  filter: Filter,
  count: number,
  first: number[] = [],
): Example[] {
  const latest = distinct(cardCorrections(db, filter, 100 * count)).slice(0, 2 * count);
  return examplesFor(db, [...first, ...latest.map(({ id }) => id)]).slice(0, count);
}
