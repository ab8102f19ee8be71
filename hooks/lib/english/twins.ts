// A bullet and a JSON object are twins when they tell of the same correction. One may quote more than the other.

export interface Quote {
  wrong?: string | null;
  correct?: string | null;
}

/** Lower-case words with a space on each side, so that `includes` matches whole words only. */
interface Outline {
  wrong: string;
  correct: string;
}

function outline({ wrong, correct }: Quote): Outline {
  const spaced = (text: string): string =>
    text
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join(" ")
      .replace(/.+/, " $& ") ?? "";
  return { wrong: spaced(wrong ?? ""), correct: spaced(correct ?? "") };
}

/** 2 if they are the same, 1 if one holds the other or one ends as the other starts, or else 0. */
function likeness(a: string, b: string): number {
  if (!a || !b) return 0;
  if (a === b) return 2;
  return a.includes(b) || b.includes(a) || runsInto(a, b) || runsInto(b, a) ? 1 : 0;
}

/** Whether the last two or more words of `a` are the first of `b`. */
function runsInto(a: string, b: string): boolean {
  const firstTwo = /^ \S+ \S+ /.exec(b)?.[0];
  const at = firstTwo ? a.lastIndexOf(firstTwo) : -1;
  return at >= 0 && b.startsWith(a.slice(at));
}

function closeness(a: Outline, b: Outline): number {
  const [wrong, correct] = [likeness(a.wrong, b.wrong), likeness(a.correct, b.correct)];
  return a.wrong && b.wrong && !wrong ? 0 : wrong + correct;
}

/** Returns a search for the closest twin among the candidates. */
export function twinFinder<Candidate extends Quote>(candidates: Candidate[]): (quote: Quote) => Candidate | undefined {
  const outlines = candidates.map(outline);
  return (quote) => {
    const sought = outline(quote);
    const scores = outlines.map((other) => closeness(sought, other));
    const best = Math.max(0, ...scores);
    return best ? candidates[scores.indexOf(best)] : undefined;
  };
}
