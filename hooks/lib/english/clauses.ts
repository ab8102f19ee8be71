// Corrections of one turn often quote the same words, and each fixes only its own mistake. This joins them.
import { comparable } from "../text/clean.ts";
import { diff, type Edit, editDistance } from "../text/diff.ts";
import { SPELLING } from "./rules.ts";

export interface Fix {
  wrong: string;
  correct: string;
}

type Note = Fix & { rule_id: string | null };

export interface Clause<Member extends Note> extends Fix {
  notes: Member[];
}

/** A stretch of the prompt, and the token at which each correction starts in it. */
interface Stretch<Member> {
  tokens: string[];
  starts: Map<Member, number>;
}

/** Words and marks, each with the space before it, so that joining them gives the text back. */
const toTokens = (text: string): string[] =>
  ` ${comparable(text).trim()}`.match(/ ?(?:[\p{L}\p{N}]+(?:['’]\p{L}+)*|\S)/gu) ?? [];

const bare = (token = ""): string => token.trim().toLowerCase();

/** Each correction ends up in exactly one clause. */
export function toClauses<Member extends Note>(notes: Member[]): Clause<Member>[] {
  const stretches = notes.reduce<Stretch<Member>[]>(
    (found, note) => addStretch(found, { tokens: toTokens(note.wrong), starts: new Map([[note, 0]]) }),
    [],
  );
  return stretches.map((stretch) => {
    const members = notes.filter((note) => stretch.starts.has(note));
    const { wrong, correct } = members.length === 1 ? (members[0] as Member) : applyFixes(stretch);
    return { wrong, correct, notes: members };
  });
}

function addStretch<Member extends Note>(stretches: Stretch<Member>[], next: Stretch<Member>): Stretch<Member>[] {
  for (const [at, other] of stretches.entries()) {
    const joined = join(other, next) ?? join(next, other);
    // The longer stretch may now reach a third one.
    if (joined) return addStretch(stretches.toSpliced(at, 1), joined);
  }
  return [...stretches, next];
}

/** Joins the two if the second starts inside the first. */
function join<Member extends Note>(first: Stretch<Member>, second: Stretch<Member>): Stretch<Member> | undefined {
  const sharedFrom = (start: number): string[] => second.tokens.slice(0, first.tokens.length - start);
  const offset = first.tokens.findIndex((_, start) =>
    sharedFrom(start).every((token, at) => bare(token) === bare(first.tokens[start + at])),
  );
  if (offset < 0 || !isSamePlace(sharedFrom(offset), first, second)) return undefined;
  const moved = [...second.starts].map(([note, start]): [Member, number] => [note, start + offset]);
  const tokens = [...first.tokens, ...second.tokens.slice(first.tokens.length - offset)];
  return { tokens, starts: new Map([...first.starts, ...moved]) };
}

/** One short word, such as "in", may be another "in" of the same prompt. */
function isSamePlace(shared: string[], first: Stretch<Note>, second: Stretch<Note>): boolean {
  const [word = "", ...more] = shared.map(bare).filter((token) => /^[\p{L}\p{N}]/u.test(token));
  if (more.length) return true;
  const isTypo = [...second.starts.keys()].some(({ rule_id }) => rule_id === SPELLING);
  return shared.length === second.tokens.length && (word.length > 3 || isTypo || shared.length === first.tokens.length);
}

/** Where two corrections change the same words differently, the one that changes more wins. */
function applyFixes({ tokens, starts }: Stretch<Note>): Fix {
  const size = ({ wrong, correct }: Fix): number => editDistance(wrong, correct);
  const kept: Edit[] = [];
  for (const [{ wrong, correct }, offset] of [...starts].sort(([a], [b]) => size(b) - size(a))) {
    const edits = diff(toTokens(wrong), toTokens(correct))
      .map(({ start, end, added }) => ({ start: start + offset, end: end + offset, added }))
      .filter((edit) => !kept.some((other) => Bun.deepEquals(edit, other)));
    // All or nothing, since half of a moved word would garble the sentence.
    if (!edits.some((edit) => kept.some((other) => clash(edit, other)))) kept.push(...edits);
  }
  const fixed = kept
    .sort((a, b) => b.start - a.start || b.end - a.end)
    .reduce((result, { start, end, added }) => result.toSpliced(start, end - start, ...added), tokens);
  return { wrong: tokens.join("").trim(), correct: fixed.join("").trim() };
}

function clash(a: Edit, b: Edit): boolean {
  const overlap = (a.start < b.end && b.start < a.end) || (a.start === b.start && a.end === b.end);
  const touch = a.start <= b.end && b.start <= a.end;
  const addSameWord = a.added.some((token) => b.added.map(bare).includes(bare(token)));
  return overlap || (touch && addSameWord);
}
