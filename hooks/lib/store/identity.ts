// The keys that say which correction, card or turn is which. They agree across machines, and keep
// no text. They are stored format: test/unit/identity.test.ts pins each value.
import { firstMask, keyMask } from "../frozen-mask.ts";
import { maskCorrection } from "../secrets.ts";
import { comparable, isWord, outline, tidy, toTokens } from "../text.ts";
import type { Correction, Note, Pair, TurnRow } from "../turn.ts";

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

export const KEYED_ROWS =
  "select id, key, bullet_key, ts, turn_id, session_id, rule_id, wrong, correct from notes";

function digest(...parts: unknown[]): string {
  return Bun.SHA256.hash(JSON.stringify(parts), "hex").slice(0, 32);
}

function sidesOf({ wrong, correct }: Pair): string[] {
  return [comparable(wrong ?? ""), comparable(correct ?? "")];
}

function maskedSides({ wrong, correct }: Pair, mask = keyMask): string[] {
  return [wrong, correct].map((side) => comparable(mask(tidy(side ?? ""))));
}

/**
 * A correction's identity: (turn, wrong, correct). A row's key comes from the words as Claude wrote
 * them. So where a secret was masked, the row's own text gives another value than its key.
 */
export function turnKey(turnId: string, pair: Pair): string {
  return digest("turn", turnId, ...maskedSides(pair));
}

/** Used in place of turnKey when the turn is unknown. */
export function sessionKey(session: string | null, pair: Pair): string {
  return digest("session", session, ...maskedSides(pair));
}

type Owner = Pick<TurnRow, "id" | "alias" | "session_id">;

/** Makes a note's keys, and then masks it. */
export function toCorrection(turn: Owner, note: Note): Correction {
  const { bullet, ...masked } = maskCorrection(note);
  const key = turnKey(turn.id, note);
  const quotes = bullet ? [note, masked, bullet] : [note, masked];
  return {
    ...masked,
    key,
    bullet_key: bullet ? turnKey(turn.id, bullet) : null,
    otherKeys: [
      ...possibleKeys(turn, quotes).filter((other) => other !== key),
      sentenceKey(masked),
    ],
  };
}

/** Every key that any version may have made from these quotes. */
function possibleKeys({ id, alias, session_id }: Owner, quotes: Pair[]): string[] {
  const owners = [["turn", id], ["session", session_id], ...(alias ? [["turn", alias]] : [])];
  const forms = quotes.flatMap((quote) => [maskedSides(quote), maskedSides(quote, firstMask)]);
  const distinct = [...new Map(forms.map((sides) => [sides.join("\n"), sides])).values()];
  return distinct.flatMap((sides) => owners.map((owner) => digest(...owner, ...sides)));
}

/** For a row of the shell version. Identical rows are numbered from 0. */
export function shellKey({ ts, session_id, wrong, correct }: KeyedRow, copy: number): string {
  return digest(digest("shell", ts, session_id, wrong, correct), copy);
}

/** The same for the repeats of a mistake. Its answers are under it, and it is its GUID in Anki. */
export const cardKey = (pair: Pair): string => digest("card", ...sidesOf(pair));

/** Marks a sentence that the user forgot in the drill, in any turn and with any fix. */
export function sentenceKey({ wrong }: Pair): string {
  const words = toTokens(wrong ?? "").filter(isWord);
  return digest("sentence", words.length ? outline(words) : wrong);
}

export const lessonKey = (sentence: string): string => digest("lesson", sentence);

/** An answer in the quiz of /english. */
export const quizKey = (turnId: string, rule: string): string => digest("quiz", turnId, rule);

/** Marks a whole turn as forgotten, with all its corrections. */
export const wholeTurnKey = (turnId: string): string => digest("whole turn", turnId);

/** For a transcript's line that has no id: by its time, or else by its text. */
export function madeUpTurnId(session: string | null, time: number | null, text: string): string {
  return `${session}@${time ?? Bun.hash(text)}`;
}
