import { expect, test } from "bun:test";
import { changedWord, withGaps, withMistakeMarked, wordChange } from "../../bin/cli/study/clues.ts";
import { grade, mends } from "../../bin/cli/study/grading.ts";

// Each card is "wrong → correct", then the answers that are right, and then those that are a miss.
const CARDS = [
  [
    "I doesn't know → I don't know",
    ["  i DON’T  know . ", "I do not know", "don't know"],
    ["I does not know", "I know", ""],
  ],
  [
    "I setted up → I set up",
    ["set up", "I set", "set"],
    ["I setup", "I sett up", "I sat up", "setted up"],
  ],
  ["in english → in English", ["In English."], ["in english", "In english"]],
  ["I study in english now → I study in English now", ["English now"], ["english now"]],
  ["is it done → is it done?", ["Is it done ?"], ["is it done", "is it done."]],
  ["is it done → Is it done?", ["is it done?"], ["Is it done"]],
  ["yes ,please → yes, please", ["Yes, please."], ["yes ,please", "yes please"]],
  ["i am → I am", ["I am!", "I'm"], ["i am", "i'm"]],
  ["i like python → I like Python.", ["I like Python"], ["i like Python", "I like python"]],
  [
    "it failed, fix it → it failed. Fix it",
    ["It failed. fix it"],
    ["it failed, Fix it", "it failed fix it"],
  ],
  [
    "if so, tell me where is it → if so, tell me where it is",
    ["if so tell me where it is", "where it is"],
    ["tell me where", "is it"],
  ],
  [
    "it depends of the slow queue → it depends on the slow queue",
    ["depends on", "on the", "On."],
    [
      "it depends",
      "the slow queue",
      "depends in",
      "depend on",
      "it depends no the slow queue",
      "it depnds on the slow qeue",
      "depends on of",
      "it depends on of slow queue",
    ],
  ],
  [
    "we discuss about it now → we discuss it now",
    ["discuss it"],
    ["we discuss", "it now", "discuss about it"],
  ],
  [
    "we need discuss about it → we need to discuss it",
    ["to discuss it"],
    ["need to discuss", "discuss it"],
  ],
  [
    "how I can mock the clock → how can I mock the clock",
    ["how can I", "can I", "can I mock"],
    ["how I can", "how can", "I mock"],
  ],
  [
    "why this test is failing → why is this test failing",
    ["why is this test", "is this test"],
    ["why is", "this test"],
  ],
  [
    "how I can mock a clocks → how can I mock a clock",
    ["can I mock a clock"],
    ["how can I", "a clock"],
  ],
  ["the life is short → life is short", ["Life is short."], ["life is", "is short"]],
  ["we recieve it → we receive it", ["receive it"], ["we recieve it", "we receve it"]],
  [
    "I wrote more then you → I wrote more than you",
    ["more than"],
    ["more that", "I write more than your"],
  ],
  ["have a bug → there's a bug", ["there is a bug"], ["there has a bug"]],
  ["it have a bug → it has a bug", ["it has"], ["it's a bug"]],
  [
    "it is down since May → it has been down since May",
    ["it's been down since May"],
    ["it is been down since May", "it's down since May"],
  ],
  ["it has broke → it's broken", ["it has broken", "it is broken"], ["it broken"]],
  ["its broken → it's broken", ["it is broken"], ["its broken"]],
  ["it not works → it won't work", ["it will not work"], ["it wont works"]],
  ["I not can go → I can't go", ["I cannot go", "I can not go"], ["I can go"]],
  ["the job not is ready → the job isn't ready", ["the job's not ready"], ["the job is ready"]],
  [
    "why it doesn't work? → why doesn't it work?",
    ["why does it not work"],
    ["why does not it work?", "why it does not work"],
  ],
  ["yes, I'm → yes, I am", ["Yes, I am."], ["yes, I'm"]],
  [
    "the logs of users → the users' logs",
    ["the users’ logs"],
    ["the users logs", "the user's logs"],
  ],
];

const gradeCard = (answer, card, tested, shown) => {
  const [wrong, correct = wrong] = card.split(" → ");
  return grade(answer, { wrong, corrects: [correct] }, tested, shown);
};

for (const [card, right, missed] of CARDS) {
  test.each(right)(`${card}: %p is right`, (answer) =>
    expect(gradeCard(answer, card).kind).toBe("right"),
  );
  test.each(missed)(`${card}: %p is a miss`, (answer) =>
    expect(["other", "unchanged"]).toContain(gradeCard(answer, card).kind),
  );
  test(`${card}: the sentence itself is unchanged`, () =>
    expect(gradeCard(card.split(" → ")[0], card).kind).toBe("unchanged"));
}

test.each([
  ["ask to João about it → ask João about it", "ask Joao about it", "joao", "joão"],
  [
    "it is broken since May → it has been broken since May",
    "it has been broke since May",
    "broke",
    "broken",
  ],
  ["it don't work → it doesn't work", "It doesnt work.", "doesnt", "doesn't"],
  ["it dont work → it does not work", "doesnt work", "doesnt", "doesn't"],
  ["have a bug → there's a bug", "theres a bug", "theres", "there's"],
  ["I have 2 file → I have 2 files", "I have two files", "two", "2"],
  ["it wait for me → it waits for me", "It waits fot me.", "fot", "for"],
])("%s: %p is almost right", (card, answer, typed, meant) => {
  expect(gradeCard(answer, card)).toMatchObject({ kind: "almost", typed, meant });
});

test.each([
  ["ok", "unchanged"],
  ["It depends of the queue.", "unchanged"],
  ["depends of", "other"],
  ["...", "other"],
  ["it relies on a queue", "other"],
])("%p is %s", (answer, kind) => {
  expect(gradeCard(answer, "it depends of the queue → it depends on the queue").kind).toBe(kind);
});

test("a capital counts if it is one of the card's mistakes", () => {
  const card = "we speaks english → we speak English";
  expect(gradeCard("we speak english", card).kind).toBe("right");
  expect(
    gradeCard("we speak english", card, [{ wrong: "speaks english", correct: "speaks English" }])
      .kind,
  ).toBe("other");
});

test("a sentence that is already right takes ok or itself, and no change of a word", () => {
  const answers = ["OK", "build it, then test it", "Build it, than test it.", "then test"];
  expect(answers.map((answer) => gradeCard(answer, "Build it, then test it.").kind)).toEqual([
    "right",
    "right",
    "other",
    "other",
  ]);
});

test.each([
  ["you puted this on a file → you put this in a file", "put in", "nothing"],
  ["I speak english → I speak English", "English", "nothing"],
  ["open file in editor → open the file in the editor", "the the", "nothing"],
  ["open file → open the file", "the", "marks"],
  ["we need discuss about it → we need to discuss it", "to", "gaps"],
  ["why it not work → why does it not work", "does", "marks"],
  ["explain me it → explain it to me", "to", "gaps"],
  ["you puted this on a file → you put this in a file", "in put", "never"],
  ["you puted this on a file → you put this in a file", "put", "never"],
  ["I speak english → I speak English", "english", "never"],
  ["tell me where is it → tell me where it is", "is", "never"],
])("%s: %p alone is right once the user has seen %s", (card, answer, least) => {
  const levels = ["nothing", "marks", "gaps"];
  const isRight = (shown) => gradeCard(answer, card, [], shown).kind === "right";
  expect(levels.find(isRight) ?? "never").toBe(least);
});

test.each([
  ["it doesnt works → it doesn't work", "it doesnt work"],
  ["the users' file is → the user's files are", "the users files are"],
])("%s: %p is a miss, since the apostrophe is a part of the mistake", (card, answer) => {
  expect(gradeCard(answer, card).kind).toBe("other");
});

test("the aim is the stored answer that the user seems to mean, or else the first", () => {
  const sentence = {
    wrong: "I have a doubt on it",
    corrects: ["I have a question on it", "I am not sure about it"],
  };
  const aim = (answer) => sentence.corrects.indexOf(grade(answer, sentence).aim);
  const answers = [
    "question",
    "I am not sure about it",
    "I am not sure about itt",
    "not so sure",
    "ok",
    "no idea",
  ];
  expect(answers.map(aim)).toEqual([0, 1, 1, 1, 0, 0]);
});

test.each([
  ["only the miolo of it → Only the body of it.", "only the [miolo] of it", "only the b___ of it"],
  ["it is bug → it is a bug", "it is [___] bug", "it is _ bug"],
  ["it don't work, ok → it doesn't work, ok", "it [don't] work, ok", "it d____'_ work, ok"],
  ["I speak english → I speak English", "I speak [english]", "I speak E______"],
  ["explain me it → explain it to me", "explain [me] it [___]", "explain it t_ me"],
  ["why it is slow → why is it slow", "why [it] is slow", "why is it slow"],
])("%s is asked as %p, with the clue %p", (card, marked, clue) => {
  const [wrong, correct] = card.split(" → ");
  const change = wordChange({ wrong, correct });
  expect([withMistakeMarked(change), withGaps(change)]).toEqual([marked, clue]);
});

test.each([
  ["it is a Gargalo, so stop", "it is an issue, so stop", { wrong: "gargalo", correct: "issue" }],
  ["a problema", "a problem", { wrong: "problema", correct: "problem" }],
  ["I did a gambiarra", "I made a hack", undefined],
])("%p fixed as %p is the pair %j", (wrong, correct, pair) => {
  expect(changedWord({ wrong, correct })).toEqual(pair);
});

test.each([
  ["how does this cache works?", "work", true],
  ["does this cache works", "work", true],
  ["how do this cache works?", "does work", true],
  ["how does this cache works?", "works", false],
  ["how this cache works now?", "work", false],
  ["no idea", "work", false],
])("after %p, the second try %p is enough: %p", (first, second, isEnough) => {
  const fix = { wrong: "how this cache works?", correct: "how does this cache work?" };
  expect(mends(first, second, fix, [])).toBe(isEnough);
});
