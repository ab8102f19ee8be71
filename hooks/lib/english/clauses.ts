// One correction may quote words that another also holds, and each fixes only its own mistake. This joins them.
import { bare, outline, toTokens } from "../text/clean.ts";
import { applyEdits, diff, type Edit, editDistance } from "../text/diff.ts";
import { SPELLING } from "./rules.ts";

export interface Fix {
  wrong: string;
  correct: string;
}

type Note = Fix & { rule_id: string | null };

export interface Clause<Member extends Note> extends Fix {
  notes: Member[];
}

/** A correction's outline, the longest one that holds it, and the token at which it starts there. */
type Placed<Member> = { note: Member; inner: string; outer: string; offset: number };

/** Each correction ends up in exactly one clause. */
export function toClauses<Member extends Note>(notes: Member[]): Clause<Member>[] {
  if (notes.length === 1) return notes.map(({ wrong, correct }) => ({ wrong, correct, notes }));
  const quotes = notes.map((note) => ({ note, inner: outline(toTokens(note.wrong)) }));
  const longestFirst = quotes.map(({ inner }) => inner).sort((a, b) => b.length - a.length);
  const placed = quotes.map(({ note, inner }) => {
    // One short word, such as "in", can be in many places of a prompt.
    const isVague = /^ \S{1,3} $/.test(inner) && note.rule_id !== SPELLING;
    const outer = (!isVague && longestFirst.find((other) => other.includes(inner))) || inner;
    return { note, inner, outer, offset: outer.slice(0, outer.indexOf(inner)).split(" ").length - 1 };
  });
  return [...Map.groupBy(placed, ({ outer }) => outer).values()].map((group) => {
    const { wrong, correct } = (group.find(({ inner, outer }) => inner === outer) as Placed<Member>).note;
    const notes = group.map(({ note }) => note);
    return { wrong, correct: group.length > 1 ? applyFixes(toTokens(wrong), group) : correct, notes };
  });
}

/** Where two corrections change the same words differently, the one that changes more wins. */
function applyFixes(tokens: string[], placed: Placed<Note>[]): string {
  const sized = placed.map(({ note, offset }) => ({ ...note, offset, size: editDistance(note.wrong, note.correct) }));
  const kept: Edit[] = [];
  for (const { wrong, correct, offset } of sized.sort((a, b) => b.size - a.size)) {
    const edits = diff(toTokens(wrong), toTokens(correct))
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
