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

/** This many shared words are no coincidence. */
const SURE_OVERLAP = 4;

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
  const offset = first.tokens.findIndex((_, start) =>
    first.tokens
      .slice(start, start + second.tokens.length)
      .every((token, at) => bare(token) === bare(second.tokens[at])),
  );
  if (offset < 0 || !isSamePlace(first, second, offset)) return undefined;
  const moved = [...second.starts].map(([note, start]): [Member, number] => [note, start + offset]);
  const tokens = [...first.tokens, ...second.tokens.slice(first.tokens.length - offset)];
  return { tokens, starts: new Map([...first.starts, ...moved]) };
}

/** A prompt can have the same few words in two places, so a short match needs more evidence. */
function isSamePlace(first: Stretch<Note>, second: Stretch<Note>, offset: number): boolean {
  const shared = first.tokens.slice(offset, offset + second.tokens.length);
  const words = shared.map(bare).filter((token) => /^[\p{L}\p{N}]/u.test(token));
  if (shared.length === second.tokens.length) {
    const isShortWord = words.length < 2 && words.join("").length < 4;
    const isTypo = [...second.starts.keys()].some(({ rule_id }) => rule_id === SPELLING);
    return !isShortWord || isTypo || shared.length === first.tokens.length;
  }
  const changes = ({ starts }: Stretch<Note>, from: number): boolean =>
    [...starts].flatMap(editsOf).some((edit) => touches(edit, from, from + shared.length));
  return words.length >= SURE_OVERLAP || (words.length > 1 && (changes(first, offset) || changes(second, 0)));
}

/** A correction's edits, placed in its stretch. */
const editsOf = ([{ wrong, correct }, offset]: [Fix, number]): Edit[] =>
  diff(toTokens(wrong), toTokens(correct)).map(({ start, end, added }) => ({
    start: start + offset,
    end: end + offset,
    added,
  }));

/** A word that is added at either end counts too. */
const touches = ({ start, end }: Edit, from: number, to: number): boolean =>
  start === end ? from <= start && start <= to : start < to && from < end;

/** Where two corrections change the same words differently, the one that changes more wins. */
function applyFixes({ tokens, starts }: Stretch<Note>): Fix {
  const size = ({ wrong, correct }: Fix): number => editDistance(wrong, correct);
  const kept: Edit[] = [];
  for (const placed of [...starts].sort(([a], [b]) => size(b) - size(a))) {
    const edits = editsOf(placed).filter((edit) => !kept.some((other) => Bun.deepEquals(edit, other)));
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
  const meet = a.start <= b.end && b.start <= a.end;
  const addSameWord = a.added.some((token) => b.added.map(bare).includes(bare(token)));
  return overlap || (meet && addSameWord);
}
