// How two texts differ, and how the words that a correction changed are marked.
import { paint, plain } from "./terminal.ts";

/** Replaces the items from `start` up to `end` with `added`. */
export interface Edit {
  start: number;
  end: number;
  added: string[];
}

/** The table has a cell for each pair of items. Past this size, all that differs is one edit. */
const MOST_CELLS = 40_000;

/** The edits that turn one list into the other. */
export function diff(before: string[], after: string[]): Edit[] {
  if (before.length * after.length <= MOST_CELLS) return smallestEdits(before, after);
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const edit = {
    start: head,
    end: before.length - tail,
    added: after.slice(head, after.length - tail),
  };
  return edit.end > head || edit.added.length ? [edit] : [];
}

/** Returns how long a subsequence the two lists have in common, from any two positions on. */
function commonLengths(before: string[], after: string[]): (i: number, j: number) => number {
  const width = after.length + 1;
  const table = new Uint16Array((before.length + 1) * width);
  const commonFrom = (i: number, j: number): number => table[i * width + j] ?? 0;
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      const skipOne = Math.max(commonFrom(i + 1, j), commonFrom(i, j + 1));
      table[i * width + j] = before[i] === after[j] ? commonFrom(i + 1, j + 1) + 1 : skipOne;
    }
  }
  return commonFrom;
}

/** Keeps a longest common subsequence. */
function smallestEdits(before: string[], after: string[]): Edit[] {
  const commonFrom = commonLengths(before, after);
  const edits: Edit[] = [];
  for (let i = 0, j = 0; i < before.length || j < after.length; i++, j++) {
    const start = i;
    const addedStart = j;
    while (before[i] !== after[j]) {
      const removes = i < before.length && commonFrom(i + 1, j) >= commonFrom(i, j + 1);
      if (removes) i++;
      else j++;
    }
    const added = after.slice(addedStart, j);
    if (i > start || added.length) edits.push({ start, end: i, added });
  }
  return edits;
}

/** About how many letters were added, dropped or replaced. */
export const editDistance = (from: string, to: string): number =>
  diff([...from], [...to]).reduce(
    (sum, { start, end, added }) => sum + Math.max(end - start, added.length),
    0,
  );

/** The sentence, with what `replace` gives in the place of each edit. */
export function rewritten(
  words: string[],
  edits: Edit[],
  replace: (edit: Edit) => string[],
): string {
  const result = [...words];
  // Last first, so that the earlier positions stay true.
  for (const edit of edits.toReversed()) {
    result.splice(edit.start, edit.end - edit.start, ...replace(edit));
  }
  return result.join(" ");
}

/** Both sentences, safe to print, with their changed words marked. */
export function markChanges(wrong: unknown, correct: unknown, mark = paint): [string, string] {
  const [words = [], others = []] = [wrong, correct].map((side) => plain(side).split(" "));
  const edits = diff(words, others);
  const before = rewritten(words, edits, ({ start, end }) =>
    words.slice(start, end).map((word) => mark("red", word)),
  );
  return [before, rewritten(words, edits, ({ added }) => added.map((word) => mark("green", word)))];
}

export const showFix = (wrong: unknown, correct: unknown): string =>
  markChanges(wrong, correct).join(" → ");
