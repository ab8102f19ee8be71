// The user's mistakes as cards, and when each card is due.
import { type Clause, type Fix, toClauses } from "../english/clauses.ts";
import { type CardNote, cardNotes } from "../store/cards.ts";
import type { Database } from "../store/database.ts";
import { EVERYTHING, type Filter } from "../store/filter.ts";
import { cardKey } from "../store/identity.ts";
import { comparable } from "../text/clean.ts";
import { DAY_MS, parseStored } from "../text/time.ts";

/** Days until a card in each box returns. A miss goes to box 0, a right answer to the next box. */
const WAIT_DAYS = [0, 1, 3, 7, 21, 60, 180];
const LAST_BOX = WAIT_DAYS.length - 1;
/** A backlog of hundreds would put anyone off. */
const MOST_NEW_WAITING = 10;
/** More than this is no turn: the shell version's backfill gave one time to a whole conversation. */
const MOST_PER_TURN = 40;

/** One clause, with every time that the user wrote it. */
export interface Card extends Clause<CardNote> {
  box: number;
  /** Absent until the card is first answered. */
  due?: number;
}

export const waitDays = (box: number): number => WAIT_DAYS[box] ?? 0;
export const nextBox = (box: number): number => Math.min(box + 1, LAST_BOX);

export function loadCards(db: Database, filter: Filter = EVERYTHING): Card[] {
  // A clause needs its other mistakes too, whatever their rules.
  const cards = toCards(cardNotes(db, { ...filter, rule: null }));
  return cards.filter(({ notes }) => !filter.rule || notes.some(({ rule_id }) => rule_id === filter.rule));
}

export function toCards(notes: CardNote[]): Card[] {
  const turns = [...Map.groupBy(notes, ({ turn }) => turn).values()];
  const clauses = turns
    .flatMap((turn) => (turn.length > MOST_PER_TURN ? turn.map((note) => [note]) : [turn]))
    .flatMap(toClauses);
  const repeats = Map.groupBy(clauses, ({ wrong, correct }) => `${comparable(wrong)}\n${comparable(correct)}`);
  return [...repeats.values()].map((same) => {
    const { wrong, correct } = same[0] as Fix;
    const notes = same.flatMap(({ notes }) => notes);
    return { wrong, correct, notes, ...schedule(notes) };
  });
}

function schedule(notes: CardNote[]): Pick<Card, "box" | "due"> {
  const { box, drilled_at } = notes.reduce((a, b) => ((b.drilled_at ?? "") > (a.drilled_at ?? "") ? b : a));
  if (!drilled_at) return { box: 0 };
  // Making the mistake again in a real prompt counts as a miss.
  const relapsed = notes.some((note) => !note.drilled_at && note.ts >= drilled_at.slice(0, 19));
  const current = relapsed ? 0 : Math.min(box ?? 0, LAST_BOX);
  return { box: current, due: parseStored(drilled_at).getTime() + waitDays(current) * DAY_MS };
}

export const isDue = ({ due, box }: Card): boolean => due !== undefined && (box === 0 || due <= Date.now());
export const isNew = ({ due }: Card): boolean => due === undefined;

export const countWaiting = (cards: Card[]): number =>
  cards.filter(isDue).length + Math.min(MOST_NEW_WAITING, cards.filter(isNew).length);

/** Each different correction of a card once, with an explanation if any of its repeats has one. */
export function partsOf({ notes }: Card): CardNote[] {
  return [...Map.groupBy(notes, cardKey).values()].map((same) => ({
    ...(same[0] as CardNote),
    explanation: same.find(({ explanation }) => explanation)?.explanation ?? null,
  }));
}
