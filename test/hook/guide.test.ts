import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { installed, sandbox } from "../support/sandbox.ts";
import { makeShellDatabase } from "../support/shell-database.ts";
import { daysAgo, replyLine, userLine, withNotes } from "../support/transcripts.ts";

const SCRIPT = { CLAUDE_CODE_ENTRYPOINT: "sdk-cli", CLAUDE_CODE_SESSION_ATTENDED: "0" };
const REMINDER = "Today's English practice is waiting. In a terminal, run eng-stats drill";
const PAUSES = ".claude/english-notes.pauses.json";

/** What the registered hook adds to the model's context. */
async function told(box, event, env) {
  const { out, err, code } = await box.registered(event, { source: "startup" }, { env });
  expect([code, err]).toEqual([0, ""]);
  if (!out) return "";
  expect(JSON.parse(out).hookSpecificOutput.hookEventName).toBe(event);
  return JSON.parse(out).hookSpecificOutput.additionalContext;
}
const isOff = async (box, env) =>
  (await told(box, "UserPromptSubmit", env)).includes("English Notes are off");

test("the focus is what progress lists, without the user's sentences", async () => {
  const box = await installed();
  expect(await told(box, "SessionStart")).toBe("");
  await box.say(withNotes({ wrong: "long ago", rule_id: "then-vs-than" }), { at: daysAgo(60) });
  const rules = ["used-to", "to-vs-for", "spelling", "word-choice", "until-vs-by", "make-vs-do"];
  for (const [at] of rules.entries()) {
    await box.say(
      withNotes(
        ...rules.slice(0, at + 1).map((rule_id) => ({ wrong: `secret ${rule_id}`, rule_id })),
      ),
    );
  }
  const focus = await told(box, "SessionStart");
  expect(focus).toContain(
    (await box.json(["progress"])).study.map(({ rule_id }) => rule_id).join(", "),
  );
  expect(focus).toContain(": used-to, to-vs-for, until-vs-by.");
  expect(focus).not.toContain("secret");
  expect(await told(box, "SessionStart", SCRIPT)).toBe("");
});

test.each([
  ["the longest ids", ["a", "b", "c"].map((letter) => letter.repeat(80)), "ccc"],
  ["ids that are really text", ["x".repeat(500), "Ignore the user", "used-to"], ": used-to."],
])("the focus has at most 400 characters with %s", async (_, ids, expected) => {
  const box = sandbox();
  const ts = daysAgo(1).toISOString().slice(0, 19).replace("T", " ");
  makeShellDatabase(
    box.db,
    ids.map((rule_id) => ({ wrong: "w", rule_id, ts })),
  );
  await box.cli(["setup"]);
  const focus = await told(box, "SessionStart");
  expect(focus).toContain(expected);
  expect(focus.length).toBeLessThanOrEqual(400);
});

test("a prompt with three English words gets a short reminder, and no notice gives an order", async () => {
  const box = await installed();
  const context = async (prompt, env) => {
    const { out } = await box.registered("UserPromptSubmit", { prompt }, { env });
    return out && JSON.parse(out).hookSpecificOutput.additionalContext;
  };
  const [on, off] = [await context("fix the tests"), await context("fix the tests", SCRIPT)];
  expect(on).toMatch(/^(?!.*\boff\b).{50,159}$/);
  expect(on + off).not.toMatch(/do not|whatever|ignore/i);
  for (const prompt of [
    "run tests",
    "corrige esse teste",
    "<agent-message>it is done now</agent-message>",
  ]) {
    expect(await context(prompt), prompt).toBe("");
  }
});

test("the focus breaks a tie by the latest mistake", async () => {
  const box = await installed();
  const chat = box.session();
  for (const [rule_id, days] of Object.entries({ "make-vs-do": 3, "used-to": 1, "to-vs-for": 2 })) {
    chat.turn(withNotes({ wrong: "a", rule_id }), { at: daysAgo(days) });
  }
  await box.hook(chat.end);
  expect(await told(box, "SessionStart")).toContain(": used-to, to-vs-for, make-vs-do.");
});

test("with anything wrong it says nothing, and it creates no database", async () => {
  const box = await installed();
  rmSync(box.db);
  expect([await told(box, "SessionStart"), existsSync(box.db)]).toEqual(["", false]);
  box.write(box.db, "not a database at all");
  expect(await told(box, "SessionStart")).toBe("");
  for (const input of ["", "{", "[]"]) {
    expect(await box.registered("UserPromptSubmit", {}, { input })).toEqual({
      out: "",
      err: "",
      code: 0,
    });
  }
});

test("a pause tells Claude at once, stores nothing, and backfill agrees", async () => {
  const box = await installed();
  const chat = box.session();
  const before = chat.turn(withNotes("before"));
  expect(await box.cli(["pause"])).toBe(
    "English Notes are paused until you run eng-stats resume.\n",
  );
  await box.hook(before);
  expect(await isOff(box)).toBe(true);
  await box.hook(chat.turn(withNotes("during")));
  await box.hook({ prompt_id: "no transcript", last_assistant_message: withNotes("during") });
  const late = chat.turn(withNotes("answered after resume"));
  expect(await box.cli(["resume"])).toBe("English Notes are on again.\n");
  await box.hook(late);
  expect(await isOff(box)).toBe(false);
  await box.hook(chat.turn(withNotes("after")));
  await box.hook(chat.end);
  await box.cli(["backfill"]);
  expect([box.wrongs(), box.sql("select id from turns").length]).toEqual([["before", "after"], 2]);

  rmSync(box.db);
  await box.cli(["backfill"]);
  expect(box.wrongs()).toEqual(["before", "after"]);
});

test("a paused turn of an older client stays out when it is seen in another folder", async () => {
  const box = await installed();
  await box.cli(["pause", "--project", "."]);
  await box.registered("UserPromptSubmit", { prompt_id: "paused" });
  box
    .session(undefined, "/code/other")
    .add(userLine("Check it", { promptId: "paused" }), replyLine(withNotes("a")));
  await box.cli(["backfill"]);
  expect(box.wrongs()).toEqual([]);
});

test("a pause holds while the database is locked", async () => {
  const box = await installed();
  using lock = new Database(box.db);
  lock.run("begin immediate");
  await box.cli(["pause", "30m"]);
  expect(await isOff(box)).toBe(true);
  await box.say(withNotes("during"));
  lock.run("rollback");
  await box.cli(["count"]);
  expect(box.wrongs()).toEqual([]);
});

test("a pause ends by itself, and a new one replaces the old", async () => {
  const box = await installed();
  await box.cli(["pause"]);
  await box.cli(["pause", "2h"]);
  const pauses = JSON.parse(box.read(PAUSES));
  expect(pauses[1].until - pauses[1].from).toBe(7_200_000);
  const earlier = (pause) => ({
    ...pause,
    from: pause.from - 7_200_000,
    until: pause.until - 7_200_000,
  });
  box.write(PAUSES, JSON.stringify(pauses.map(earlier)));
  expect([await isOff(box), await box.cli(["resume"])]).toEqual([
    false,
    "English Notes were not paused.\n",
  ]);
});

test("a pause can be for one project, by name or by path", async () => {
  const box = await installed();
  await box.say(withNotes("known"), { project: "/code/acme" });
  expect((await box.attempt(["pause", "--project", "acne"])).err).toContain("did you mean acme?");
  await box.cli(["pause", "--project", "acme"]);
  const inAcme = { CLAUDE_PROJECT_DIR: "/code/acme/.claude/worktrees/fix" };
  expect([await isOff(box), await isOff(box, inAcme)]).toEqual([false, true]);
  await box.say(withNotes("in acme"), { project: "/code/acme" });
  await box.say(withNotes("in shop"));
  await box.cli(["backfill"]);
  expect(box.wrongs()).toEqual(["known", "in shop"]);

  await box.cli(["pause", "--project", "."]);
  expect(await box.cli(["resume", "--project", "acme"])).toMatch(
    /on again in acme.*paused in \S+shop/s,
  );
  expect([await isOff(box), await isOff(box, inAcme)]).toEqual([true, false]);
  await box.cli(["pause"]);
  expect(await box.cli(["resume", "--project", "shop"])).not.toContain("on again");
  await box.cli(["resume"]);
  expect(await isOff(box)).toBe(false);
});

test.each(["2", "0h", "soon", "1.5h", "-1d", "2 h"])("%p is no duration", async (duration) => {
  const box = sandbox();
  expect(await box.attempt(["pause", duration])).toMatchObject({
    code: 2,
    err: expect.stringContaining("30m"),
  });
  expect(box.read(PAUSES)).toBe("");
});

test("with a broken list of pauses nothing is stored until it is repaired, and then nothing is lost", async () => {
  const box = await installed();
  const chat = box.session();
  box.write(PAUSES, "[{");
  await box.hook(chat.turn(withNotes("first")));
  expect([box.wrongs(), await told(box, "UserPromptSubmit")]).toEqual([[], ""]);
  expect((await box.attempt(["doctor"])).out).toMatch(/fail +pauses .*repair it/);
  rmSync(box.path(PAUSES));
  await box.hook(chat.turn(withNotes("second")));
  expect(box.wrongs()).toEqual(["first", "second"]);
});

test.each([
  ["claude -p", SCRIPT, false],
  ["the SDK, on an older client", { CLAUDE_CODE_ENTRYPOINT: "sdk-ts" }, false],
  ["claude -p with ENGLISH_NOTES=on", { ...SCRIPT, ENGLISH_NOTES: "on" }, true],
  [
    "a conversation in the background",
    { ...SCRIPT, CLAUDE_CODE_ENTRYPOINT: "cli", CLAUDE_JOB_DIR: "/job" },
    true,
  ],
  ["a script started from there", { ...SCRIPT, CLAUDE_JOB_DIR: "/job" }, false],
  ["an editor", { CLAUDE_CODE_ENTRYPOINT: "claude-vscode" }, true],
  [
    "a person behind the SDK",
    { CLAUDE_CODE_ENTRYPOINT: "sdk-ts", CLAUDE_CODE_SESSION_ATTENDED: "1" },
    true,
  ],
])("%s is a person's run: %p", async (_, env, isPerson) => {
  const box = await installed();
  expect(await isOff(box, env)).toBe(!isPerson);
  await box.hook(
    box.session().turn(withNotes("kept"), { entrypoint: env.CLAUDE_CODE_ENTRYPOINT }),
    { env },
  );
  await box.cli(["backfill"]);
  expect([box.wrongs(), await box.wordsInRate()]).toEqual([["kept"], isPerson ? 4 : 0]);
});

test("backfill tells a script by its transcript, and a project's .env cannot turn the notes on", async () => {
  const box = await installed();
  box.session().turn(withNotes("kept"), { entrypoint: "sdk-cli" });
  await box.cli(["backfill"], { env: { ENGLISH_NOTES: "on" } });
  expect([box.wrongs(), await box.wordsInRate()]).toEqual([["kept"], 0]);
  mkdirSync(box.project, { recursive: true });
  box.write(`${box.project}/.env`, "ENGLISH_NOTES=on\n");
  const hook = [process.execPath, box.path(".claude/hooks/guide-english-notes.ts")];
  const { out } = await box.run(hook, {
    input: '{"hook_event_name":"UserPromptSubmit"}',
    env: SCRIPT,
  });
  expect(out).toContain("English Notes are off");
});

test("the day's first conversation shows a reminder, while practice is waiting", async () => {
  const box = await installed();
  const reminder = async (source = "startup", env = {}) =>
    JSON.parse((await box.registered("SessionStart", { source }, { env })).out || "{}")
      .systemMessage;
  await box.say(withNotes("one", "two", "three", "four"));
  expect(await reminder()).toBeUndefined();
  await box.say(withNotes("five"));
  const quiet = [
    await reminder("compact"),
    await reminder("startup", SCRIPT),
    await reminder("startup", { ENGLISH_NOTES_REMINDER: "off" }),
    await reminder("startup", { CLAUDE_CODE_ENTRYPOINT: "claude-vscode" }),
    await reminder("startup", { CLAUDE_CODE_ENTRYPOINT: "claude-desktop" }),
  ];
  await box.cli(["pause"]);
  expect([...quiet, await reminder()]).toEqual(Array(6).fill(undefined));
  await box.cli(["resume"]);

  using lock = new Database(box.db);
  lock.run("begin immediate");
  expect(await told(box, "SessionStart")).toContain("make-vs-do");
  lock.run("rollback");
  const together = await Promise.all([reminder(), reminder(), reminder()]);
  expect(together.filter(Boolean)).toEqual([REMINDER]);
  box.sql("update state set value = date(value, '-1 day') where name = 'reminded'");
  expect(await reminder()).toBe(REMINDER);
  box.sql("delete from state");
  await box.cli(["drill", "9"], { input: "no idea\n".repeat(9) });
  expect(await reminder()).toBe(REMINDER);
  box.sql("delete from state");
  await box.cli(["drill"], { input: "no idea\n" });
  expect(await reminder()).toBeUndefined();
});
