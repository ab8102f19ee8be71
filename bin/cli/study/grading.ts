// Whether a typed answer fixes the mistake. There is no dictionary, so it never guesses what is a
// typo.

import { bare, comparable, isWord, toTokens } from "#lib/text.ts";
import type { Fix } from "#lib/turn.ts";
import { diff } from "../diff.ts";
import { loosely, newWords, toWords, type WordChange, wordChange } from "./clues.ts";
import { expandContractions } from "./contractions.ts";
import type { Sentence } from "./lessons.ts";

/** `aim` is the stored answer that the user seems to mean. */
export type Grade = { aim: string } & (
  | { kind: "right" }
  /** It has the fix, and one other word differs. */
  | ({ kind: "almost" } & Slip)
  /** The user says that the sentence was right. */
  | { kind: "unchanged" }
  /** It is not the stored answer, and we cannot know more. */
  | { kind: "other" }
);

type Slip = { typed: string; meant: string };

export type Miss = Exclude<Grade, { kind: "right" }>;

/** What the user has seen of the fix. */
export type Shown = "nothing" | "marks" | "gaps";

/** The tokens of the three texts, without the differences that are forgiven. */
type Folded = Record<"typed" | "wrong" | "correct", string[]> & { aim: string };

type Fold = (text: string) => string;

/** Each fold removes one kind of difference, such as capitals. The most harmless comes first. */
function foldsFor(answer: string, correct: string): Fold[] {
  const straight: Fold = (text) =>
    text.replace(/[‘’´]|(?<=\p{L})`(?=\p{L})/gu, "'").replace(/[“”`]/g, '"');
  const isFirstWord = (word: string): boolean =>
    word !== "I" && correct.toLowerCase().startsWith(word.toLowerCase());
  return [
    straight,
    (text): string => text.replace(/ ?\.$/, ""),
    (text): string =>
      text.replace(/^\p{L}+/u, (word) => (isFirstWord(word) ? word.toLowerCase() : word)),
    (text): string => text.replace(/[ .,;:!?…]+$/, ""),
    (text): string => expandContractions(text, straight(`${answer}\n${correct}`)),
    (text): string => text.replace(/[^\p{L}\p{N}' ]/gu, " $& "),
    (text): string => text.toLowerCase(),
    (text): string => text.replace(/[.,;:!?…"()–—-]/g, " "),
  ];
}

/** `tested` are the mistakes that the question is about. */
export function grade(
  answer: string,
  sentence: Sentence,
  tested: Fix[] = [],
  shown: Shown = "nothing",
): Grade {
  const { wrong, corrects } = sentence;
  const keys = corrects.map((correct) => foldAll(answer, { wrong, correct }, tested));
  const [main] = keys as [Folded];
  const right =
    keys.find(showsFix) ??
    keys.find(({ aim }) => isTheFix(answer, wordChange({ wrong, correct: aim }), shown));
  if (right) return { kind: "right", aim: right.aim };
  if (/^ok(ay)?[.!]?$/i.test(answer) || Bun.deepEquals(main.typed, main.wrong)) {
    return { kind: corrects.includes(wrong) ? "right" : "unchanged", aim: main.aim };
  }
  for (const key of keys) {
    const slip = lostApostrophe(answer, { wrong, correct: key.aim }, shown) ?? oneSlip(key);
    if (slip) return { kind: "almost", aim: key.aim, ...slip };
  }
  const foreign = ({ typed, correct }: Folded): number =>
    typed.filter((token) => !correct.includes(token)).length;
  return { kind: "other", aim: keys.reduce((a, b) => (foreign(b) < foreign(a) ? b : a)).aim };
}

/** Whether the answer is the new words alone, and they say enough. */
function isTheFix(answer: string, change: WordChange, shown: Shown): boolean {
  const { edits, isNew, comparedAs } = change;
  if (
    !isWord(answer) ||
    !Bun.deepEquals(toWords(answer).map(comparedAs), newWords(change).map(comparedAs))
  ) {
    return false;
  }
  const isWhole = edits.every(({ added }) => added.length > 0 && added.every(isNew));
  // A lone "the" does not say where it goes.
  const needsPlace =
    newWords(change).length === 1 && edits.every(({ start, end }) => start === end);
  return shown === "gaps" || (isWhole && (shown === "marks" || !needsPlace));
}

/** A kind of difference is forgiven, unless that would hide one of the mistakes. */
function foldAll(answer: string, fix: Fix, tested: Fix[]): Folded {
  const tokens = (text: string, folds: Fold[]): string[] =>
    toTokens(folds.reduce((folded, fold) => fold(folded), comparable(text).trim()));
  const mistakes = [fix, ...tested].filter(({ wrong, correct }) => wrong !== correct);
  const hides = (folds: Fold[]): boolean =>
    mistakes.some(({ wrong, correct }) =>
      Bun.deepEquals(tokens(wrong, folds), tokens(correct, folds)),
    );
  const forgiven: Fold[] = [];
  for (const fold of foldsFor(answer, fix.correct)) {
    if (!hides([...forgiven, fold])) forgiven.push(fold);
  }
  return {
    typed: tokens(answer, forgiven),
    wrong: tokens(fix.wrong, forgiven),
    correct: tokens(fix.correct, forgiven),
    aim: fix.correct,
  };
}

const standsAt = (piece: string[], whole: string[], from: number): boolean =>
  piece.every((token, at) => token === whole[from + at]);

/** Each position at which the piece stands in the whole. */
const positionsOf = (piece: string[], whole: string[]): number[] =>
  [...whole.keys()].filter((from) => standsAt(piece, whole, from));

/** Whether `typed` is the fix, or a piece of it that shows the whole change. */
function showsFix(texts: Folded): boolean {
  const { typed, wrong, correct } = texts;
  if (typed.length === correct.length) return standsAt(typed, correct, 0);
  if (typed.filter(isWord).length < 2 || positionsOf(typed, wrong).length) return false;
  return positionsOf(typed, correct).some((from) =>
    holdsAllChanges(texts, from, from + typed.length),
  );
}

/** For the part of the fix from one position up to another. */
function holdsAllChanges({ wrong, correct }: Folded, from: number, to: number): boolean {
  const before = correct.slice(0, from);
  const after = correct.slice(to);
  const replaced = wrong.slice(before.length, Math.max(0, wrong.length - after.length));
  const isRestUnchanged = Bun.deepEquals([...before, ...replaced, ...after], wrong);
  // To show that a word is gone, the piece needs the neighbours that it had.
  const hasNeighbours = (gap: number): boolean =>
    (from < gap || !before.length) && (gap < to || !after.length);
  return isRestUnchanged && gapsIn(correct, wrong).every(hasNeighbours);
}

/** Where in the fix a word was taken out, and not only moved. */
function gapsIn(correct: string[], wrong: string[]): number[] {
  const changes = diff(correct, wrong);
  const placed = changes.flatMap(({ start, end }) => correct.slice(start, end).map(bare));
  const isGone = (token: string): boolean => !placed.includes(bare(token));
  const removals = changes.filter(({ start, end, added }) => start === end && added.some(isGone));
  return removals.map(({ start }) => start);
}

/** The one word that differs, if the fix does not change it and did not remove it. */
function oneSlip({ typed, wrong, correct }: Folded): Slip | undefined {
  const changes = diff(correct, wrong);
  const [at = 0, ...more] = [...correct.keys()].filter((at) => typed[at] !== correct[at]);
  // In a sentence that was right, any changed word is a wrong fix.
  if (typed.length !== correct.length || more.length || !changes.length) return undefined;
  const word = typed[at] ?? "";
  const touchesFix = changes.some(
    ({ start, end, added }) => (start <= at && at < end) || added.includes(word),
  );
  return touchesFix ? undefined : { typed: word.trim(), meant: (correct[at] ?? "").trim() };
}

const NEGATIVES =
  "don't doesn't didn't isn't aren't wasn't weren't hasn't haven't can't won't couldn't wouldn't shouldn't";

/** The word whose apostrophe is all that the answer lacks, unless that apostrophe is the mistake. */
function lostApostrophe(answer: string, { wrong, correct }: Fix, shown: Shown): Slip | undefined {
  const wordsIn = (text: string): string[] => toWords(text).map(loosely);
  const without = (word: string): string => word.replaceAll("'", "");
  const typedWords = wordsIn(answer);
  const meant = wordsIn(`${correct} ${NEGATIVES}`).find(
    (word) => word.includes("'") && typedWords.includes(without(word)),
  );
  if (!meant) return undefined;
  const typed = without(meant);
  const isTheMistake = wordsIn(wrong).some((word) => word !== meant && without(word) === typed);
  if (isTheMistake) return undefined;
  const mended = toWords(answer).map((word) =>
    loosely(word) === typed ? word.toLowerCase().replace(typed, meant) : word,
  );
  const { kind } = grade(mended.join(" "), { wrong, corrects: [correct] }, [], shown);
  return kind === "right" ? { typed, meant } : undefined;
}

/** Whether the second try repairs what was still wrong in the first, which meant `fix`. */
export function mends(first: string, second: string, fix: Fix): boolean {
  const isRight = (answer: string, wrong: string): boolean =>
    grade(answer, { wrong, corrects: [fix.correct] }, [], "marks").kind === "right";
  // The first try may have been only a piece. Then the new words go in the place of as many.
  const words = toWords(first);
  const { length } = toWords(second);
  const patched = words.map((_, at) => words.toSpliced(at, length, second).join(" "));
  return isRight(second, first) || patched.some((answer) => isRight(answer, fix.wrong));
}
