import { expect, test } from "bun:test";
import { countEnglishWords } from "../../hooks/lib/english/words.ts";

test.each([
  ["I don't know why it's so slow, do you?", 9],
  ["run tests", 2],
  ["I don`t see the well-known bug", 6],
  ["Fix `const a = b` in src/app.ts, see https://example.com/a?b=c and @notes.md", 4],
  ["Why is useMemo slow in ~/code/app?", 4],
  ["Look at this:\n```\nthese are not my words\n```\n    nor are these\n> nor these", 3],
  ['Check <pasted_content id="1">\nsome long text\n</pasted_content id="1"> please [Image #1]', 2],
  ["<system-reminder>the file was opened</system-reminder>Go on", 2],
  ["It fails:\nTypeError: x is not a function\nat run (app.js:3:1)\n$ npm run the thing\n12:00:01 INFO it is up", 2],
  ["Is this right?\nconst total = sum(items);\nif (total) {", 3],
  ["Você pode corrigir o bug do parser?", 0],
  ["roda os testes de novo", 0],
  ["Puedes revisar el archivo", 0],
  ["исправь этот bug", 0],
  ["Translate this to the form of a title\nnão sei o que fazer", 8],
  ["Add São Paulo to the list", 6],
  ["", 0],
])("%j has %d English words", (prompt, words) => {
  expect(countEnglishWords(prompt)).toBe(words);
});
