// The words that a fix changes: where they are, which are new, and how they show as a clue.
import { bare, comparable } from "../../../hooks/lib/text.ts";
import type { Fix } from "../../../hooks/lib/turn.ts";
import { applyEdits, diff, type Edit } from "../diff.ts";
import { type Color, inColor, paint, plain } from "../terminal.ts";

const toWords = (text: string): string[] => comparable(plain(text)).trim().split(" ");

/** A word without its capitals, and without the marks at its ends. */
export const loosely = (word: string): string => bare(word).replace(/^["“`(]+|["”`).,;:!?…]+$/g, "");

export interface WordChange {
  words: string[];
  /** They add the words as the fix writes them. */
  edits: Edit[];
  /** A word that only moved is not new. */
  isNew: (word: string) => boolean;
  comparedAs: (word: string) => string;
}

/** Capitals and marks count only if they are the whole mistake, in this fix or in one of those that it joins. */
export function wordChange({ wrong, correct }: Fix, parts: Fix[] = []): WordChange {
  const looksSame = (fix: Fix): boolean =>
    Bun.deepEquals(toWords(fix.wrong).map(loosely), toWords(fix.correct).map(loosely));
  const comparedAs = [{ wrong, correct }, ...parts].some(looksSame) ? plain : loosely;
  const [words, fixed] = [toWords(wrong), toWords(correct)];
  let shift = 0;
  const edits = diff(words.map(comparedAs), fixed.map(comparedAs)).map(({ start, end, added: { length } }) => {
    const added = fixed.slice(start + shift, start + shift + length);
    shift += length - (end - start);
    return { start, end, added };
  });
  const removed = edits.flatMap(({ start, end }) => words.slice(start, end).map(comparedAs));
  return { words, edits, comparedAs, isNew: (word) => !removed.includes(comparedAs(word)) };
}

export const newWords = ({ edits, isNew }: WordChange): string[] => edits.flatMap(({ added }) => added.filter(isNew));

/** Whether the answer is just the new words, in order. */
export function hasOnlyNewWords(answer: string, change: WordChange): boolean {
  return Bun.deepEquals(toWords(answer).map(change.comparedAs), newWords(change).map(change.comparedAs));
}

/** Without colour, brackets mark the word. */
export const mark = (color: Color, word: string): string => (inColor() || !word ? paint(color, word) : `[${word}]`);

/** The sentence before the fix, with each place of a change marked. */
export function withPlacesMarked({ words, edits }: WordChange): string {
  const marked = edits.map(({ start, end }) => {
    const changed = start === end ? ["___"] : words.slice(start, end);
    return { start, end, added: changed.map((word) => mark("yellow", word)) };
  });
  return applyEdits(words, marked).join(" ");
}

/** The fixed sentence, with only the first letter of each new word. A word of one letter shows none. */
export function withGaps({ words, edits, isNew }: WordChange): string {
  const gap = (word: string): string =>
    word.replace(/(?<=[\p{L}\p{N}].*)[\p{L}\p{N}]|[\p{L}\p{N}](?!.*[\p{L}\p{N}])/gu, "_");
  const gapped = edits.map((edit) => ({ ...edit, added: edit.added.map((word) => (isNew(word) ? gap(word) : word)) }));
  return applyEdits(words, gapped).join(" ");
}

/** Each word or phrase that the fix replaces, without its article. If it replaces none, the two sentences. */
export function changedWords(fix: Fix): Fix[] {
  const { words, edits } = wordChange(fix);
  const phrase = (part: string[]): string =>
    part
      .map(loosely)
      .join(" ")
      .replace(/^(?:an?|the)(?: |$)/, "");
  const pairs = edits.map(({ start, end, added }) => ({
    wrong: phrase(words.slice(start, end)),
    correct: phrase(added),
  }));
  const replaced = pairs.filter(({ wrong, correct }) => wrong && correct && wrong !== correct);
  return replaced.length ? replaced : [fix];
}
