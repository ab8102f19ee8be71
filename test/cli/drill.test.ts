import { expect, test } from "bun:test";
import { isRight } from "../../hooks/lib/learning/grading.ts";
import { sandbox } from "../support/sandbox.ts";
import { daysAgo, withNotes } from "../support/transcripts.ts";

const cake = { wrong: "do a cake", correct: "make a cake", explanation: "make creates" };
const drill = (box, lines, ...args) =>
  box.cli(["drill", ...args], { input: lines.map((line) => `${line}\n`).join("") });
const asked = (out) => [...out.matchAll(/^\d+\/\d+ +(.*)/gm)].map(([, wrong]) => wrong);
const offered = async (box, ...args) => asked(await drill(box, Array(9).fill("/skip"), ...args));

test.each([
  ["  i DON’T  know . ", "I doesn't know", "I don't know", true],
  ["I dont know", "I doesn't know", "I don't know", false],
  ["I setup", "I setted up", "I set up", false],
  ["in english", "in english", "in English", false],
  ["In English.", "in english", "in English", true],
  ["is it done", "is it done", "is it done?", false],
  ["Is it done ?", "is it done", "is it done?", true],
  ["yes ,please", "yes ,please", "yes, please", false],
  ["i am", "i am", "I am", false],
  ["I am!", "i am", "I am", true],
])("%p for %p → %p is right: %p", (answer, wrong, correct, expected) => {
  expect(isRight(answer, wrong, correct)).toBe(expected);
});

test("a hit returns later each time, and a miss at once", async () => {
  const box = sandbox();
  await box.say(withNotes(cake), { at: daysAgo(90) });
  const waitDays = (days) => box.sql("update notes set drilled_at = datetime(drilled_at, ?)", `-${days} days`);
  expect(await drill(box, ["Make a cake."])).toContain(
    "  - [do] a cake\n  + [make] a cake\n    make-vs-do: make creates\nRight. It returns in 1 day.",
  );
  expect(await drill(box, [])).toStartWith("Nothing is due");
  waitDays(1);
  expect(await drill(box, ["make a cake"])).toContain("returns in 3 days");
  waitDays(2);
  expect(await offered(box)).toEqual([]);
  waitDays(1);
  expect(await drill(box, ["bake"])).toEndWith("1 missed.\n");
  expect(await drill(box, ["bake a cake", "y"])).toContain("returns in 1 day");
});

test("a mistake made again in a real prompt is due again; one found in the past is not", async () => {
  const box = sandbox();
  await box.say(withNotes(cake));
  await drill(box, ["make a cake"]);
  await box.say(withNotes(cake), { at: daysAgo(5) });
  expect(await offered(box)).toEqual([]);
  await box.say(withNotes(cake));
  expect(await offered(box)).toEqual(["do a cake"]);
});

test("identical mistakes are one card; due cards come first, then frequent rules", async () => {
  const box = sandbox();
  for (const _ of [1, 2]) await box.say(withNotes(cake));
  await box.say(withNotes({ wrong: "rare", rule_id: "used-to" }));
  expect([await offered(box), await offered(box, "1")]).toEqual([["do a cake", "rare"], ["do a cake"]]);
  await drill(box, ["no idea", ""], "--rule", "used-to");
  expect(await offered(box)).toEqual(["rare", "do a cake"]);
});

test("a card can be forgotten before or after its answer, and a mistyped command is no miss", async () => {
  const box = sandbox();
  await box.say(withNotes("kept", "second", "first"));
  expect(await drill(box, ["/forget", "wrong", "/forget", "/skp", "/quit"])).toEndWith("2 forgotten.\n");
  expect(box.notes()).toMatchObject([{ wrong: "kept", box: null }]);
});
