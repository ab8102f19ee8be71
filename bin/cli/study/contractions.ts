// Writes contractions out, so that "doesn't" and "does not" are the same answer.

const ADVERB = "(?: (?:not|never|already|just|always))?";
const PARTICIPLE =
  "(?:\\w+(?:ed|en)|got|had|done|gone|made|run|set|sent|left|lost|built|found|come|become|better)\\b";
const BEFORE_PARTICIPLE = new RegExp(`^${ADVERB} ${PARTICIPLE}`, "i");
const NOT_BEFORE_BEEN = new RegExp(`^(?!${ADVERB} (?:been|got)\\b)`, "i");

/** What each ending can stand for, and what the text after it must look like. */
const MEANINGS: Record<string, Record<string, RegExp>> = {
  m: { am: /^/ },
  re: { are: /^/ },
  ve: { have: /^/ },
  ll: { will: /^/ },
  s: { has: BEFORE_PARTICIPLE, is: NOT_BEFORE_BEEN, us: /^/ },
  d: { had: BEFORE_PARTICIPLE, would: NOT_BEFORE_BEEN },
};

const withoutNt = (text: string): string =>
  text
    .replace(/\b(c)an(?:no|')t\b/gi, "$1ann't")
    .replace(/\b(w)on't\b/gi, "$1illn't")
    // "Why doesn't it work?" is "Why does it not work?", and never "Why does not it work?".
    .replace(
      /(?<=^|, |\b(?:why|what|how|where|when) )(\w+)n't (i|you|he|she|it|we|they)\b/gi,
      "$1 $2 not",
    )
    .replace(/n't\b/gi, " not");

/** 's can mean "is", "has" or an owner, so an ending is written out only as `others` writes it. */
export function expandContractions(text: string, others: string): string {
  const spelled = withoutNt(others).toLowerCase();
  return withoutNt(text).replace(
    /\b(\w+)'(m|re|ve|ll|s|d)\b(?=(.*))/g,
    (whole, word, ending, rest) => {
      const fits = ([full, follows]: [string, RegExp]): boolean =>
        follows.test(rest) && new RegExp(`\\b${word} ${full}\\b`, "i").test(spelled);
      const [full] = Object.entries(MEANINGS[ending] ?? {}).find(fits) ?? [];
      return full ? `${word} ${full}` : whole;
    },
  );
}
