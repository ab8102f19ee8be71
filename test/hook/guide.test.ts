import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { told } from "../support/guide.ts";
import { installed, sandbox } from "../support/sandbox.ts";
import { makeShellDatabase } from "../support/shell-database.ts";
import { daysAgo, withNotes } from "../support/transcripts.ts";

const SCRIPT = { CLAUDE_CODE_ENTRYPOINT: "sdk-cli", CLAUDE_CODE_SESSION_ATTENDED: "0" };
const REMINDER =
  "Today's English practice is waiting. Type /drill in Claude Code, or run eng-stats drill";

const atStartup = (box, env) => told(box, "SessionStart", { source: "startup" }, env);
const isOff = async (box, env) =>
  (await told(box, "UserPromptSubmit", {}, env)).includes("English Notes are off");

test("the focus is what progress lists, without the user's sentences", async () => {
  const box = await installed();
  expect(await atStartup(box)).toBe("");
  await box.say(withNotes({ wrong: "long ago", rule_id: "then-vs-than" }), { at: daysAgo(60) });
  const rules = ["used-to", "to-vs-for", "spelling", "word-choice", "until-vs-by", "make-vs-do"];
  for (const [at] of rules.entries()) {
    await box.say(
      withNotes(
        ...rules.slice(0, at + 1).map((rule_id) => ({ wrong: `secret ${rule_id}`, rule_id })),
      ),
    );
  }
  const focus = await atStartup(box);
  expect(focus).toContain(
    (await box.json(["progress"])).study.map(({ rule_id }) => rule_id).join(", "),
  );
  expect(focus).toContain(": used-to, to-vs-for, until-vs-by.");
  expect(focus).not.toContain("secret");
  expect(await atStartup(box, SCRIPT)).toBe("");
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
  const focus = await atStartup(box);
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
  expect(await atStartup(box)).toContain(": used-to, to-vs-for, make-vs-do.");
});

test("with anything wrong it says nothing, and it creates no database", async () => {
  const box = await installed();
  rmSync(box.db);
  expect([await atStartup(box), existsSync(box.db)]).toEqual(["", false]);
  box.write(box.db, "not a database at all");
  expect(await atStartup(box)).toBe("");
  for (const input of ["", "{", "[]"]) {
    expect(await box.registered("UserPromptSubmit", {}, { input })).toEqual({
      out: "",
      err: "",
      code: 0,
    });
  }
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
  expect(await isOff(box, SCRIPT)).toBe(true);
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
  expect(await atStartup(box)).toContain("make-vs-do");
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
