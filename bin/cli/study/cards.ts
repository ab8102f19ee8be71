// The user's mistakes as cards: when each is due, how they serve as examples, and how their clauses are joined.
// One correction may quote words that another of its turn also holds, and each fixes only its own mistake.
import { SPELLING } from "../../../hooks/lib/english/rules.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import type { Filter } from "../../../hooks/lib/store/filter.ts";
import { mistakeOf } from "../../../hooks/lib/store/identity.ts";
import { bare, outline, toTokens } from "../../../hooks/lib/text.ts";
import { localTime, midnight, parseStored, preciseNow } from "../../../hooks/lib/time.ts";
import type { Fix, Pair } from "../../../hooks/lib/turn.ts";
import { applyEdits, diff, type Edit, editDistance } from "../diff.ts";
import { correctionsWithIds } from "../queries/edits.ts";
import { type CardNote, cardNotes, notesBeside } from "../queries/practice.ts";

/** Calendar days until a card in each box returns. A miss goes to box 0, a right answer to the next box. */
const WAIT_DAYS = [0, 1, 3, 7, 21, 60, 180];
const LAST_BOX = WAIT_DAYS.length - 1;
/** More than this is no turn: the shell version's backfill gave one time to a whole conversation. */
const MOST_PER_TURN = 40;

/** One clause, with every time that the user wrote it. */
export interface Card extends Clause<CardNote> {
  box: number;
  /** The midnight at which it is due. Absent until the card is first answered. */
  due?: string;
  /** The user made the mistake again after that answer. */
  relapsed?: boolean;
}

export const waitDays = (box: number): number => WAIT_DAYS[box] ?? 0;
export const nextBox = (box: number): number => Math.min(box + 1, LAST_BOX);

export function loadCards(db: Database, filter: Filter, newest = -1): Card[] {
  // A clause needs its other mistakes too, whatever their rules.
  const cards = toCards(cardNotes(db, { ...filter, rule: null }, newest));
  return cards.filter(({ notes }) => !filter.rule || notes.some(({ rule_id }) => rule_id === filter.rule));
}

function toCards(notes: CardNote[]): Card[] {
  const turns = [...Map.groupBy(notes, ({ turn }) => turn).values()];
  const clauses = turns
    .flatMap((turn) => (turn.length > MOST_PER_TURN ? turn.map((note) => [note]) : [turn]))
    .flatMap(toClauses);
  const repeats = Map.groupBy(clauses, mistakeOf);
  return [...repeats.values()].map((same) => {
    const { wrong, correct } = same[0] as Fix;
    const notes = same.flatMap(({ notes }) => notes);
    return { wrong, correct, notes, ...schedule(notes) };
  });
}

function schedule(notes: CardNote[]): Pick<Card, "box" | "due" | "relapsed"> {
  const { box, drilled_at } = notes.reduce((a, b) => ((b.drilled_at ?? "") > (a.drilled_at ?? "") ? b : a));
  if (!drilled_at) return { box: 0 };
  // Making the mistake again in a real prompt counts as a miss.
  const relapsed = notes.some((note) => !note.drilled_at && note.ts >= drilled_at.slice(0, 19));
  const current = relapsed ? 0 : Math.min(box ?? 0, LAST_BOX);
  return { box: current, due: midnight(parseStored(drilled_at), waitDays(current)), relapsed };
}

export const isDue = ({ due, box }: Card): boolean => due !== undefined && (box === 0 || due <= preciseNow());

/** Each different correction of a card once, with an explanation if any of its repeats has one. */
export function partsOf({ notes }: Card): CardNote[] {
  return [...Map.groupBy(notes, mistakeOf).values()].map((same) => ({
    ...(same[0] as CardNote),
    explanation: same.find(({ explanation }) => explanation)?.explanation ?? null,
  }));
}

export interface Example extends Fix {
  id: number;
  ts: string;
  explanation: string | null;
}

/** One of each mistake, in their order. */
const distinct = <Note extends Pair>(notes: Note[]): Note[] =>
  [...Map.groupBy(notes, mistakeOf).values()].flatMap((same) => same.slice(0, 1));

/** The right side has all the fixes of its clause, so it is good English. One clause gives one example. */
export function examplesFor(db: Database, ids: number[]): Example[] {
  const examples = ids.flatMap((id) => {
    const beside = correctionsWithIds(db, [id]).flatMap((note) => notesBeside(db, note));
    const card = toCards(beside).find(({ notes }) => notes.some((note) => note.id === id));
    const note = beside.find((note) => note.id === id);
    if (!card || !note) return [];
    return { id, ts: localTime(note.ts), wrong: card.wrong, correct: card.correct, explanation: note.explanation };
  });
  return distinct(examples);
}

/** `first` are the ids of corrections to show before them. */
export function latestExamples(db: Database, filter: Filter, count: number, first: number[] = []): Example[] {
  const latest = distinct(cardNotes(db, filter, 100 * count)).slice(0, 2 * count);
  return examplesFor(db, [...first, ...latest.map(({ id }) => id)]).slice(0, count);
}

type Note = Fix & { rule_id: string | null };

interface Clause<Member extends Note> extends Fix {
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
