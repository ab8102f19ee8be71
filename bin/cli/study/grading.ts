// Whether a typed answer fixes the mistake. There is no dictionary, so it never guesses what is a typo.
import type { Fix } from "../../../hooks/lib/english/clauses.ts";
import { expandContractions } from "../../../hooks/lib/english/contractions.ts";
import { comparable, isWord, toTokens } from "../../../hooks/lib/text/clean.ts";
import { diff } from "../../../hooks/lib/text/diff.ts";
import type { Sentence } from "./lessons.ts";

export type Grade =
  | { kind: "right" }
  /** It has the fix, and one other word differs. */
  | { kind: "almost"; typed: string; meant: string }
  /** The user says that the sentence was right. */
  | { kind: "unchanged" }
  /** It is empty, or a piece of the mistake. */
  | { kind: "wrong" }
  /** It is not the stored answer, and we cannot know more. */
  | { kind: "other" };

/** The tokens of the three texts, without the differences that are forgiven. */
type Folded = Record<"typed" | "wrong" | "correct", string[]>;

type Fold = (text: string) => string;

/** Each removes one kind of difference, the most harmless first. */
function foldsFor(answer: string, correct: string): Fold[] {
  const straight: Fold = (text) => text.replace(/[‘’´]|(?<=\p{L})`(?=\p{L})/gu, "'").replace(/[“”`]/g, '"');
  const isFirstWord = (word: string): boolean => word !== "I" && correct.toLowerCase().startsWith(word.toLowerCase());
  return [
    straight,
    (text) => text.replace(/ ?\.$/, ""),
    (text) => text.replace(/^\p{L}+/u, (word) => (isFirstWord(word) ? word.toLowerCase() : word)),
    (text) => text.replace(/[ .,;:!?…]+$/, ""),
    (text) => expandContractions(text, straight(`${answer}\n${correct}`)),
    (text) => text.replace(/[^\p{L}\p{N}' ]/gu, " $& "),
    (text) => text.toLowerCase(),
    (text) => text.replace(/[.,;:!?…"()–—-]/g, " "),
  ];
}

/** `tested` are the mistakes that the question is about. */
export function grade(answer: string, { wrong, corrects }: Sentence, tested: Fix[] = []): Grade {
  const keys = corrects.map((correct) => foldAll(answer, { wrong, correct }, tested));
  const [main] = keys as [Folded];
  if (keys.some(({ typed, wrong, correct }) => shows(typed, correct, wrong))) return { kind: "right" };
  if (/^ok(ay)?[.!]?$/i.test(answer) || Bun.deepEquals(main.typed, main.wrong)) {
    return { kind: corrects.includes(wrong) ? "right" : "unchanged" };
  }
  if (!isWord(answer) || shows(main.typed, main.wrong, main.correct)) return { kind: "wrong" };
  return keys.map(almost).find(Boolean) ?? { kind: "other" };
}

/** A kind of difference is forgiven, unless that would hide one of the mistakes. */
function foldAll(answer: string, fix: Fix, tested: Fix[]): Folded {
  const tokens = (text: string, folds: Fold[]): string[] =>
    toTokens(folds.reduce((folded, fold) => fold(folded), comparable(text).trim()));
  const mistakes = [fix, ...tested].filter(({ wrong, correct }) => wrong !== correct);
  const hides = (folds: Fold[]): boolean =>
    mistakes.some(({ wrong, correct }) => Bun.deepEquals(tokens(wrong, folds), tokens(correct, folds)));
  const forgiven: Fold[] = [];
  for (const fold of foldsFor(answer, fix.correct)) if (!hides([...forgiven, fold])) forgiven.push(fold);
  return {
    typed: tokens(answer, forgiven),
    wrong: tokens(fix.wrong, forgiven),
    correct: tokens(fix.correct, forgiven),
  };
}

/** Whether `typed` is the sentence, or a piece of it that holds every difference from the other one. */
function shows(typed: string[], sentence: string[], other: string[]): boolean {
  const isAt = (whole: string[], from: number): boolean => typed.every((token, at) => token === whole[from + at]);
  if (typed.length === sentence.length) return isAt(sentence, 0);
  if (typed.filter(isWord).length < 2 || other.some((_, from) => isAt(other, from))) return false;
  const changes = diff(sentence, other);
  const holdsAll = (from: number): boolean =>
    changes.every(({ start, end }) => {
      // To show that a word is gone, it needs both neighbours.
      const margin = start === end ? 1 : 0;
      return from <= Math.max(0, start - margin) && Math.min(sentence.length, end + margin) <= from + typed.length;
    });
  return sentence.some((_, from) => isAt(sentence, from) && holdsAll(from));
}

function almost({ typed, wrong, correct }: Folded): Grade | undefined {
  const changes = diff(correct, wrong);
  const [at = 0, ...more] = [...correct.keys()].filter((at) => typed[at] !== correct[at]);
  // In a sentence that was right, any changed word is a wrong fix.
  if (typed.length !== correct.length || more.length || !changes.length) return undefined;
  const [word = "", meant = ""] = [typed[at], correct[at]];
  const touchesFix = changes.some(({ start, end, added }) => (start <= at && at < end) || added.includes(word));
  return touchesFix ? undefined : { kind: "almost", typed: word.trim(), meant: meant.trim() };
}
