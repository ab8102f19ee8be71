// How two texts differ.

/** Replaces the items from `start` up to `end` with `added`. */
export interface Edit {
  start: number;
  end: number;
  added: string[];
}

/** The edits that turn one list into the other, keeping a longest common subsequence. */
export function diff(before: string[], after: string[]): Edit[] {
  const width = after.length + 1;
  const table = new Uint16Array((before.length + 1) * width);
  const commonFrom = (i: number, j: number): number => table[i * width + j] ?? 0;
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      const skipOne = Math.max(commonFrom(i + 1, j), commonFrom(i, j + 1));
      table[i * width + j] = before[i] === after[j] ? commonFrom(i + 1, j + 1) + 1 : skipOne;
    }
  }

  const edits: Edit[] = [];
  for (let i = 0, j = 0; i < before.length || j < after.length; i++, j++) {
    const [start, addedStart] = [i, j];
    while (before[i] !== after[j]) {
      const removes = i < before.length && commonFrom(i + 1, j) >= commonFrom(i, j + 1);
      if (removes) i++;
      else j++;
    }
    if (i > start || j > addedStart) edits.push({ start, end: i, added: after.slice(addedStart, j) });
  }
  return edits;
}

/** About how many letters were added, dropped or replaced. */
export const editDistance = (from: string, to: string): number =>
  diff([...from], [...to]).reduce((sum, { start, end, added }) => sum + Math.max(end - start, added.length), 0);
