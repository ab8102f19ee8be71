// Marks the words that a correction changed.
import { diff } from "../../../hooks/lib/text/diff.ts";
import { type Color, paint, plain } from "./style.ts";

type Mark = (color: Color, word: string) => string;

/** Both sentences, safe to print, with their changed words passed through `mark`. */
export function markChanges(wrong: unknown, correct: unknown, mark: Mark = paint): [string, string] {
  const words = plain(wrong).split(" ");
  const [before, after] = [[...words], [...words]];
  const marked = (color: Color, changed: string[]): string[] => changed.map((word) => word && mark(color, word));
  // Last first, so that the earlier positions stay true.
  for (const { start, end, added } of diff(words, plain(correct).split(" ")).reverse()) {
    before.splice(start, end - start, ...marked("red", words.slice(start, end)));
    after.splice(start, end - start, ...marked("green", added));
  }
  return [before.join(" "), after.join(" ")];
}

export const showFix = (wrong: unknown, correct: unknown): string => markChanges(wrong, correct).join(" → ");
