// Whether a typed answer is the correction.
import { comparable } from "../text/clean.ts";

type Fold = (text: string) => string;

/** Each removes one kind of difference: quotes, spacing, final punctuation, the first letter's case, other case. */
const COSMETIC: Fold[] = [
  (text) => text.replace(/[‘’´`"“”]/g, "'"),
  (text) => text.replace(/ ?([^\p{L}\p{N} ]) ?/gu, "$1"),
  (text) => text.replace(/[ .,;:!?…]+$/, ""),
  (text) => text.charAt(0).toLowerCase() + text.slice(1),
  (text) => text.charAt(0) + text.slice(1).toLowerCase(),
];

function same(a: string, b: string, folds: Fold[]): boolean {
  const folded = (text: string): string => folds.reduce((result, fold) => fold(result), comparable(text).trim());
  return folded(a) === folded(b);
}

export function isRight(answer: string, wrong: string, correct: string): boolean {
  if (!same(wrong, correct, COSMETIC)) return same(answer, correct, COSMETIC);
  // The mistake itself is cosmetic, so only the other kinds of difference are forgiven.
  const forgiven = COSMETIC.filter((_, at) => same(wrong, correct, COSMETIC.toSpliced(at, 1)));
  return same(answer, correct, forgiven) && !same(answer, wrong, []);
}
