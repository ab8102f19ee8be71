// The user's mistakes as cards: how they serve as examples, and how their clauses are joined.
// One correction may quote words that another of its turn also holds, and each fixes only its own mistake.
import { SPELLING } from "#lib/english/rules.ts";
import type { Database } from "#lib/store/database.ts";
import type { Filter } from "#lib/store/filter.ts";
import { mistakeOf } from "#lib/store/identity.ts";
import { bare, inOrder, outline, toTokens } from "#lib/text.ts";
import { localTime } from "#lib/time.ts";
import type { Fix, Pair } from "#lib/turn.ts";
import { applyEdits, diff, type Edit, editDistance } from "../diff.ts";
import { correctionsWithIds } from "../queries/edits.ts";
import { type CardCorrection, cardCorrections, correctionsBeside } from "../queries/practice.ts";

/** A bigger group is not one turn. The shell version's backfill gave one time to a whole conversation. */
const MOST_PER_TURN = 40;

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
  const clauses = turns
    .flatMap((turn) =>
      turn.length > MOST_PER_TURN ? turn.map((correction) => [correction]) : [turn],
    )
    .flatMap(toClauses);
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

/** The right side has all the fixes of its clause, so it is good English. One clause gives one example. */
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

type Ruled = Fix & { rule_id: string | null };

interface Clause<Member extends Ruled> extends Fix {
  corrections: Member[];
}

/** `inner` is the correction's quote. `outer` is the longest quote that holds it, from token number `offset`. */
type Placed<Member> = { correction: Member; inner: string; outer: string; offset: number };

/** Each correction ends up in exactly one clause. */
export function toClauses<Member extends Ruled>(corrections: Member[]): Clause<Member>[] {
  if (corrections.length === 1)
    return corrections.map(({ wrong, correct }) => ({ wrong, correct, corrections }));
  const quotes = corrections.map((correction) => ({
    correction,
    inner: outline(toTokens(correction.wrong)),
  }));
  const longestFirst = quotes
    .map(({ inner }) => inner)
    .sort((a, b) => b.length - a.length || inOrder(a, b));
  const placed = quotes.map(({ correction, inner }) => {
    // One short word, such as "in", can be in many places of a prompt.
    const isVague = /^ \S{1,3} $/.test(inner) && correction.rule_id !== SPELLING;
    const outer = (!isVague && longestFirst.find((other) => other.includes(inner))) || inner;
    return {
      correction,
      inner,
      outer,
      offset: outer.slice(0, outer.indexOf(inner)).split(" ").length - 1,
    };
  });
  return [...Map.groupBy(placed, ({ outer }) => outer).values()].map((group) => {
    // Ties go by the text and not by local ids, so the card and its key are the same on every machine.
    const sorted = group.toSorted((a, b) =>
      inOrder(mistakeOf(a.correction), mistakeOf(b.correction)),
    );
    const { wrong, correct } = (
      sorted.find(({ inner, outer }) => inner === outer) as Placed<Member>
    ).correction;
    const corrections = group.map(({ correction }) => correction);
    return {
      wrong,
      correct: group.length > 1 ? applyFixes(toTokens(wrong), sorted) : correct,
      corrections,
    };
  });
}

/** Where two corrections change the same words differently, the one that changes more wins. */
function applyFixes(tokens: string[], placed: Placed<Ruled>[]): string {
  const sized = placed.map((one) => ({
    ...one,
    size: editDistance(one.correction.wrong, one.correction.correct),
  }));
  const kept: Edit[] = [];
  for (const { correction, offset } of sized.sort((a, b) => b.size - a.size)) {
    const edits = diff(toTokens(correction.wrong), toTokens(correction.correct))
      .map(({ start, end, added }) => ({ start: start + offset, end: end + offset, added }))
      .filter((edit) => !kept.some((other) => Bun.deepEquals(edit, other)));
    // All or nothing, since half of a moved word would garble the sentence.
    if (!edits.some((edit) => kept.some((other) => clash(edit, other)))) kept.push(...edits);
  }
  return applyEdits(tokens, kept).join("").trim();
}

function clash(a: Edit, b: Edit): boolean {
  const overlap = (a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end);
  const meet = a.start <= b.end && b.start <= a.end;
  const addSameWord = a.added.some((token) => b.added.map(bare).includes(bare(token)));
  return overlap || (meet && addSameWord);
}
