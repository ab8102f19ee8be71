import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { sandbox } from "../support/sandbox.ts";
import { daysAgo, withNotes } from "../support/transcripts.ts";

const mistakes = (count, rule_id = "make-vs-do") =>
  Array.from({ length: count }, (_, n) => ({ wrong: `${rule_id} ${n}`, rule_id }));

test("with no history it says how to start, and creates nothing", async () => {
  const box = sandbox();
  expect(await box.cli(["status"])).toMatch(/^No mistakes stored yet.*run eng-stats drill/s);
  expect(await box.json(["status"])).toMatchObject({ focus: [], beaten: [], due: 10, streak: 0 });
  expect([await box.cli(["status", "--short"]), existsSync(box.db)]).toEqual([
    "English: 10 questions to practise\n",
    false,
  ]);
});

/** Stores a mistake under the rule on each of these days ago. */
function broke(box, rule, days) {
  const sql =
    "insert into notes (ts, rule_id) select datetime('now', -value || ' days', '-1 minute'), ? from json_each(?)";
  box.sql(sql, rule, JSON.stringify(days));
}

/** Mistakes of yesterday, under three rules that fill the focus. */
function breakOthers(box, count) {
  const others = ["make-vs-do", "noun-number", "word-order"];
  for (const [at, rule] of others.entries())
    broke(box, rule, Array(Math.floor((count + at) / 3)).fill(1));
}

test("a rule that is still in the focus is no old habit", async () => {
  const box = sandbox();
  await box.say("Done.");
  broke(box, "used-to", [35, 34, 33, 32, 31, 30]);
  broke(box, "make-vs-do", Array(999).fill(1));
  expect(await box.json(["status"])).toMatchObject({
    focus: ["make-vs-do", "used-to"],
    beaten: [],
  });
});

test.each([
  ["was a habit", "used-to", [35, 34, 33, 32, 31, 30], 55, ["used-to"]],
  ["may be gone by luck", "used-to", [35, 34, 33, 32, 31, 30], 53, []],
  ["was broken 29 days ago", "used-to", [35, 34, 33, 32, 31, 29], 999, []],
  ["was broken often, but on two days", "used-to", [35, 35, 35, 34, 34, 34], 999, []],
  ["is a catch-all", "word-choice", [35, 34, 33, 32, 31, 30], 999, []],
])("a rule that %s", async (_, rule, days, mistakesSince, beaten) => {
  const box = sandbox();
  await box.say("Done.");
  broke(box, rule, days);
  breakOthers(box, mistakesSince);
  expect((await box.json(["status"])).beaten).toEqual(beaten);
});

test("old habits are told as facts, the longest absence first", async () => {
  const box = sandbox();
  await box.say("Done.");
  broke(box, "to-vs-for", [48, 47, 46, 45]);
  broke(box, "used-to", [63, 62, 61, 60, 60]);
  breakOthers(box, 999);
  expect(await box.cli(["status"])).toMatch(
    /Not seen for 60 days: used-to \(5 times before\)\. \S.*\n +Not seen for 45 days: to-vs-for \(4 times before\)/,
  );
});

test("the streak ends only on a past day with writing and no practice", async () => {
  const box = sandbox();
  const streak = async () => (await box.json(["status"])).streak;
  const practise = (answer) =>
    box.cli(["drill", "1", "--rule", "used-to"], { input: `${answer}\n` });
  await practise("/skip");
  expect(await streak()).toBe(0);
  await practise("a try");
  box.sql("update answers set ts = datetime(ts, '-3 days')");
  await box.say("Done.");
  await box.hook(box.session().turn("Done.", { at: daysAgo(1) }), {
    env: { CLAUDE_CODE_SESSION_ATTENDED: "0" },
  });
  expect(await streak()).toBe(1);
  await practise("a try");
  expect(await streak()).toBe(2);
  await box.say("Done.", { at: daysAgo(2) });
  expect(await streak()).toBe(1);
});

test("a pause shows, and --short stays one short line", async () => {
  const box = sandbox();
  await box.say(withNotes(...mistakes(2)));
  expect(await box.cli(["status", "--short"])).toBe(
    "English: 10 questions to practise · make-vs-do\n",
  );
  await box.cli(["pause", "--project", "shop"]);
  expect(await box.cli(["status", "--short"])).toBe(
    "English: notes paused · 10 questions to practise\n",
  );
  expect(await box.cli(["status"])).toContain("paused in shop until you resume them");
});

test("practice leads the screen: first tries of both weeks, and the misses that are mended", async () => {
  const box = sandbox();
  await box.say(withNotes("a slip"));
  const answer = (card, days, result, kind = null) =>
    box.sql(
      "insert into answers values (?, datetime('now', ?), ?, null, ?)",
      card,
      `-${days} days`,
      result,
      kind,
    );
  for (const [card, result] of Object.entries({
    a: "missed",
    b: "hinted",
    c: "missed",
    d: "right",
  }))
    answer(card, 7, result);
  for (const [card, result] of Object.entries({
    a: "right",
    b: "right",
    c: "missed",
    d: "right",
    e: "skipped",
  }))
    answer(card, 0, result);
  answer("f", 0, "right", "again");
  expect(await box.json(["status"])).toMatchObject({
    practice: { this_week: { questions: 4, right: 3 }, last_week: { questions: 4, right: 1 } },
    mended: 2,
  });
  expect(await box.cli(["status"])).toMatch(
    /^Practice .*3 of 4 this week; last week 1 of 4\.\n.*2 questions right/,
  );
  expect((await box.json(["progress", "--weekly"])).weeks).toMatchObject([
    { questions: 4, right: 3 },
  ]);
  expect(await box.cli(["progress", "--weekly"])).toMatch(
    /questions +right.*\n.*\n\S+ +4 +3 .*\n\S+ +4 +1 /,
  );
});
