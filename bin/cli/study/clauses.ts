// Joins the corrections of a turn into clauses. One correction may quote words that another also
// holds, and each fixes only its own mistake.
import { SPELLING } from "#lib/english/rules.ts";
import { mistakeOf } from "#lib/store/identity.ts";
import { bare, inOrder, outline, toTokens } from "#lib/text.ts";
import type { Fix } from "#lib/turn.ts";
import { applyEdits, diff, type Edit, editDistance } from "../diff.ts";

/** A bigger group is not one turn. The shell version gave one time to a whole conversation. */
const MOST_PER_TURN = 40;

type Ruled = Fix & { rule_id: string | null };

export interface Clause<Member extends Ruled> extends Fix {
  corrections: Member[];
}

/**
 * `inner` is the correction's quote. `outer` is the longest quote that holds it, from token number
 * `offset`.
 */
type Placed<Member> = { correction: Member; inner: string; outer: string; offset: number };

/** For the corrections of one turn. Each ends up in exactly one clause. */
export function toClauses<Member extends Ruled>(corrections: Member[]): Clause<Member>[] {
  if (corrections.length === 1 || corrections.length > MOST_PER_TURN) {
    return corrections.map((one) => ({
      wrong: one.wrong,
      correct: one.correct,
      corrections: [one],
    }));
  }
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
    // Ties go by the text and not by local ids, so the card and its key are the same on every
    // machine.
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
