import { expect, test } from "bun:test";
import { lacks, sandbox } from "../support/sandbox.ts";
import { makeShellDatabase } from "../support/shell-database.ts";
import { promptLine, replyLine, withNotes } from "../support/transcripts.ts";

test("its database opens in place with every row and id", async () => {
  const box = sandbox();
  makeShellDatabase(box.db, [
    { wrong: "twin" },
    { wrong: "twin" },
    { id: 9, wrong: null, rule_id: "" },
    { wrong: "odd", rule_id: "My_Own", ts: "someday" },
  ]);
  const before = box.notes();
  await box.say(withNotes("new"));
  expect(box.notes()).toMatchObject([...before, { id: 11, wrong: "new" }]);
  expect((await box.json(["search", "twin"])).length).toBe(2);
  expect(await box.json(["rule", "My_Own"])).toMatchObject([{ wrong: "odd", ts: "someday" }]);
  expect((await box.json(["by-month"])).map(({ notes }) => notes)).toEqual([1, 1, 3]);
});

test.skipIf(lacks("sqlite3"))(
  "the sqlite3 program can still write and search it, after a forget too",
  async () => {
    const box = sandbox();
    makeShellDatabase(box.db, [{ wrong: "one" }, { wrong: "two" }]);
    await box.cli(["forget", "1"]);
    const script = `pragma trusted_schema = 1;
    insert into notes (wrong, correct) values ('foreign', 'b'); update notes set wrong = 'edited' where id = 2;
    insert into notes_fts(notes_fts, rank) values ('integrity-check', 1); select rowid from notes_fts where notes_fts match 'edited'`;
    expect(await box.run([Bun.which("sqlite3"), box.db, script])).toEqual({
      code: 0,
      out: "2\n",
      err: "",
    });
    expect(await box.json(["search", "foreign"])).toMatchObject([{ id: 3 }]);
  },
);

test("backfill adds only what its hook missed", async () => {
  const box = sandbox();
  const chat = box.session();
  const leaky = "see db://a:hunter2@host";
  for (const wrong of ["again", "again", "missed", leaky]) chat.turn(withNotes(wrong));
  makeShellDatabase(box.db, [
    { wrong: "missed" },
    ...["again", leaky].map((wrong) => ({ wrong, session_id: chat.id })),
  ]);
  for (const _ of [1, 2]) await box.cli(["backfill"]);
  expect(box.wrongs()).toEqual(["missed", "again", "see db://a:[secret]@host", "again", "missed"]);
});

test("a fork of one of its conversations does not double what it caught", async () => {
  const box = sandbox();
  makeShellDatabase(box.db, [{ wrong: "caught" }]);
  const fork = box.session();
  const at = new Date("2026-02-01T00:59:00Z");
  fork.add(
    promptLine("Hi", { at, promptId: "overwritten" }),
    replyLine(withNotes("caught"), { at }),
  );
  await box.hook(fork.turn("Done."));
  expect(box.wrongs()).toEqual(["caught"]);
});

test("each row is adopted by one turn, however many forks and rows there are", async () => {
  const box = sandbox();
  makeShellDatabase(
    box.db,
    Array.from({ length: 4000 }, (_, n) => ({ wrong: `row ${n % 300}` })),
  );
  const at = new Date("2026-02-01T00:59:00Z");
  const turns = Array.from({ length: 400 }, (_, n) => [
    promptLine("Hi", { at, promptId: "overwritten" }),
    replyLine(withNotes(`row ${n}`), { at }),
  ]);
  box.session().add(...turns.flat());
  expect(await box.cli(["backfill"])).toContain("Added 100 mistakes");
  expect(box.sql("select count(*) as adopted from notes where turn_id is not null")).toEqual([
    { adopted: 400 },
  ]);
});

test("a fork's copy takes an old row of another conversation only if the row is not older than the turn", async () => {
  const box = sandbox();
  const rows = { older: "2026-02-01 09:59:59", later: "2026-02-01 10:00:00" };
  makeShellDatabase(
    box.db,
    Object.entries(rows).map(([wrong, ts]) => ({ wrong, ts })),
  );
  const fork = box.session("fork");
  fork.turn(withNotes("other"), { id: "first", promptId: "copy", at: new Date("2026-01-01") });
  fork.turn(withNotes("older", "later"), {
    id: "second",
    promptId: "copy",
    at: new Date("2026-02-01T10:00:00Z"),
  });
  await box.cli(["backfill"]);
  expect(box.notes().map(({ wrong, turn_id }) => `${wrong} ${turn_id}`)).toEqual([
    "older null",
    "later second",
    "other first",
    "older second",
  ]);
});

test("a turn that is no copy leaves a later row of another conversation alone", async () => {
  const box = sandbox();
  makeShellDatabase(box.db, [{ wrong: "same", ts: "2026-03-01 00:00:00" }]);
  const chat = box.session();
  chat.turn(withNotes("copied"), { promptId: "copy", at: new Date("2026-01-01") });
  chat.turn(withNotes("same"), { at: new Date("2026-02-01") });
  await box.cli(["backfill"]);
  expect(box.wrongs()).toEqual(["same", "copied", "same"]);
});
