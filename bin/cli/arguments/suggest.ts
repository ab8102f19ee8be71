import { editDistance } from "../../../hooks/lib/text/diff.ts";

/** The end of an error message that suggests the nearest known word, if one is near. */
export function didYouMean(typed: string, known: string[], prefix = ""): string {
  const isPartOf = (word: string): boolean => typed.length > 2 && word.includes(typed);
  const distance = (word: string): number => Math.min(editDistance(typed, word), isPartOf(word) ? 2 : Infinity);
  const [nearest] = known.toSorted((a, b) => distance(a) - distance(b));
  return nearest && distance(nearest) <= Math.max(2, typed.length / 3) ? `; did you mean ${prefix}${nearest}?` : "";
}
