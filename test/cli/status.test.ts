import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync } from "node:fs";
import { sandbox, TIMEOUT_MS } from "../support/sandbox.ts";
import { daysAgo, withNotes } from "../support/transcripts.ts";

setDefaultTimeout(TIMEOUT_MS);

const words = (count) => "the ".repeat(count);
const mistakes = (count, rule_id = "make-vs-do") =>
  Array.from({ length: count }, (_, n) => ({ wrong: `${rule_id} ${n}`, rule_id }));

test("with no history it says how to start, and creates nothing", async () => {
  const box = sandbox();
  expect(await box.cli(["status"])).toStartWith("No mistakes stored yet.");
  expect(await box.json(["status"])).toMatchObject({ focus: [], beaten: [], due: 0, streak: 0 });
  expect([await box.cli(["status", "--short"]), existsSync(box.db)]).toEqual(["nothing to practise today\n", false]);
});

test("it opens with this week's rate, and the JSON has last week too", async () => {
  const box = sandbox();
  await box.say(withNotes(...mistakes(4)), { prompt: words(100), at: daysAgo(7) });
  expect(await box.cli(["status"])).toStartWith("This week  No prompts yet.\nProgress   Verdict: not enough data.");
  await box.say(withNotes(...mistakes(3)), { prompt: words(200) });
  expect(await box.cli(["status"])).toStartWith("This week  1.50 mistakes per 100 words.");
  expect(await box.json(["status"])).toMatchObject({
    this_week: { words: 200, errors: 3 },
    last_week: { words: 100, errors: 4 },
  });
});

test.each([
  ["is nearly sure", 4, 50, 901, ["used-to"]],
  ["may be luck", 4, 50, 899, []],
  ["is under 30 days old", 9, 29, 2000, []],
  ["comes from one slip", 1, 50, 2000, []],
])("a win that %s", async (_, hits, days, wordsSince, beaten) => {
  const box = sandbox();
  await box.say(withNotes(...mistakes(hits, "used-to")), { prompt: words(100), at: daysAgo(days) });
  await box.say(withNotes("other"), { prompt: words(wordsSince), at: daysAgo(1) });
  expect((await box.json(["status"])).beaten).toEqual(beaten);
});

test("the longest win comes first, and a mistake with no word count ends one", async () => {
  const box = sandbox();
  await box.say(withNotes(...mistakes(9, "used-to")), { at: daysAgo(60) });
  await box.say(withNotes(...mistakes(9, "to-vs-for")), { at: daysAgo(50) });
  await box.say(withNotes("other"), { prompt: words(100) });
  expect((await box.json(["status"])).beaten).toEqual(["used-to", "to-vs-for"]);
  await box.hook({ prompt_id: "no word count", last_assistant_message: withNotes(...mistakes(1, "used-to")) });
  expect((await box.json(["status"])).beaten).toEqual(["to-vs-for"]);
});

test("the streak ends only on a past day with writing and no practice", async () => {
  const box = sandbox();
  const streak = async () => (await box.json(["status"])).streak;
  const practise = (answer) => box.cli(["drill", "1", "--rule", "used-to"], { input: `${answer}\n` });
  await practise("/skip");
  expect(await streak()).toBe(0);
  await practise("a try");
  box.sql("update answers set ts = datetime(ts, '-3 days')");
  await box.say("Done.");
  await box.hook(box.session().turn("Done.", { at: daysAgo(1) }), { env: { CLAUDE_CODE_SESSION_ATTENDED: "0" } });
  expect(await streak()).toBe(1);
  await practise("a try");
  expect(await streak()).toBe(2);
  await box.say("Done.", { at: daysAgo(2) });
  expect(await streak()).toBe(1);
});

test("a pause shows, and --short stays one short line", async () => {
  const box = sandbox();
  await box.say(withNotes(...mistakes(2, "nationalities-job-adjectives-order")));
  expect(await box.cli(["status", "--short"])).toBe("10 questions left today · nationalities-job-adjectives-order\n");
  await box.cli(["pause", "--project", "shop"]);
  expect(await box.cli(["status", "--short"])).toBe("notes paused · 10 questions left today\n");
  expect(await box.cli(["status"])).toContain("paused in shop until you run eng-stats resume");
});
