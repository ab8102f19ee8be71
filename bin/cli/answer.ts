// Whether a typed answer is the correction.
import { comparable } from "../../hooks/lib/text.ts";

type Fold = (text: string) => string;

/** Differences that do not matter, unless they are the very mistake. */
const COSMETIC: Fold[] = [
  (text) => text.replace(/[‘’´`"“”]/g, "'"),
  (text) => text.replace(/ ?([^\p{L}\p{N} ]) ?/gu, "$1"),
  (text) => text.replace(/[ .,;:!?…]+$/, ""),
  (text) => text.charAt(0).toLowerCase() + text.slice(1),
  (text) => text.charAt(0) + text.slice(1).toLowerCase(),
];

const fold = (text: string, folds: Fold[]): string =>
  folds.reduce((folded, apply) => apply(folded), comparable(text).trim());

export function isRight(answer: string, wrong: string, correct: string): boolean {
  const same = (a: string, b: string, folds: Fold[]): boolean => fold(a, folds) === fold(b, folds);
  if (!same(wrong, correct, COSMETIC)) return same(answer, correct, COSMETIC);
  const beside = COSMETIC.filter((one) =>
    same(
      wrong,
      correct,
      COSMETIC.filter((other) => other !== one),
    ),
  );
  return same(answer, correct, beside) && !same(answer, wrong, []);
}
