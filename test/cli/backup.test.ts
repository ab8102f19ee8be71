// The backup: when it is renewed, what never replaces it, and how it comes back.
import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import {
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { CLI, ROOT, sandbox } from "../support/sandbox.ts";
import { makeShellDatabase } from "../support/shell-database.ts";
import { bullet, correction, daysAgo, withNotes } from "../support/transcripts.ts";

const backupOf = (box) => `${box.db}-backup`;
const inBackup = (box) => readFileSync(backupOf(box), "latin1");
const makeOld = (box, days = 1) => utimesSync(backupOf(box), daysAgo(days), daysAgo(days));

/** A conversation from its first turn to its end. Its transcript is then deleted. */
async function converse(box, ...wrongs) {
  const chat = box.session();
  await box.hook(chat.turn(withNotes(...wrongs)));
  await box.hook(chat.end);
  rmSync(chat.file);
}

/** Runs the commands of one of doctor's fixes. */
async function applyFix(box, name) {
  const commands = (await box.finding(name)).fix.split("\n").slice(1);
  const env = { PATH: `${ROOT}/bin:${box.env.PATH}` };
  expect(await box.run(["sh", "-ec", commands.join("\n")], { env })).toMatchObject({ code: 0 });
}

test("the first copy comes when a conversation ends, and the next on another day", async () => {
  const box = sandbox();
  await box.say(withNotes("first"));
  expect(existsSync(backupOf(box))).toBe(false);
  await converse(box);
  expect([inBackup(box).includes("first"), statSync(backupOf(box)).mode & 0o777]).toEqual([
    true,
    0o600,
  ]);
  await converse(box, "second");
  expect(inBackup(box)).not.toContain("second");
  makeOld(box);
  await converse(box);
  expect(inBackup(box)).toContain("second");
  expect(readdirSync(box.path(".claude")).filter((name) => name.includes(".db"))).toHaveLength(2);
});

test.each([
  ["is dated in the future", (box) => makeOld(box, -400)],
  ["is empty", (box) => box.write(backupOf(box), "")],
  ["is damaged", (box) => box.write(backupOf(box), "junk".repeat(999))],
])("a backup that %s is replaced, and does not block forget", async (_, spoil) => {
  const box = sandbox();
  await converse(box, "zebra", "precious");
  spoil(box);
  await converse(box, "newer");
  expect(inBackup(box)).toContain("newer");
  spoil(box);
  await box.cli(["forget", "1"]);
  expect(box.filesWith("zebra")).toEqual([]);
});

test("forget deletes a damaged backup, where the text can still be read", async () => {
  const box = sandbox();
  await converse(box, "zebra", "precious");
  writeFileSync(backupOf(box), readFileSync(backupOf(box)).fill(0, 0, 100));
  expect(inBackup(box)).toContain("zebra");
  await box.cli(["forget", "1"]);
  expect([box.filesWith("zebra"), box.wrongs()]).toEqual([[], ["precious"]]);
});

test("the day's first drill renews it, since a conversation may never end", async () => {
  const box = sandbox();
  await converse(box, "first");
  await box.say(withNotes("second"));
  makeOld(box, 9);
  expect((await box.finding("backup")).detail).toContain("over a week behind");
  await box.cli(["drill"], { input: "/quit\n" });
  expect([inBackup(box).includes("second"), (await box.finding("backup")).status]).toEqual([
    true,
    "ok",
  ]);
});

test("an old backup of an unused database is not behind", async () => {
  const box = sandbox();
  await converse(box, "first");
  for (const table of ["notes", "turns"])
    box.sql(`update ${table} set ts = datetime(ts, '-15 days')`);
  makeOld(box, 20);
  expect((await box.finding("backup")).status).toBe("ok");
});

/** A kept mistake, a drill's answer, a quiz's answer and a forgotten mistake, all in the backup. */
async function backedUp() {
  const box = sandbox();
  const chat = box.session();
  await box.hook(chat.turn(withNotes("precious", "zebra")));
  await box.hook(chat.turn('<!-- english-notes\n[{"practice":"used-to","right":true}]\n-->'));
  await box.cli(["forget", "2"]);
  await box.cli(["drill", "1"], { input: "precious fixed\n" });
  box.sql("insert into contract_changes values ('2026-01-01 00:00:00')");
  await box.hook(chat.end);
  return box;
}

test.each([
  ["deleted", (box) => rmSync(box.db)],
  ["emptied", (box) => box.write(box.db, "")],
])("a database that was %s comes back whole, and the user is told once", async (_, lose) => {
  const box = await backedUp();
  const before = await box.cli(["export"]);
  lose(box);
  for (const flag of ["--short", "--json"]) await box.cli(["status", flag]);
  await box.cli(["backfill"]);
  expect([await box.cli(["export"]), box.filesWith("zebra")]).toEqual([before, []]);
  expect((await box.attempt(["status"])).err).toContain("restored from the backup");
  expect([(await box.attempt(["status"])).err, (await box.finding("database")).status]).toEqual([
    "",
    "ok",
  ]);
});

test("hooks that race restore it once, and doctor tells", async () => {
  const box = await backedUp();
  rmSync(box.db);
  await Promise.all(Array.from({ length: 12 }, (_, n) => box.say(withNotes(`later ${n}`))));
  expect(await box.json(["count"])).toEqual([{ source: "live", rows: 13 }]);
  expect([box.results().length, (await box.finding("database")).detail]).toEqual([
    2,
    expect.stringContaining("restored"),
  ]);
});

test("a backup of a newer format is neither replaced nor taken for no history", async () => {
  const box = await backedUp();
  {
    using copy = new Database(backupOf(box));
    copy.run("pragma user_version = 99");
  }
  const before = inBackup(box);
  makeOld(box);
  await converse(box, "newer");
  rmSync(box.db);
  expect([(await box.attempt(["top"])).err, inBackup(box) === before]).toEqual([
    expect.stringContaining("newer english-notes"),
    true,
  ]);
});

test("a row that the shell version has just added is masked before it is copied", async () => {
  const box = sandbox();
  await box.say(withNotes("first"));
  box.sql("insert into notes (wrong, correct) values ('senha Tr0ub4dor', 'x')");
  await converse(box);
  expect([box.filesWith("0ub4dor"), inBackup(box).includes("senha [secret]")]).toEqual([[], true]);
});

test("/forget in the drill reaches the backup", async () => {
  const box = sandbox();
  await converse(box, "zebra");
  await box.cli(["drill", "1"], { input: "/forget\n" });
  expect(box.filesWith("zebra")).toEqual([]);
});

test("with both files deleted, one starts again", async () => {
  const box = await backedUp();
  for (const file of [box.db, backupOf(box)]) rmSync(file);
  expect([await box.json(["recent"]), existsSync(box.db)]).toEqual([[], false]);
});

test("a backup of format 5 is restored, and so is the shell version's extra column", async () => {
  const [box, shell] = [sandbox(), sandbox()];
  box.write(backupOf(box), readFileSync(`${ROOT}/test/fixtures/format-5.db`));
  const exported = readFileSync(`${ROOT}/test/fixtures/export-3.jsonl`, "utf8");
  expect((await box.json(["recent"])).length).toBe(exported.match(/"type":"correction"/g).length);

  makeShellDatabase(shell.db, [{ wrong: "old", is_correction: 7 }]);
  await converse(shell);
  rmSync(shell.db);
  await shell.cli(["top"]);
  expect(shell.notes()).toMatchObject([{ wrong: "old", is_correction: 7 }]);
});

test.each(["notes", "answers where kind is null", "answers where kind = 'quiz'", "forgotten"])(
  "a database that lacks %s does not replace it, until doctor's command merges them",
  async (rows) => {
    const box = await backedUp();
    const before = inBackup(box);
    box.sql(`delete from ${rows}`);
    makeOld(box);
    await converse(box, "newer");
    expect([inBackup(box) === before, (await box.finding("backup")).status]).toEqual([
      true,
      "warn",
    ]);
    await applyFix(box, "backup");
    await converse(box);
    expect([box.wrongs().sort(), box.results().length]).toEqual([["newer", "precious"], 2]);
    expect(inBackup(box)).toContain("newer");
  },
);

test("a mistake that is stored under another key is not lost", async () => {
  const box = sandbox();
  const onlyBullet = `## English Notes\n${bullet(correction({ wrong: "it do it", correct: "it does it" }))}`;
  await box.hook({ prompt_id: "one", last_assistant_message: onlyBullet });
  await converse(box, "second");
  const withJson = withNotes({ wrong: "so it do it now", correct: "so it does it now" });
  await box.hook({ prompt_id: "one", last_assistant_message: withJson });
  box.sql("update notes set key = 'other', bullet_key = null where wrong = 'second'");
  makeOld(box);
  await converse(box, "newer");
  expect([box.notes().length, inBackup(box).includes("newer")]).toEqual([3, true]);
});

/** Puts back an old page of one index. */
async function tearAnIndex(box) {
  const before = readFileSync(box.db);
  await box.say(withNotes("newer"));
  const [{ start }] = box.sql(
    "select (rootpage - 1) * 4096 as start from sqlite_master where name = 'notes_by_time'",
  );
  const torn = readFileSync(box.db);
  before.copy(torn, start, start, start + 4096);
  box.write(box.db, torn);
}

test.each([
  ["is junk", (box) => box.write(box.db, "junk".repeat(999))],
  ["has a stale index", tearAnIndex],
])(
  "a database that %s replaces no backup or export, and doctor's commands restore it",
  async (_, damage) => {
    const box = sandbox("it's my home");
    await converse(box, "precious");
    await box.cli(["export", "~/mine.jsonl"]);
    const before = [inBackup(box), box.read("mine.jsonl")];
    await damage(box);
    makeOld(box);
    await converse(box, "meanwhile");
    expect(await box.attempt(["export", "~/mine.jsonl"])).toMatchObject({
      code: 1,
      err: expect.stringContaining("run eng-stats doctor"),
    });
    expect([inBackup(box), box.read("mine.jsonl")]).toEqual(before);
    await applyFix(box, "database");
    expect([box.wrongs()[0], (await box.finding("database")).detail]).toEqual([
      "precious",
      expect.stringContaining("restored"),
    ]);
  },
);

test("forgotten text leaves the copy at once, also by an import, and the copy is still renewed", async () => {
  const [box, other] = [sandbox(), sandbox()];
  await converse(box, "zebra", "okapi", "kept");
  await other.cli(["import", "-"], { input: await box.cli(["export"]) });
  await box.cli(["forget", "1"]);
  await other.cli(["forget", String(other.notes().find(({ wrong }) => wrong === "okapi").id)]);
  await box.cli(["import", "-"], { input: await other.cli(["export"]) });
  expect(inBackup(box)).not.toMatch(/zebra|okapi/);
  expect(inBackup(box)).toContain("kept");
  makeOld(box);
  await converse(box, "newer");
  expect(inBackup(box)).toContain("newer");
});

test("forget keeps the backup's date and what only it has, and takes out the folders", async () => {
  const box = sandbox();
  await box.say(withNotes("zebra"), { project: "/code/okapi" });
  await converse(box, "precious");
  box.sql("delete from notes where wrong = 'precious'");
  makeOld(box, 3);
  const date = statSync(backupOf(box)).mtime.getTime();
  await box.cli(["forget", "--project", "okapi"]);
  expect([box.filesWith("okapi"), box.filesWith("zebra")]).toEqual([[], []]);
  expect([inBackup(box).includes("precious"), statSync(backupOf(box)).mode & 0o777]).toEqual([
    true,
    0o600,
  ]);
  expect(Math.abs(statSync(backupOf(box)).mtime.getTime() - date)).toBeLessThan(1000);
});

test.each([
  ["the same forget", (box) => box.attempt(["forget", "1"])],
  ["the end of a conversation", converse],
])("a forget that was killed before the backup is finished by %s", async (_, finish) => {
  const box = sandbox();
  await converse(box, "zebra", "kept");
  const before = readFileSync(backupOf(box));
  await box.cli(["forget", "1"]);
  for (const ending of ["", ".123.draft"]) box.write(backupOf(box) + ending, before);
  await finish(box);
  expect([box.filesWith("zebra"), inBackup(box).includes("kept")]).toEqual([[], true]);
});

test("forget and a renewal at the same moment leave the text nowhere", async () => {
  const box = sandbox();
  await converse(box, "kept", ...[2, 3, 4, 5, 6].map((id) => `zebra${id}`));
  for (const id of [2, 3, 4, 5, 6]) {
    makeOld(box);
    await Promise.all([box.run([CLI, "forget", `${id}`]), box.hook(box.session().end)]);
    expect(box.filesWith(`zebra${id}`)).toEqual([]);
  }
});

test("SessionEnd waits for a lock only once", async () => {
  const box = sandbox();
  await box.say(withNotes("first"));
  using other = new Database(box.db);
  other.run("begin exclusive");
  await box.hook(box.session().end);
  expect(box.log().match(/is locked/g)).toHaveLength(1);
  expect(existsSync(backupOf(box))).toBe(false);
});
