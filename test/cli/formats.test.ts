// The fixtures are what released versions wrote. Never regenerate them; add one for each new
// format.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { ROOT, sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

const fixture = (name) => readFileSync(`${ROOT}/test/fixtures/${name}`);
const records = (text) =>
  text
    .toString()
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => JSON.parse(line));
const wasOld = ({ type }) => type === "counting_changed";

/** Opening an old database dates a change of contract. An import invents none. */
async function expectWholeVersion1(box, changes) {
  const exported = records(await box.cli(["export"]));
  expect(exported.filter((record) => !wasOld(record))).toMatchObject(
    records(fixture("export-1.jsonl")),
  );
  expect(exported.some(wasOld)).toBe(changes);
}

test("a format 1 database opens whole, and its keys still match its transcript", async () => {
  const box = sandbox();
  box.write(box.db, fixture("format-1.db"));
  await expectWholeVersion1(box, true);
  expect(await box.json(["search", "preposicao"])).toMatchObject([{ wrong: "before to merge" }]);
  expect(await box.cli(["backfill", `${ROOT}/test/fixtures/transcript.jsonl`])).toContain(
    "Added 0 mistakes.\nSkipped 4 already",
  );
  await box.say(withNotes("new"));
  expect(box.notes().length).toBe(6);
});

test("a version 1 export imports whole", async () => {
  const box = sandbox();
  await box.cli(["import", `${ROOT}/test/fixtures/export-1.jsonl`]);
  await expectWholeVersion1(box, false);
});

test.each([
  ["a format 2 database opens", (box) => box.write(box.db, fixture("format-2.db")), 2],
  [
    "a version 2 export imports",
    (box) => box.cli(["import", `${ROOT}/test/fixtures/export-2.jsonl`]),
    1,
  ],
])("%s whole", async (_, load, changes) => {
  const box = sandbox();
  await load(box);
  const expected = records(fixture("export-2.jsonl"));
  expect(new Set(expected.map(({ type }) => type)).size).toBe(5);
  const exported = records(await box.cli(["export"]));
  expect(exported.filter((record) => !wasOld(record))).toMatchObject(
    expected.filter((record) => !wasOld(record)),
  );
  expect(exported.filter(wasOld)).toEqual(expect.arrayContaining(expected.filter(wasOld)));
  expect(exported.filter(wasOld).length).toBe(changes);
});

test.each([
  ["a format 3 database opens", (box) => box.write(box.db, fixture("format-3.db"))],
  ["a format 4 database opens", (box) => box.write(box.db, fixture("format-4.db"))],
  ["a format 5 database opens", (box) => box.write(box.db, fixture("format-5.db"))],
  ["a format 6 database opens", (box) => box.write(box.db, fixture("format-6.db"))],
  [
    "a version 3 export imports",
    (box) => box.cli(["import", `${ROOT}/test/fixtures/export-3.jsonl`]),
  ],
])("%s whole", async (_, load) => {
  const box = sandbox();
  await load(box);
  const expected = records(fixture("export-3.jsonl"));
  expect(expected.flatMap(({ kind }) => kind ?? []).sort()).toEqual(["again", "quiz"]);
  const exported = records(await box.cli(["export"]));
  expect(exported.filter((record) => !wasOld(record))).toMatchObject(
    expected.filter((record) => !wasOld(record)),
  );
  expect(exported).toEqual(expect.arrayContaining(expected.filter(wasOld)));
});

test("format 6 dates its contract, and leaves the WAL", async () => {
  const box = sandbox();
  box.write(box.db, fixture("format-5.db"));
  const before = box.sql("select * from contract_changes").length;
  await box.cli(["top"]);
  expect([
    box.sql("select * from contract_changes").length,
    box.sql("pragma journal_mode"),
  ]).toEqual([before + 1, [{ journal_mode: "delete" }]]);
});

test("a format 4 database keeps its folders", async () => {
  const box = sandbox();
  box.write(box.db, fixture("format-4.db"));
  const count = async (path) => (await box.json(["recent", "--project", path])).length;
  expect([
    await count("/code/shop"),
    await count("/code/shop-fix"),
    await count("/other/shop"),
  ]).toEqual([5, 1, 2]);
});

test("a database from a newer version is refused, untouched", async () => {
  const box = sandbox();
  await box.say(withNotes("first"));
  box.sql("pragma user_version = 99");
  const before = readFileSync(box.db);
  await box.say(withNotes("second"));
  expect(await box.attempt(["top"])).toMatchObject({
    code: 1,
    out: "",
    err: expect.stringContaining("newer english-notes"),
  });
  expect(readFileSync(box.db).equals(before)).toBe(true);
});
