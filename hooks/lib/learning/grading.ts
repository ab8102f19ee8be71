// Whether a typed answer fixes the mistake, as a teacher would judge it.
import type { Fix } from "../english/clauses.ts";
import { expandContractions } from "../english/contractions.ts";
import { comparable } from "../text/clean.ts";
import { diff, type Edit, editDistance } from "../text/diff.ts";

/** A right answer, with the typo that was forgiven in it, if any. */
interface Grade {
  typo?: { typed: string; meant: string };
}

type Fold = (text: string) => string;

/** Each removes one kind of difference, the most harmless first. */
function foldsFor(answer: string, correct: string): Fold[] {
  const straight: Fold = (text) => text.replace(/[‘’´]|(?<=\p{L})`(?=\p{L})/gu, "'").replace(/[“”`]/g, '"');
  const isFirstWord = (word: string): boolean => word !== "I" && correct.toLowerCase().startsWith(word.toLowerCase());
  return [
    straight,
    (text) => text.replace(/ ?\.$/, ""),
    (text) => text.replace(/^\p{L}+/u, (word) => (isFirstWord(word) ? word.toLowerCase() : word)),
    (text) => text.replace(/[ .,;:!?…]+$/, ""),
    (text) => expandContractions(text, straight(`${answer}\n${correct}`)),
    (text) => text.replace(/[^\p{L}\p{N}' ]/gu, " $& "),
    (text) => text.toLowerCase(),
    (text) => text.replace(/[.,;:!?…"()–—-]/g, " "),
  ];
}

function toWords(text: string, folds: Fold[]): string[] {
  return folds.reduce((folded, fold) => fold(folded), comparable(text).trim()).match(/\S+/g) ?? [];
}

/** Nothing for a miss. `parts` are the corrections that the card was joined from. */
export function grade(answer: string, wrong: string, corrects: string[], parts: Fix[] = []): Grade | undefined {
  const grades = corrects.flatMap((correct) => gradeAgainst(answer, { wrong, correct }, parts) ?? []);
  return grades.find(({ typo }) => !typo) ?? grades[0];
}

function gradeAgainst(answer: string, fix: Fix, parts: Fix[]): Grade | undefined {
  // A kind of difference is forgiven, unless that would hide one of the mistakes.
  const hides = (folds: Fold[]): boolean =>
    [fix, ...parts].some(({ wrong, correct }) => Bun.deepEquals(toWords(wrong, folds), toWords(correct, folds)));
  const forgiven: Fold[] = [];
  for (const fold of foldsFor(answer, fix.correct)) if (!hides([...forgiven, fold])) forgiven.push(fold);
  const [typed = [], wrong = [], correct = []] = [answer, fix.wrong, fix.correct].map((text) =>
    toWords(text, forgiven),
  );
  const changes = diff(correct, wrong);
  const isChanged = (at: number): boolean => changes.some(({ start, end }) => start <= at && at < end);

  for (let from = 0; from + typed.length <= correct.length; from++) {
    const meant = correct.slice(from, from + typed.length);
    const isWhole = meant.length === correct.length;
    if (!isWhole && !showsTheFix(meant, from, { wrong, correct, changes })) continue;
    const [slip, ...moreSlips] = [...typed.keys()].filter((at) => typed[at] !== meant[at]);
    if (slip === undefined) return {};
    const typo = { typed: typed[slip] ?? "", meant: meant[slip] ?? "" };
    if (!moreSlips.length && !isChanged(from + slip) && isTypo(typo)) return { typo };
  }
  return undefined;
}

/** Whether a part of the right answer holds every change. To show that a word is gone, it needs both neighbours. */
function showsTheFix(
  part: string[],
  from: number,
  card: { wrong: string[]; correct: string[]; changes: Edit[] },
): boolean {
  const holds = ({ start, end }: Edit): boolean => {
    const margin = start === end ? 1 : 0;
    return from <= Math.max(0, start - margin) && Math.min(card.correct.length, end + margin) <= from + part.length;
  };
  const wordCount = part.filter((word) => /[\p{L}\p{N}]/u.test(word)).length;
  const avoidsIt = ` ${card.wrong.join(" ")} `.includes(` ${part.join(" ")} `);
  return wordCount > 1 && !avoidsIt && card.changes.every(holds);
}

/** One slip of the fingers. What could be grammar is no typo: row/rows, then/than, write/wrote, its/it's. */
function isTypo({ typed, meant }: { typed: string; meant: string }): boolean {
  if (meant.length < 3 || /\P{L}/u.test(typed + meant)) return false;
  const distance = editDistance(typed, meant);
  const hasSameLetters = [...typed].sort().join() === [...meant].sort().join();
  if (hasSameLetters) return distance <= 2;
  const endings = new Set([typed.at(-1), meant.at(-1)]);
  const changesEnding = endings.size > 1 && (meant.length < 5 || ["s", "d", "t"].some((last) => endings.has(last)));
  // In a short word, one other letter makes another word. In a longer one, one other vowel can.
  const shape = (word: string): string => word.replace(/[aeiou]/g, "_");
  const swapsALetter =
    meant.length < 5 ? typed.length === meant.length : meant.length < 7 && shape(typed) === shape(meant);
  const mayBeAnotherWord = meant.length < 4 || typed[0] !== meant[0] || swapsALetter;
  return distance === 1 && !changesEnding && !mayBeAnotherWord;
}
