// Marks the words that a correction changed.
import { applyEdits, diff, type Edit } from "../../../hooks/lib/text/diff.ts";
import { type Color, paint, plain } from "./style.ts";

type Mark = (color: Color, word: string) => string;

/** Both sentences, safe to print, with their changed words passed through `mark`. */
export function markChanges(wrong: unknown, correct: unknown, mark: Mark = paint): [string, string] {
  const words = plain(wrong).split(" ");
  const edits = diff(words, plain(correct).split(" "));
  const marked = (color: Color, changed: (edit: Edit) => string[]): string => {
    const replacements = edits.map((edit) => ({
      ...edit,
      added: changed(edit).map((word) => word && mark(color, word)),
    }));
    return applyEdits(words, replacements).join(" ");
  };
  return [marked("red", ({ start, end }) => words.slice(start, end)), marked("green", ({ added }) => added)];
}

export const showFix = (wrong: unknown, correct: unknown): string => markChanges(wrong, correct).join(" → ");
