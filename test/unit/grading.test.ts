import { expect, test } from "bun:test";
import { grade } from "../../hooks/lib/learning/grading.ts";

// Each card is "wrong → correct", then the answers that are right, and then those that are not.
const CARDS = [
  [
    "I doesn't know → I don't know",
    ["  i DON’T  know . ", "I do not know", "don't know"],
    ["I dont know", "I does not know", "I know", ""],
  ],
  ["I setted up → I set up", ["set up", "I set"], ["I setup", "set", "I sett up", "I sat up"]],
  ["in english → in English", ["In English."], ["in english", "In english"]],
  ["I study in english now → I study in English now", ["English now"], ["english now"]],
  ["is it done → is it done?", ["Is it done ?"], ["is it done", "is it done."]],
  ["is it done → Is it done?", ["is it done?"], ["Is it done"]],
  ["yes ,please → yes, please", ["Yes, please."], ["yes ,please", "yes please"]],
  ["i am → I am", ["I am!", "I'm"], ["i am", "i'm"]],
  ["i like python → I like Python.", ["I like Python"], ["i like Python", "I like python"]],
  ["it failed, fix it → it failed. Fix it", ["It failed. fix it"], ["it failed, Fix it", "it failed fix it"]],
  [
    "if so, tell me where is it → if so, tell me where it is",
    ["if so tell me where it is", "where it is"],
    ["tell me where", "is it"],
  ],
  [
    "it depends of the slow queue → it depends on the slow queue",
    [
      "depends on",
      "on the",
      "it depends on the slow qeue",
      "it depnds on the slow queue",
      "it depends on the slow quene",
      "it depends on teh slow queue",
    ],
    [
      "on",
      "it depends",
      "the slow queue",
      "depends in",
      "it depend on the slow queue",
      "it depends on the slow queues",
      "it depends no the slow queue",
      "it depnds on the slow qeue",
      "depends on of",
    ],
  ],
  ["we discuss about it now → we discuss it now", ["discuss it"], ["we discuss", "it now", "discuss about it"]],
  ["we need discuss about it → we need to discuss it", ["to discuss it"], ["need to discuss", "discuss it"]],
  ["the life is short → life is short", ["Life is short."], ["life is", "is short"]],
  ["we recieve it → we receive it", ["receive it"], ["we recieve it", "we receve it"]],
  ["I wrote more then you → I wrote more than you", ["more than"], ["I write more than you", "I wrote more than your"]],
  ["have a bug → there's a bug", ["there is a bug"], ["there has a bug", "theres a bug"]],
  ["it have a bug → it has a bug", ["it has"], ["it's a bug"]],
  [
    "it is down since May → it has been down since May",
    ["it's been down since May"],
    ["it is been down since May", "it's down since May"],
  ],
  ["it has broke → it's broken", ["it has broken", "it is broken"], ["its broken"]],
  ["its broken → it's broken", ["it is broken"], ["its broken"]],
  ["it not works → it won't work", ["it will not work"], ["it wont work"]],
  ["I not can go → I can't go", ["I cannot go", "I can not go"], ["I can go"]],
  ["the job not is ready → the job isn't ready", ["the job's not ready"], ["the job is ready"]],
  [
    "why it doesn't work? → why doesn't it work?",
    ["why does it not work"],
    ["why does not it work?", "why it does not work"],
  ],
  ["yes, I'm → yes, I am", ["Yes, I am."], ["yes, I'm"]],
  ["the logs of users → the users' logs", ["the users’ logs"], ["the users logs", "the user's logs"]],
];

for (const [card, right, missed] of CARDS) {
  const [wrong, correct] = card.split(" → ");
  test.each(right)(`${card}: %p is right`, (answer) => expect(grade(answer, wrong, [correct])).toBeDefined());
  test.each([wrong, ...missed])(`${card}: %p is a miss`, (answer) =>
    expect(grade(answer, wrong, [correct])).toBeUndefined(),
  );
}

test("a typo is pointed out", () => {
  expect(grade("on the qeue", "of the queue", ["on the queue"]).typo).toEqual({ typed: "qeue", meant: "queue" });
});

test("a capital counts if it is one of the card's mistakes", () => {
  const card = ["we speaks english", ["we speak English"]];
  expect(grade("we speak english", ...card)).toBeDefined();
  expect(grade("we speak english", ...card, [{ wrong: "speaks english", correct: "speaks English" }])).toBeUndefined();
});
