// A bullet and a JSON object are twins when they tell of the same correction. One may quote more than the other.
import { isWord, outline, toTokens } from "../text/clean.ts";

export interface Quote {
  wrong?: string | null;
  correct?: string | null;
}

interface Outlines {
  wrong: string;
  correct: string;
}

function outlinesOf({ wrong, correct }: Quote): Outlines {
  const ofWords = (text: string): string => (isWord(text) ? outline(toTokens(text).filter(isWord)) : "");
  return { wrong: ofWords(wrong ?? ""), correct: ofWords(correct ?? "") };
}

/** 2 if they are the same, 1 if one holds the other or one ends as the other starts, or else 0. */
function likeness(a: string, b: string): number {
  if (!a || !b) return 0;
  if (a === b) return 2;
  return a.includes(b) || b.includes(a) || runsInto(a, b) || runsInto(b, a) ? 1 : 0;
}

/** Whether the last two or more words of `a` are the first of `b`. */
function runsInto(a: string, b: string): boolean {
  const afterTwo = b.indexOf(" ", b.indexOf(" ", 1) + 1);
  const at = afterTwo < 0 ? -1 : a.lastIndexOf(b.slice(0, afterTwo + 1));
  return at >= 0 && b.startsWith(a.slice(at));
}

function closeness(a: Outlines, b: Outlines): number {
  const wrong = likeness(a.wrong, b.wrong);
  return a.wrong && b.wrong && !wrong ? 0 : wrong + likeness(a.correct, b.correct);
}

/** Returns a search for the closest twin among the candidates. */
export function twinFinder<Candidate extends Quote>(candidates: Candidate[]): (quote: Quote) => Candidate | undefined {
  const outlines = candidates.map(outlinesOf);
  return (quote) => {
    const sought = outlinesOf(quote);
    const scores = outlines.map((other) => closeness(sought, other));
    const best = Math.max(0, ...scores);
    return best ? candidates[scores.indexOf(best)] : undefined;
  };
}
