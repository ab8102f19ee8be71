// Marks the words that a correction changed.
import { type Color, paint, plain } from "./output.ts";

/** Both sentences, safe to print, with their changed words coloured or passed through `mark`. */
export function markChanges(
  wrong: unknown,
  correct: unknown,
  mark: (color: Color, word: string) => string = paint,
): [string, string] {
  const [before, after] = [plain(wrong).split(" "), plain(correct).split(" ")];
  const kept = commonWords(before, after);
  const show = (words: string[], side: 0 | 1, color: Color): string => {
    const same = new Set(kept.map((pair) => pair[side]));
    return words.map((word, at) => (same.has(at) || !word ? word : mark(color, word))).join(" ");
  };
  return [show(before, 0, "red"), show(after, 1, "green")];
}

/** The positions of a longest common subsequence. */
function commonWords(before: string[], after: string[]): [number, number][] {
  const longest = Array.from({ length: before.length + 1 }, () => new Uint16Array(after.length + 1));
  const from = (i: number, j: number): number => longest[i]?.[j] ?? 0;
  for (const [i, row] of [...longest.entries()].reverse().slice(1)) {
    for (let j = after.length - 1; j >= 0; j--) {
      row[j] = before[i] === after[j] ? from(i + 1, j + 1) + 1 : Math.max(from(i + 1, j), from(i, j + 1));
    }
  }
  const pairs: [number, number][] = [];
  for (let i = 0, j = 0; i < before.length && j < after.length; ) {
    if (before[i] === after[j]) pairs.push([i++, j++]);
    else if (from(i + 1, j) >= from(i, j + 1)) i++;
    else j++;
  }
  return pairs;
}
