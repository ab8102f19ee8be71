import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { ROOT, sandbox } from "../support/sandbox.ts";
import {
  comment,
  daysAgo,
  promptLine,
  replyLine,
  userLine,
  withNotes,
} from "../support/transcripts.ts";

const judged = (item) => `Good. Now the next one.\n\n${comment(JSON.stringify([item]))}`;
const RIGHT = judged({ practice: "missing-subject", right: true });
const results = (box) =>
  box.sql("select result from answers order by result").map(({ result }) => result);

test("answers count toward today and the streak, once, and their words stay out of the rate", async () => {
  const box = sandbox();
  const chat = box.session();
  await box.hook(chat.turn(withNotes("a slip")));
  for (const reply of [
    RIGHT,
    judged({ practice: "used-to" }),
    judged({ practice: "used-to", right: false }),
    RIGHT,
  ]) {
    await box.hook(chat.turn(reply, { flushed: false }));
    chat.add(replyLine(reply));
  }
  await box.hook(chat.end);
  await box.cli(["backfill"]);
  expect([results(box), box.wrongs(), await box.wordsInRate(), box.log()]).toEqual([
    ["missed", "right", "right"],
    ["a slip"],
    4,
    "",
  ]);
  expect(await box.json(["status"])).toMatchObject({ due: 7, streak: 1 });
});

test.each([
  [{ Practice: "Missing_Subject", Right: "yes" }, ["right"]],
  [{ practise: "used-to", correct: 0 }, ["missed"]],
  [{ quiz: { practice: "used-to", result: "wrong" } }, ["missed"]],
  [{ practice: "used-to", right: false, wrong: "I use to", correct: "I usually" }, ["missed"]],
  [{ practice: "used-to", right: "maybe" }, []],
])("%j is read loosely, and is never a correction", async (item, expected) => {
  const box = sandbox();
  await box.say(judged(item));
  expect([results(box), box.wrongs()]).toEqual([expected, []]);
});

test("machines that saw the turn at other times, or without its reply, agree after an exchange", async () => {
  const [live, late, early] = [sandbox(), sandbox(), sandbox()];
  const at = daysAgo(0.01);
  await live.hook({ prompt_id: "turn", last_assistant_message: RIGHT });
  late.session().add(promptLine("It is slow", { id: "turn", at }), replyLine(RIGHT));
  await late.cli(["backfill"]);
  await early.say("Let me see.", { id: "turn", at });
  expect(await early.wordsInRate()).toBe(4);
  for (const box of [live, late])
    await early.cli(["import", "-"], { input: await box.cli(["export"]) });
  expect([results(early), await early.wordsInRate()]).toEqual([["right"], 0]);
});

test("an older client's turn has two ids, and still one answer", async () => {
  const box = sandbox();
  await box.hook({ prompt_id: "from the payload", last_assistant_message: RIGHT });
  box.session().add(userLine("It is slow", { promptId: "from the payload" }), replyLine(RIGHT));
  await box.cli(["backfill"]);
  expect(results(box)).toEqual(["right"]);
});

test("the skill's own examples are read, and its commands run with no history", async () => {
  const box = sandbox();
  await box.cli(["setup"]);
  const skill = readFileSync(`${ROOT}/bin/skills/english/SKILL.md`, "utf8");
  for (const [json] of skill.matchAll(/\[\{.*?\}\]/g)) await box.say(comment(json));
  expect([results(box), box.sql("select quiz from turns")]).toEqual([
    ["right"],
    Array(2).fill({ quiz: 1 }),
  ]);
  rmSync(box.path(".claude/english-rules.md"));
  box.write(".claude/english-rules.md", "- my-only-rule: a → b\n");
  for (const [, command] of skill.matchAll(/!`(.+)`/g)) {
    // Only `top` shows no sentence.
    expect(skill).toContain(`Bash(${/^\S+ (?:top|\w+ --here)/.exec(command)[0]}:*)`);
    const env = { CLAUDE_PROJECT_DIR: box.project };
    expect(await box.run(["sh", "-c", command], { env })).toMatchObject({ code: 0, err: "" });
  }
});

const AGE = { wrong: "I have 31 years", correct: "I am 31", rule_id: "literal-phrase" };
const practised = (...notes) => comment(JSON.stringify([{ practice: "writing" }, ...notes]));

test("a mistake in a text or an interview is a card once, outside the rate", async () => {
  const box = sandbox();
  await box.say(practised(AGE), { prompt: "I have 31 years and I work here" });
  await box.cli(["backfill"]);
  expect([box.wrongs(), await box.wordsInRate(), results(box)]).toEqual([[AGE.wrong], 0, []]);
  expect(await box.cli(["progress"])).toContain("Left out of the rate: 1 mistake from practice");
  expect(await box.cli(["drill"], { input: "/quit\n" })).toContain(`1/10  ${AGE.wrong}`);
});

test("a day with only an interview counts for the streak", async () => {
  const box = sandbox();
  for (const days of [2, 1]) await box.say(practised(), { at: daysAgo(days) });
  expect((await box.json(["status"])).streak).toBe(2);
});

test("a rule that was missed in the quiz opens the next drill, and only that one", async () => {
  const box = sandbox();
  await box.say(withNotes("one", "two", "three"));
  await box.say(judged({ practice: "then-vs-than", right: false }), { at: daysAgo(0.01) });
  const drill = () => box.cli(["drill", "3"], { input: "no idea\n".repeat(6) });
  const rules = (await drill()).match(/(?<=^ {4})[\w-]+/gm);
  expect(rules.slice(0, 3)).toEqual(["then-vs-than", "then-vs-than", "make-vs-do"]);
  expect(await drill()).not.toContain("then-vs-than");
});
