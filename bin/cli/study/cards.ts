// The user's mistakes as cards, and when each card is due.
import { type Clause, type Fix, toClauses } from "../../../hooks/lib/english/clauses.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import type { Filter } from "../../../hooks/lib/store/filter.ts";
import { mistakeOf } from "../../../hooks/lib/store/identity.ts";
import { midnight, parseStored, preciseNow } from "../../../hooks/lib/text/time.ts";
import { type CardNote, cardNotes } from "../queries/practice.ts";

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

export function toCards(notes: CardNote[]): Card[] {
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
