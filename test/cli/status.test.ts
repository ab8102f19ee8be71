import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { sandbox } from "../support/sandbox.ts";
import { daysAgo, withNotes } from "../support/transcripts.ts";

const words = (count) => "the ".repeat(count);
const mistakes = (count, rule_id = "make-vs-do") =>
  Array.from({ length: count }, (_, n) => ({ wrong: `${rule_id} ${n}`, rule_id }));

test("with no history it says how to start, and creates nothing", async () => {
  const box = sandbox();
  expect(await box.cli(["status"])).toStartWith("No corrections yet.");
  expect(await box.json(["status"])).toMatchObject({ focus: [], beaten: [], due: 0, streak: 0 });
  expect([await box.cli(["status", "--short"]), existsSync(box.db)]).toEqual(["0 cards waiting\n", false]);
});

test("this week stands against last week", async () => {
  const box = sandbox();
  await box.say(withNotes(...mistakes(4)), { prompt: words(100), at: daysAgo(7) });
  expect(await box.cli(["status"])).toContain("No prompts yet. Last week: 4.0 mistakes per 100 words.");
  await box.say(withNotes(...mistakes(3)), { prompt: words(200) });
  expect(await box.cli(["status"])).toContain("1.5 mistakes per 100 words. Last week: 4.0. Too early to compare.");
});

test.each([
  ["predicts five", 4, 125, ["used-to"]],
  ["predicts fewer", 4, 124, []],
  ["comes from two slips", 2, 400, []],
])("a rule whose earlier rate %s", async (_, hits, wordsSince, beaten) => {
  const box = sandbox();
  await box.say(withNotes(...mistakes(hits, "used-to")), { prompt: words(100), at: daysAgo(50) });
  await box.say(withNotes("other"), { prompt: words(wordsSince), at: daysAgo(1) });
  expect(await box.json(["status"])).toMatchObject({ focus: ["make-vs-do"], beaten });
  await box.hook({ prompt_id: "no word count", last_assistant_message: withNotes(...mistakes(1, "used-to")) });
  expect((await box.json(["status"])).beaten).toEqual([]);
});

test("the cards waiting are those due, and at most ten new ones", async () => {
  const box = sandbox();
  await box.say(withNotes(...mistakes(15)), { at: daysAgo(9) });
  expect((await box.json(["status"])).due).toBe(10);
  box.sql("update notes set box = id, drilled_at = datetime('now', '-4 days') where id <= 3");
  expect(await box.json(["status"])).toMatchObject({ due: 12, next: "eng-stats drill" });
});

test("the streak counts days of practice up to today or yesterday", async () => {
  const box = sandbox();
  const streak = async () => (await box.json(["status"])).streak;
  const practise = (answer) => box.cli(["drill", "1", "--rule", "used-to"], { input: `${answer}\n` });
  const nextDay = () => box.sql("update answers set ts = datetime(ts, '-1 day')");
  await practise("/skip");
  expect(await streak()).toBe(0);
  await practise("a try");
  nextDay();
  expect(await streak()).toBe(1);
  await practise("a try");
  expect(await streak()).toBe(2);
  nextDay();
  nextDay();
  expect(await streak()).toBe(0);
});

test("a pause shows, and --short stays one short line", async () => {
  const box = sandbox();
  await box.say(withNotes(...mistakes(2, "nationalities-job-adjectives-order")));
  expect(await box.cli(["status", "--short"])).toBe("2 cards waiting · nationalities-job-adjectives-order\n");
  await box.cli(["pause", "--project", "shop"]);
  expect(await box.cli(["status", "--short"])).toBe("notes paused · 2 cards waiting\n");
  expect(await box.cli(["status"])).toContain("paused in shop until you run eng-stats resume");
});
