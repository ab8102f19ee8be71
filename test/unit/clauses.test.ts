import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { toClauses } from "../../bin/cli/study/clauses.ts";

const toNote = (text) => ({
  wrong: text.split(" → ")[0],
  correct: text.split(" → ")[1],
  rule_id: "any",
});
const joined = (notes) =>
  toClauses(notes)
    .map(({ wrong, correct }) => `${wrong} → ${correct}`)
    .sort();

test.each([
  [
    "the same words",
    ["it depend of x → it depends of x", "it depend of x → it depend on x"],
    ["it depend of x → it depends on x"],
  ],
  [
    "one inside the other",
    ["Is slow in rows, see? → It is slow in rows, see?", "in rows → with rows"],
    ["Is slow in rows, see? → It is slow with rows, see?"],
  ],
  [
    "one long word inside",
    ["we dont recieve it → we don't recieve it", "recieve → receive"],
    ["we dont recieve it → we don't receive it"],
  ],
  [
    "a fix that both have",
    ["it depend of x → it depends on x", "it depend → it depends"],
    ["it depend of x → it depends on x"],
  ],
  [
    "two fixes of one word",
    ["he dont work → he don't work", "he dont work → he doesn't work"],
    ["he dont work → he doesn't work"],
  ],
  [
    "a word that both add",
    ["when have a bug → when it has a bug", "when have → when it have"],
    ["when have a bug → when it has a bug"],
  ],
  [
    "a mark and a word",
    ["if so tel me → if so, tel me", "tel me → tell me"],
    ["if so tel me → if so, tell me"],
  ],
  [
    "one short word, which may be elsewhere",
    ["it run in Linux → it runs in Linux", "in → on"],
    ["in → on", "it run in Linux → it runs in Linux"],
  ],
  [
    "quotes that only share some words",
    ["start by the charts → start with the charts", "the charts is small → the charts are small"],
    ["start by the charts → start with the charts", "the charts is small → the charts are small"],
  ],
  ["other places", ["a bugs → a bug", "a files → a file"], ["a bugs → a bug", "a files → a file"]],
])("%s, in either order", (_, given, expected) => {
  for (const notes of [given, given.toReversed()])
    expect(joined(notes.map(toNote))).toEqual(expected);
});

test("fixes of different words of one clause all arrive", () => {
  const words = "one two three four five six seven eight".split(" ");
  const fix = (at) => words.map((word, place) => (at.includes(place) ? `${word}s` : word));
  const quote = fc.record({ at: fc.nat(7), before: fc.nat(3), after: fc.nat(3) });
  const property = fc.property(
    fc.uniqueArray(quote, { selector: ({ at }) => at, minLength: 1 }),
    ([whole, ...quotes]) => {
      const note = ({ at, before, after }) => {
        const [wrong, correct] = [words, fix([at])].map((all) =>
          all.slice(Math.max(0, at - before - 1), at + after + 2).join(" "),
        );
        return { wrong, correct, rule_id: "any" };
      };
      const notes = [...quotes.map(note), note({ at: whole.at, before: 9, after: 9 })];
      expect(joined(notes)).toEqual([
        `${words.join(" ")} → ${fix([whole, ...quotes].map(({ at }) => at)).join(" ")}`,
      ]);
    },
  );
  fc.assert(property, { seed: 1889, numRuns: 200 });
});
