// Identical mistakes as one card, and when each card is due.
import { SPELLING } from "../english/rules.ts";
import type { CardNote } from "../store/cards.ts";
import { cardKey } from "../store/identity.ts";
import { DAY_MS, parseStored } from "../text/time.ts";

/** Days until a card in each box returns. A miss goes to box 0, a right answer to the next box. */
const WAIT_DAYS = [0, 1, 3, 7, 21, 60, 180];
const LAST_BOX = WAIT_DAYS.length - 1;

export interface Card extends Pick<CardNote, "wrong" | "correct" | "rule_id" | "explanation"> {
  /** The same on every machine. */
  key: string;
  ids: number[];
  box: number;
  /** Absent until the card is first answered. */
  due?: number;
}

export const waitDays = (box: number): number => WAIT_DAYS[box] ?? 0;
export const nextBox = (box: number): number => Math.min(box + 1, LAST_BOX);

export function toCards(notes: CardNote[]): Card[] {
  const groups = Map.groupBy(notes, cardKey);
  return [...groups].map(([key, same]) => {
    const { wrong, correct, rule_id } = same[0] as CardNote;
    const explanation = same.find((note) => note.explanation)?.explanation ?? null;
    return { key, wrong, correct, rule_id, explanation, ids: same.map(({ id }) => id), ...schedule(same) };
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

/** Due cards, longest overdue first; then new ones by how often their rule is broken, typos last. */
export function inDrillOrder(cards: Card[]): Card[] {
  const hits = new Map<string | null, number>();
  for (const { rule_id, ids } of cards) hits.set(rule_id, (hits.get(rule_id) ?? 0) + ids.length);
  const weight = ({ rule_id }: Card): number => (rule_id === SPELLING ? 0 : (hits.get(rule_id) ?? 0));
  const due = cards.filter(({ due, box }) => due !== undefined && (box === 0 || due <= Date.now()));
  const unseen = cards.filter(({ due }) => due === undefined);
  return [
    ...due.sort((a, b) => (a.due ?? 0) - (b.due ?? 0)),
    ...unseen.sort((a, b) => weight(b) - weight(a) || b.ids.length - a.ids.length),
  ];
}
