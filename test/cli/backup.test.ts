// The backup that the hook keeps, and `export FILE`.

import { expect, test } from "bun:test";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { ROOT, sandbox } from "../support/sandbox.ts";
import { daysAgo, withNotes } from "../support/transcripts.ts";

test("export FILE keeps what the file held, through a link, for the user alone", async () => {
  const [box, fresh] = [sandbox(), sandbox()];
  box.write("real.jsonl", "");
  symlinkSync("real.jsonl", box.path("mine.jsonl"));
  await box.say(withNotes("precious"));
  await fresh.say(withNotes("newer"));
  for (const machine of [box, fresh]) await machine.cli(["export", box.path("mine.jsonl")]);
  expect([box.read("real.jsonl"), fresh.wrongs()]).toEqual([
    await fresh.cli(["export"]),
    ["newer", "precious"],
  ]);
  expect(statSync(box.path("real.jsonl")).mode & 0o777).toBe(0o600);
  expect(lstatSync(box.path("mine.jsonl")).isSymbolicLink()).toBe(true);

  const before = box.read("real.jsonl");
  box.write(box.db, "not a database ".repeat(500));
  expect([(await box.attempt(["export", "~/mine.jsonl"])).code, box.read("real.jsonl")]).toEqual([
    1,
    before,
  ]);
});

test.each([
  [["~/letter.txt"], 1, "Move it away, or choose another name"],
  [["~/.claude"], 1, "is not a file"],
  [["/dev/stdout"], 1, "give no name"],
  [["~/usb.jsonl"], 1, "a link to nothing"],
  [["~/no/mine.jsonl"], 1, "no such folder"],
  [["~/letter.txt", "--format", "csv"], 2, "only to stdout"],
])("export %j is refused", async (args, code, message) => {
  const box = sandbox();
  box.write("letter.txt", "Dear all\n");
  symlinkSync("/unmounted/mine.jsonl", box.path("usb.jsonl"));
  expect(await box.attempt(["export", ...args])).toMatchObject({
    code,
    err: expect.stringContaining(message),
  });
  expect(box.read("letter.txt")).toBe("Dear all\n");
});

const backupOf = (box) => `${box.db}-backup`;
const inBackup = (box) => readFileSync(backupOf(box), "latin1");
const makeOld = (box) => utimesSync(backupOf(box), daysAgo(8), daysAgo(8));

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

test("the first copy comes when a conversation that stored something ends, and the next a week later", async () => {
  const box = sandbox();
  await converse(box);
  await box.say(withNotes("first"));
  expect(existsSync(backupOf(box))).toBe(false);
  await converse(box);
  expect([inBackup(box).includes("first"), statSync(backupOf(box)).mode & 0o777]).toEqual([
    true,
    0o600,
  ]);
  await converse(box, "second");
  makeOld(box);
  await box.say("Done.");
  expect(inBackup(box)).not.toContain("second");
  await converse(box);
  expect(inBackup(box)).toContain("second");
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
    expect((await box.attempt(["export", "~/mine.jsonl"])).code).toBe(1);
    expect([inBackup(box), box.read("mine.jsonl")]).toEqual(before);
    await applyFix(box, "database");
    expect([box.wrongs()[0], (await box.finding("database")).status]).toEqual(["precious", "ok"]);
  },
);

test("a new database does not replace a copy that has more, until doctor's command merges them", async () => {
  const box = sandbox();
  await converse(box, "precious");
  rmSync(box.db);
  makeOld(box);
  await converse(box, "newer", "zebra");
  await box.cli(["forget", "2"]);
  expect(await box.finding("backup")).toMatchObject({
    status: "warn",
    detail: expect.stringContaining("1 mistake"),
  });
  await applyFix(box, "backup");
  expect([box.wrongs(), (await box.finding("backup")).status]).toEqual([
    ["newer", "precious"],
    "ok",
  ]);
});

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

test("after the documented sync, no machine's file has forgotten text", async () => {
  const [first, second] = [sandbox(), sandbox()];
  const blocks = readFileSync(`${ROOT}/docs/data.md`, "utf8").match(/(?<=```sh\n).*?(?=```)/gs);
  const script = blocks.find((block) => block.includes("$(hostname)"));
  mkdirSync(first.path("Sync/english"), { recursive: true });
  symlinkSync(first.path("Sync"), second.path("Sync"));
  const sync = (box, name) =>
    box.run(["sh", "-ec", script.replaceAll("$(hostname)", name)], {
      env: { PATH: `${ROOT}/bin:${box.env.PATH}` },
    });
  await first.say(withNotes("zebra", "kept"));
  for (const round of ["share", "forget"]) {
    if (round === "forget") await first.cli(["forget", "1"]);
    await sync(first, "first");
    await sync(second, "second");
  }
  expect(second.wrongs()).toEqual(["kept"]);
  expect((await first.run(["grep", "-rl", "zebra", first.path("Sync")])).out).toBe("");
});
