// Identical mistakes as one card, and when each card is due.
import type { Database } from "bun:sqlite";
import { SPELLING } from "../../hooks/lib/rules.ts";
import { digest } from "../../hooks/lib/store.ts";
import { comparable } from "../../hooks/lib/text.ts";
import { type Filter, IN_IDS, NEWEST_FIRST, select } from "./history.ts";
import { DAY_MS, parseStored, preciseNow } from "./time.ts";

/** Days until a card in each box returns. A miss goes to box 0, a hit to the next box. */
const WAIT_DAYS = [0, 1, 3, 7, 21, 60, 180];

interface Note {
  id: number;
  ts: string;
  wrong: string;
  correct: string;
  rule_id: string | null;
  explanation: string | null;
  box: number | null;
  drilled_at: string | null;
}

export interface Card extends Pick<Note, "wrong" | "correct" | "rule_id" | "explanation"> {
  /** The same on every machine. */
  key: string;
  ids: number[];
  box: number;
  /** Absent until the card is first answered. */
  due?: number;
}

/** Newest first. */
export function loadCards(db: Database, { sql, values }: Filter): Card[] {
  const notes = select<Note>(
    db,
    `select id, ts, wrong, correct, rule_id, explanation, box, drilled_at from notes
    where trim(wrong) <> '' and correct is not null and wrong <> correct and ${sql} ${NEWEST_FIRST}`,
    ...values,
  );
  const groups = Map.groupBy(notes, ({ wrong, correct }) => digest("card", comparable(wrong), comparable(correct)));
  return [...groups].map(([key, same]) => {
    const { wrong, correct, rule_id } = same[0] as Note;
    const explanation = same.find((note) => note.explanation)?.explanation ?? null;
    return { key, wrong, correct, rule_id, explanation, ids: same.map(({ id }) => id), ...schedule(same) };
  });
}

function schedule(notes: Note[]): Pick<Card, "box" | "due"> {
  const { box, drilled_at } = notes.reduce((last, note) =>
    (note.drilled_at ?? "") > (last.drilled_at ?? "") ? note : last,
  );
  if (!drilled_at) return { box: 0 };
  // Making the mistake again in a real prompt counts as a miss.
  const relapsed = notes.some((note) => !note.drilled_at && note.ts >= drilled_at.slice(0, 19));
  const current = relapsed ? 0 : Math.min(box ?? 0, WAIT_DAYS.length - 1);
  return { box: current, due: parseStored(drilled_at).getTime() + waitDays(current) * DAY_MS };
}

export const waitDays = (box: number): number => WAIT_DAYS[box] ?? 0;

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

/** Returns the card's new box. The state lives on its rows, so it is exported and forgotten with them. */
export function saveAnswer(db: Database, card: Card, hit: boolean): number {
  const box = hit ? Math.min(card.box + 1, WAIT_DAYS.length - 1) : 0;
  const update = `update notes set box = ?, drilled_at = ? where ${IN_IDS}`;
  db.query(update).run(box, preciseNow(), JSON.stringify(card.ids));
  return box;
}
