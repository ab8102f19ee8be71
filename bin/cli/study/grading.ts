// Whether a typed answer fixes the mistake. There is no dictionary, so it never guesses what is a typo.
import { bare, comparable, isWord, toTokens } from "#lib/text.ts";
import type { Fix } from "#lib/turn.ts";
import { diff } from "../diff.ts";
import { newWords, toWords, type WordChange, wordChange } from "./clues.ts";
import type { Sentence } from "./lessons.ts";

/** `aim` is the stored answer that the user seems to mean. */
export type Grade = { aim: string } & (
  | { kind: "right" }
  /** It has the fix, and one other word differs. */
  | { kind: "almost"; typed: string; meant: string }
  /** The user says that the sentence was right. */
  | { kind: "unchanged" }
  /** It is empty, or a piece of the mistake. */
  | { kind: "wrong" }
  /** It is not the stored answer, and we cannot know more. */
  | { kind: "other" }
);

/** What the user has seen of the fix. */
export type Shown = "nothing" | "place" | "gaps";

/** The tokens of the three texts, without the differences that are forgiven. */
type Folded = Record<"typed" | "wrong" | "correct", string[]> & { aim: string };

type Fold = (text: string) => string;

/** Each fold removes one kind of difference, such as capitals. The most harmless comes first. */
function foldsFor(answer: string, correct: string, expand: boolean): Fold[] {
  const straight: Fold = (text) =>
    text.replace(/[‘’´]|(?<=\p{L})`(?=\p{L})/gu, "'").replace(/[“”`]/g, '"');
  const isFirstWord = (word: string): boolean =>
    word !== "I" && correct.toLowerCase().startsWith(word.toLowerCase());
  return [
    straight,
    (text) => text.replace(/ ?\.$/, ""),
    (text) => text.replace(/^\p{L}+/u, (word) => (isFirstWord(word) ? word.toLowerCase() : word)),
    (text) => text.replace(/[ .,;:!?…]+$/, ""),
    (text) => (expand ? expandContractions(text, straight(`${answer}\n${correct}`)) : text),
    (text) => text.replace(/[^\p{L}\p{N}' ]/gu, " $& "),
    (text) => text.toLowerCase(),
    (text) => text.replace(/[.,;:!?…"()–—-]/g, " "),
  ];
}

/** `tested` are the mistakes that the question is about. */
export function grade(
  answer: string,
  sentence: Sentence,
  tested: Fix[] = [],
  shown: Shown = "nothing",
): Grade {
  const { wrong, corrects } = sentence;
  const foldKeys = (expand: boolean): Folded[] =>
    corrects.map((correct) => foldAll(answer, { wrong, correct }, tested, expand));
  const keys = foldKeys(true);
  const [main] = keys as [Folded];
  const right =
    keys.find(({ typed, wrong, correct }) => shows(typed, correct, wrong)) ??
    keys.find(({ aim }) => isTheFix(answer, wordChange({ wrong, correct: aim }, tested), shown));
  if (right) return { kind: "right", aim: right.aim };
  if (/^ok(ay)?[.!]?$/i.test(answer) || Bun.deepEquals(main.typed, main.wrong)) {
    return { kind: corrects.includes(wrong) ? "right" : "unchanged", aim: main.aim };
  }
  if (!isWord(answer) || shows(main.typed, main.wrong, main.correct))
    return { kind: "wrong", aim: main.aim };

  // Written out, "don't" is two words, and "dont" would differ in both.
  for (const key of [...keys, ...foldKeys(false)]) {
    const [typed, meant] = oneSlip(key) ?? [];
    const { aim } = key;
    if (typed && meant)
      return { kind: "almost", aim, typed: asWritten(typed, answer), meant: asWritten(meant, aim) };
  }
  const foreign = ({ typed, correct }: Folded): number =>
    typed.filter((token) => !correct.includes(token)).length;
  return { kind: "other", aim: keys.reduce((a, b) => (foreign(b) < foreign(a) ? b : a)).aim };
}

/** Whether the answer is the new words alone, and they say enough. */
function isTheFix(answer: string, change: WordChange, shown: Shown): boolean {
  const { edits, isNew, comparedAs } = change;
  if (
    !isWord(answer) ||
    !Bun.deepEquals(toWords(answer).map(comparedAs), newWords(change).map(comparedAs))
  )
    return false;
  const isWhole = edits.every(({ added }) => added.length > 0 && added.every(isNew));
  // A lone "the" does not say where it goes.
  const needsPlace =
    newWords(change).length === 1 && edits.every(({ start, end }) => start === end);
  return shown === "gaps" || (isWhole && (shown === "place" || !needsPlace));
}

/** A kind of difference is forgiven, unless that would hide one of the mistakes. */
function foldAll(answer: string, fix: Fix, tested: Fix[], expand: boolean): Folded {
  const tokens = (text: string, folds: Fold[]): string[] =>
    toTokens(folds.reduce((folded, fold) => fold(folded), comparable(text).trim()));
  const mistakes = [fix, ...tested].filter(({ wrong, correct }) => wrong !== correct);
  const hides = (folds: Fold[]): boolean =>
    mistakes.some(({ wrong, correct }) =>
      Bun.deepEquals(tokens(wrong, folds), tokens(correct, folds)),
    );
  const forgiven: Fold[] = [];
  for (const fold of foldsFor(answer, fix.correct, expand))
    if (!hides([...forgiven, fold])) forgiven.push(fold);
  const [typed = [], wrong = [], correct = []] = [answer, fix.wrong, fix.correct].map((text) =>
    tokens(text, forgiven),
  );
  return { typed, wrong, correct, aim: fix.correct };
}

/** Whether `typed` is the sentence, or a piece of it that holds every difference from the other one. */
function shows(typed: string[], sentence: string[], other: string[]): boolean {
  const isAt = (whole: string[], from: number): boolean =>
    typed.every((token, at) => token === whole[from + at]);
  if (typed.length === sentence.length) return isAt(sentence, 0);
  if (typed.filter(isWord).length < 2 || other.some((_, from) => isAt(other, from))) return false;
  const changes = diff(sentence, other);
  const holdsAll = (from: number): boolean =>
    changes.every(({ start, end }) => {
      // To show that a word is gone, it needs both neighbours.
      const margin = start === end ? 1 : 0;
      return (
        from <= Math.max(0, start - margin) &&
        Math.min(sentence.length, end + margin) <= from + typed.length
      );
    });
  return sentence.some((_, from) => isAt(sentence, from) && holdsAll(from));
}

/** The one word that differs, if the fix does not change it and did not remove it. */
function oneSlip({ typed, wrong, correct }: Folded): [typed: string, meant: string] | undefined {
  const changes = diff(correct, wrong);
  const [at = 0, ...more] = [...correct.keys()].filter((at) => typed[at] !== correct[at]);
  // In a sentence that was right, any changed word is a wrong fix.
  if (typed.length !== correct.length || more.length || !changes.length) return undefined;
  const [word = "", meant = ""] = [typed[at], correct[at]];
  const touchesFix = changes.some(
    ({ start, end, added }) => (start <= at && at < end) || added.includes(word),
  );
  return touchesFix ? undefined : [word, meant];
}

const asWritten = (token: string, text: string): string =>
  (toTokens(text).find((other) => bare(other) === bare(token)) ?? token).trim();

// Contractions are written out, so that "doesn't" and "does not" are the same answer.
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
function expandContractions(text: string, others: string): string {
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
