import { expect, test } from "bun:test";
import { countEnglishWords } from "#lib/english/words.ts";

test.each([
  ["I don't know why it's so slow, do you?", 9],
  ["run tests", 2],
  ["I don`t see the well-known bug", 6],
  ["Fix `const a = b` in src/app.ts, see https://example.com/a?b=c and @notes.md", 4],
  ["Why is useMemo slow in ~/code/app?", 4],
  ["Look at this:\n```\nthese are not my words\n```\n    nor are these\n> nor these", 3],
  ['Check <pasted_content id="1">\nsome long text\n</pasted_content id="1"> please [Image #1]', 2],
  ["<system-reminder>the file was opened</system-reminder>Go on", 2],
  [
    "It fails:\nTypeError: x is not a function\nat run (app.js:3:1)\n$ npm run the thing\n12:00:01 INFO it is up",
    2,
  ],
  ["Is this right?\nconst total = sum(items);\nif (total) {", 3],
  ["Você pode corrigir o bug do parser?", 0],
  ["roda os testes de novo", 0],
  ["Puedes revisar el archivo", 0],
  ["исправь этот bug", 0],
  ["Translate this to the form of a title\nnão sei o que fazer", 8],
  ["Add São Paulo to the list", 6],
  ["It fails with TypeError: cannot read the properties of undefined", 3],
  ["The job that ran last night at 10:11:12 has an ERROR in it", 12],
  ["Note: this is urgent\n- [ ] fix the header\n- [x] add a test", 10],
  ["$ make\nnothing to be done\nthen I tried this\n$ make all\nwhat is wrong?", 7],
  ["<browser_instruction>Use the tools.</browser_instruction>Why is <my-icon> not on the page?", 6],
  ["</a-b> one\n<a-b>not these <c_d> words</a-b> two\n<c_d>\nthree\n<a-b>", 3],
  ["add MIT license per OS", 5],
  ["CORRIGE ESSE ERRO", 0],
  ["fix this:\n- the login\n    - it depends of the cookie", 9],
  ["I got TypeError: x is not a function, can you explain me", 6],
  ["TypeError: x is not a function why it happens?", 3],
  ["", 0],
])("%j has %d English words", (prompt, words) => {
  expect(countEnglishWords(prompt)).toBe(words);
});

test.each([
  [
    "docker",
    "api-1  | [2026-02-03 10:11:12,345] ERROR in main: the request was not valid\napi-1  | the connection is closed\ndb-1   | ready to accept connections",
  ],
  [
    "syslog",
    "Feb  3 10:11:12 host app[12]: could not open the file\nFeb  3 10:11:13 host app[12]: it will be tried again",
  ],
  [
    "Python",
    "Traceback (most recent call last):\n  File \"app.py\", line 3, in <module>\n    raise first\nKeyError: 'id'\n\nDuring handling of the above exception, another exception occurred:\n\nThe value is not in the list\nrequests.exceptions.ConnectionError: the host is not reachable",
  ],
  [
    "Java",
    'Exception in thread "main" java.lang.IllegalStateException: the pool is closed\nat com.shop.Pool.take(Pool.java:12)\nCaused by: java.io.IOException: the pipe is broken\n... 12 more',
  ],
  [
    "tsc",
    "src/app.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.\n  The expected type comes from property 'id' which is declared here",
  ],
  [
    "git",
    "error: failed to push some refs\nhint: Updates were rejected because the tip of your current branch is behind\nhint: its remote counterpart.",
  ],
  [
    "React",
    "Uncaught Error: Hydration failed because the server HTML did not match the client.\nThis can happen if a component used a date which changes each time it is called.\nat throwOnHydrationMismatch (react-dom.js:12:9)",
  ],
  [
    "a test runner",
    "FAIL src/cart.test.ts\n● the cart adds up the prices\nExpected the total to be the sum\nat Object.run (cart.test.ts:8:3)",
  ],
])("output pasted from %s has no typed words", (_, paste) => {
  expect(countEnglishWords(`Why does this fail?\n${paste}\n\nFix it and add a test.`)).toBe(10);
});
