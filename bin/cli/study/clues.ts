// The words that a fix changes: where they are, which are new, and how they show as a clue.
import { bare, comparable } from "#lib/text.ts";
import type { Fix } from "#lib/turn.ts";
import { diff, type Edit, rewritten } from "../diff.ts";
import { type Color, inColor, paint, plain } from "../terminal.ts";

export const toWords = (text: string): string[] => comparable(plain(text)).trim().split(" ");

/** A word without its capitals, and without the marks at its ends. */
export const loosely = (word: string): string =>
  bare(word).replace(/^["“`(]+|["”`).,;:!?…]+$/g, "");

export interface WordChange {
  words: string[];
  /** They add the words as the fix writes them. */
  edits: Edit[];
  /** A word that only moved is not new. */
  isNew: (word: string) => boolean;
  comparedAs: (word: string) => string;
}

/** Capitals and marks count only if they are the whole mistake. */
export function wordChange({ wrong, correct }: Fix): WordChange {
  const words = toWords(wrong);
  const fixed = toWords(correct);
  const comparedAs = Bun.deepEquals(words.map(loosely), fixed.map(loosely)) ? plain : loosely;
  let shift = 0;
  const edits = diff(words.map(comparedAs), fixed.map(comparedAs)).map(
    ({ start, end, added: { length } }) => {
      const added = fixed.slice(start + shift, start + shift + length);
      shift += length - (end - start);
      return { start, end, added };
    },
  );
  const removed = edits.flatMap(({ start, end }) => words.slice(start, end).map(comparedAs));
  return { words, edits, comparedAs, isNew: (word) => !removed.includes(comparedAs(word)) };
}

export const newWords = ({ edits, isNew }: WordChange): string[] =>
  edits.flatMap(({ added }) => added.filter(isNew));

/** Without colour, brackets mark the word. */
export const mark = (color: Color, word: string): string =>
  inColor() || !word ? paint(color, word) : `[${word}]`;

/**
 * The sentence before the fix, with each change marked. A word that moves is marked where it is.
 */
export function withMistakeMarked({ words, edits, isNew }: WordChange): string {
  const changed = ({ start, end, added }: Edit): string[] =>
    start === end && added.some(isNew) ? ["___"] : words.slice(start, end);
  return rewritten(words, edits, (edit) => changed(edit).map((word) => mark("yellow", word)));
}

/** The fixed sentence. Where a word is only gone, its two neighbours are marked. */
export function withFixMarked({ wrong, correct }: Fix): string {
  const { words, edits } = wordChange({ wrong: correct, correct: wrong });
  const isChanged = (at: number): boolean =>
    edits.some(({ start, end }) =>
      start === end ? at === start - 1 || at === start : start <= at && at < end,
    );
  return words.map((word, at) => (isChanged(at) ? mark("green", word) : word)).join(" ");
}

/** Each letter that follows another, and the last one. So a word of one letter shows none. */
const HIDDEN_LETTERS = /(?<=[\p{L}\p{N}].*)[\p{L}\p{N}]|[\p{L}\p{N}](?!.*[\p{L}\p{N}])/gu;

/** The fixed sentence, with a gap for each new word. */
export function withGaps({ words, edits, isNew }: WordChange): string {
  const hide = (word: string): string => (isNew(word) ? word.replace(HIDDEN_LETTERS, "_") : word);
  return rewritten(words, edits, ({ added }) => added.map(hide));
}

const ARTICLE = /^(?:an?|the)(?: |$)/;

/**
 * The word or phrase that the fix replaces, without its article. Nothing unless it is the one
 * change.
 */
export function changedWord(fix: Fix): Fix | undefined {
  const { words, edits } = wordChange(fix);
  const [edit, ...others] = edits;
  if (!edit || others.length) return undefined;
  const phrase = (part: string[]): string => part.map(loosely).join(" ").replace(ARTICLE, "");
  const wrong = phrase(words.slice(edit.start, edit.end));
  const correct = phrase(edit.added).replace(/^i\b/, "I");
  return wrong && correct && wrong !== correct ? { wrong, correct } : undefined;
}
