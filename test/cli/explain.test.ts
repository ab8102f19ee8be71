import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";
import { makeShellDatabase } from "../support/shell-database.ts";
import { daysAgo, withNotes } from "../support/transcripts.ts";

const since = (n) => ({
  wrong: `I work since ${n}`,
  correct: `I have worked since ${n}`,
  rule_id: "present-perfect",
  explanation: `why ${n}`,
});

test("shows the lesson, the latest mistakes and how to practise, but not the practice answers", async () => {
  const box = sandbox();
  for (const n of [1, 2, 3, 4, 4]) await box.say(withNotes(since(n)), { at: daysAgo(9 - n) });
  const json = await box.json(["explain", "Present_Perfect"]);
  expect(Object.keys(json)).toEqual([
    "rule_id",
    "rule",
    "lesson",
    "practice",
    "already_right",
    "examples",
  ]);
  expect(json.examples.map(({ explanation }) => explanation)).toEqual(["why 4", "why 3", "why 2"]);
  const out = await box.cli(["explain"]);
  expect(out).toMatch(
    /^present-perfect: .*Watch out:.*since 4\n +why 4\n.*eng-stats drill --rule present-perfect\n$/s,
  );
  expect(out).not.toContain(json.practice[0].answers[0]);
  expect((await box.json(["explain", "1"])).examples.map(({ id }) => id)).toEqual([1, 5, 3]);
});

test("a rule with no lesson shows what there is", async () => {
  const box = sandbox();
  makeShellDatabase(box.db, [{ wrong: "odd \x1b[2J", rule_id: "../../README" }]);
  box.write(".claude/english-rules.local.md", "- feira-word: feira → market\n");
  expect(await box.cli(["explain", "feira-word"])).toBe(
    "feira-word: feira → market\nThis rule has no lesson.\n",
  );
  expect(await box.json(["explain", "1"])).toMatchObject({
    lesson: null,
    practice: [],
    examples: [{ id: 1 }],
  });
  expect(await box.cli(["explain", "1"])).not.toContain("\x1b");
  expect(await box.cli(["explain", "1"])).toEndWith("--rule ../../README\n");
});

test("with no focus it says where to look, and a bad name is an error", async () => {
  const box = sandbox();
  expect(await box.cli(["explain"])).toContain("eng-stats rules");
  expect((await box.json(["explain"])).rule_id).toBeNull();
  expect(await box.attempt(["explain", "7"])).toMatchObject({
    code: 1,
    err: expect.stringContaining("no mistake has id 7"),
  });
  expect(await box.attempt(["explain", "present-perfec"])).toMatchObject({
    code: 2,
    err: expect.stringContaining("did you mean"),
  });
});
