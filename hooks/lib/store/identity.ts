// The keys that say which correction is which. They are hashes, so they agree across machines and keep no text.
import { cleanText, comparable } from "../text/clean.ts";
import { type Database, execute, exists, select } from "./database.ts";

export interface Pair {
  wrong: string | null;
  correct: string | null;
}

export interface KeyedNote extends Pair {
  id: number;
  key: string;
  /** The key that it would have with its bullet's words. It is not exported. */
  bullet_key?: string | null;
  ts: string;
  turn_id: string | null;
  session_id: string | null;
  rule_id: string | null;
}

export const digest = (...parts: unknown[]): string => Bun.SHA256.hash(JSON.stringify(parts), "hex").slice(0, 32);

// The shell version masked no secrets, so its text is cleaned here to match ours.
const sentence = (text: string | null): string => comparable(cleanText(text ?? ""));

export const sentencesOf = ({ wrong, correct }: Pair): string => JSON.stringify([sentence(wrong), sentence(correct)]);

/** A correction's identity: (turn, wrong, correct). */
export const turnKey = (turnId: string, { wrong, correct }: Pair): string =>
  digest("turn", turnId, sentence(wrong), sentence(correct));

/** The nearest thing for a correction whose turn is unknown. */
export const sessionKey = (session: string | null, { wrong, correct }: Pair): string =>
  digest("session", session, sentence(wrong), sentence(correct));

/** Two corrections are the same mistake if this is equal, whatever their turns. */
export const mistakeOf = ({ wrong, correct }: Pair): string =>
  `${comparable(wrong ?? "")}\n${comparable(correct ?? "")}`;

/** A mistake's answers are stored under this key. It is also the note's GUID in Anki. */
export const cardKey = (pair: Pair): string => digest("card", ...mistakeOf(pair).split("\n"));

export const lessonKey = (sentence: string): string => digest("lesson", sentence);

/** An answer in the quiz of /english. */
export const quizKey = (turnId: string, rule: string): string => digest("quiz", turnId, rule);

/** Stands for a turn and all its corrections. */
export const wholeTurnKey = (turnId: string): string => digest("whole turn", turnId);

export const isForgotten = (db: Database, key: string): boolean => exists(db, "forgotten where key = :key", { key });

export function markForgotten(db: Database, key: string): void {
  execute(db, "insert or ignore into forgotten (key) values (:key)", { key });
}

/** Gives keys to the shell version's rows. Two copies of one database get the same keys. Needs a transaction. */
export function assignKeys(db: Database): void {
  const isTaken = (key: string): boolean => isForgotten(db, key) || exists(db, "notes where key = :key", { key });
  const keyless = "select id, ts, session_id, wrong, correct from notes where key is null order by id";
  // Identical rows are numbered.
  const twins = new Map<string, number>();
  for (const { id, ts, session_id, wrong, correct } of select<KeyedNote>(db, keyless)) {
    const content = digest("shell", ts, session_id, wrong, correct);
    let twin = twins.get(content) ?? 0;
    while (isTaken(digest(content, twin))) twin++;
    twins.set(content, twin);
    execute(db, "update notes set key = :key where id = :id", { id, key: digest(content, twin) });
  }
}
