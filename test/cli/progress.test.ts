import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";
import { makeShellDatabase } from "../support/shell-database.ts";
import { attachmentLine, comment, daysAgo, withNotes } from "../support/transcripts.ts";

const words = (count) => "the ".repeat(count);
const mistakes = (count, rule_id = "make-vs-do") =>
  Array.from({ length: count }, (_, n) => ({ wrong: `${rule_id} ${n}`, rule_id }));
const instructions = (content) => attachmentLine({ type: "instructions", files: [{ content }] });

test("counts English words, clean prompts too, and only errors that say something", async () => {
  const box = sandbox();
  const chat = box.session();
  const at = new Date("2026-03-04T12:00:00Z");
  const minor = [
    { wrong: "a", rule_id: "spelling" },
    { wrong: "b", category: "style" },
    { wrong: "c", category: "capitalization" },
  ];
  chat.turn("Done.", { prompt: words(30), at });
  chat.turn(withNotes(...mistakes(2), ...minor), { prompt: words(20), at });
  chat.turn("Feito.", { prompt: "Você pode rodar os testes?", at });
  await box.cli(["backfill"]);
  const row = { prompts: 2, words: 50, errors: 2, per_100_words: 4 };
  expect(await box.json(["progress", "--project", "shop"])).toMatchObject({
    months: [{ month: "2026-03", ...row }],
    verdict: "not enough data",
  });
  expect((await box.json(["progress", "--weekly"])).weeks).toEqual([{ week: "2026-03-02", ...row }]);
  expect((await box.json(["progress", "--until", "2026-02"])).months).toEqual([]);
});

test("counts only conversations that had the contract, and says what it left out", async () => {
  const box = sandbox();
  makeShellDatabase(box.db, [{ wrong: "no word count" }]);
  box.session().turn("Done.", { prompt: words(1) });
  const resumed = box.session();
  resumed.turn("Done.", { prompt: words(2), at: daysAgo(1) });
  resumed.add(instructions("Be brief."));
  resumed.turn("Done.", { prompt: words(4) });
  resumed.add(instructions(comment("[]")));
  await box.cli(["backfill"]);
  const hookOnly = box.session();
  const stop = hookOnly.turn("Done.", { prompt: words(8) });
  hookOnly.add(attachmentLine({ type: "session_context" }));
  await box.hook(stop);
  expect((await box.json(["progress"])).months).toMatchObject([{ prompts: 1, words: 4 }]);
  expect(await box.cli(["progress"])).toContain("Left out of the rate: 1 correction with no word count");
});

test.each([
  ["better", 60, 20, 1000],
  ["worse", 20, 60, 1000],
  ["no clear change", 40, 34, 1000],
  ["no clear change", 30, 90, 3000],
  ["not enough data", 9, 2, 1000],
])("the verdict is %p for %d errors, then %d in %d words", async (verdict, before, after, laterWords) => {
  const box = sandbox();
  await box.say(withNotes(...mistakes(before)), { prompt: words(1000), at: new Date("2026-01-15") });
  await box.say(withNotes(...mistakes(after)), {
    prompt: words(laterWords),
    at: new Date("2026-02-15"),
    model: "model-b",
  });
  expect((await box.json(["progress"])).verdict).toBe(verdict);
  expect(await box.cli(["progress"])).toMatch(
    new RegExp(`Verdict: ${verdict}.*\nThe model changed from model-a to model-b`),
  );
});

test("names up to three teachable rules from the last 30 days", async () => {
  const box = sandbox();
  await box.say(withNotes(...mistakes(40, "used-to"), ...mistakes(50, "to-vs-for")), {
    prompt: words(1000),
    at: daysAgo(45),
  });
  const unteachable = ["word-choice", "novel", "spelling"].flatMap((id) => mistakes(20, id));
  const teachable = ["until-vs-by", "then-vs-than", "make-vs-do", "used-to"].flatMap((id, at) => mistakes(at + 1, id));
  await box.say(withNotes(...unteachable, ...teachable), { prompt: words(1000), at: daysAgo(2) });
  const { study } = await box.json(["progress"]);
  expect(study.map(({ rule_id }) => rule_id)).toEqual(["used-to", "make-vs-do", "then-vs-than"]);
  expect(study[0]).toMatchObject({
    hits: 4,
    previous_hits: 40,
    trend: "better",
    rule: expect.stringContaining("I usually run it"),
  });
  expect(study[0].examples.map(({ wrong }) => wrong)).toEqual(["used-to 3", "used-to 2"]);
});
