// The keys that say which correction, card or turn is which. They agree across machines and keep no text.
// They are stored format: test/unit/identity.test.ts pins each value.
import { masked } from "../secrets.ts";
import { comparable } from "../text.ts";
import type { Pair, Turn } from "../turn.ts";

export interface KeyedRow extends Required<Pair> {
  id: number;
  key: string;
  /** The key that it would have with its bullet's words. It is not exported. */
  bullet_key?: string | null;
  ts: string;
  turn_id: string | null;
  session_id: string | null;
  rule_id: string | null;
}

const digest = (...parts: unknown[]): string =>
  Bun.SHA256.hash(JSON.stringify(parts), "hex").slice(0, 32);

const sidesOf = ({ wrong, correct }: Pair): string[] => [
  comparable(wrong ?? ""),
  comparable(correct ?? ""),
];

/** Two corrections are the same mistake if this is equal, whatever their turns. */
export const mistakeOf = (pair: Pair): string => sidesOf(pair).join("\n");

/** A correction's identity: (turn, wrong, correct). An older row may hold a secret, so the text is masked first. */
export const turnKey = (turnId: string, pair: Pair): string =>
  digest("turn", turnId, ...sidesOf(masked(pair)));

/** Used in place of turnKey when the turn is unknown. */
export const sessionKey = (session: string | null, pair: Pair): string =>
  digest("session", session, ...sidesOf(masked(pair)));

/** Every key that a correction may have been stored under, given its quotes as they were masked then. */
export function possibleKeys({ id, alias, session_id }: Turn, quotes: Pair[]): string[] {
  const owners = [["turn", id], ["session", session_id], ...(alias ? [["turn", alias]] : [])];
  return quotes.flatMap((quote) => owners.map((owner) => digest(...owner, ...sidesOf(quote))));
}

/** For a correction whose turn has only a made-up id, until the transcript shows the real one. */
export const guessKey = (turnId: string, pair: Pair): string =>
  digest("guess", turnKey(turnId, pair));

/** For a row of the shell version. Identical rows are numbered from 0. */
export const shellKey = ({ ts, session_id, wrong, correct }: KeyedRow, copy: number): string =>
  digest(digest("shell", ts, session_id, wrong, correct), copy);

/** A mistake's answers are stored under this key. It is also the note's GUID in Anki. */
export const cardKey = (pair: Pair): string => digest("card", ...sidesOf(pair));

export const lessonKey = (sentence: string): string => digest("lesson", sentence);

/** An answer in the quiz of /english. */
export const quizKey = (turnId: string, rule: string): string => digest("quiz", turnId, rule);

/** Marks a whole turn as forgotten, with all its corrections. */
export const wholeTurnKey = (turnId: string): string => digest("whole turn", turnId);

/** For a turn that the client did not name: by its time, or else by its text. */
export const madeUpTurnId = (session: string | null, time: number | null, text: string): string =>
  `${session}@${time ?? Bun.hash(text)}`;
