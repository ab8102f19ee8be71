import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";
import { makeShellDatabase } from "../support/shell-database.ts";
import { bullet, comment, correction, replyLine, withNotes } from "../support/transcripts.ts";

test("forget erases the text from the files, and nothing brings it back", async () => {
  const box = sandbox();
  const stop = box.session().turn(withNotes("my zanzibar", "kept"));
  await box.hook(stop);
  const backup = await box.cli(["export"]);
  box.sql("update notes set explanation = 'zanzibar again' where id = 1");
  expect(await box.cli(["forget", "1"])).toBe(
    "Forgot 1 mistake.\n  1: my zanzibar → my zanzibar fixed\n",
  );
  await box.hook(stop);
  await box.cli(["backfill"]);
  await box.cli(["import", "-"], { input: backup });
  expect([box.wrongs(), box.filesWith("zanzibar")]).toEqual([["kept"], []]);
  expect((await box.json(["search", "kept"])).length).toBe(1);
});

test("a forgotten row of the shell version is not backfilled either", async () => {
  const box = sandbox();
  const chat = box.session();
  chat.turn(withNotes("zanzibar"));
  makeShellDatabase(box.db, [{ wrong: "zanzibar", session_id: chat.id }, { wrong: "zanzibar" }]);
  expect(await box.cli(["forget", "1"])).toContain("still stored under id 2");
  await box.cli(["backfill"]);
  expect(box.notes()).toMatchObject([{ id: 2 }]);
});

test("while an older release has the file open, all works, and it changes over later", async () => {
  const box = sandbox();
  await box.say(withNotes("kept"));
  {
    using older = new Database(box.db);
    older.run("pragma journal_mode = wal");
    older.run("select * from notes");
    await box.say(withNotes("my zanzibar"));
    await box.cli(["forget", "2"]);
    expect([box.wrongs(), box.filesWith("zanzibar")]).toEqual([["kept"], []]);
  }
  await box.cli(["top"]);
  expect(box.sql("pragma journal_mode")).toEqual([{ journal_mode: "delete" }]);
});

test("forget --project erases its corrections and its turns, on the other machine too", async () => {
  const [box, other] = [sandbox(), sandbox()];
  for (const reply of [withNotes("my zanzibar"), "Done."])
    await box.say(reply, { project: "/code/acme" });
  await box.say(withNotes("kept"));
  await other.cli(["import", "-"], { input: await box.cli(["export"]) });
  expect(await box.cli(["forget", "--project", "acme"])).toContain("my zanzibar");
  await box.cli(["backfill"]);
  await other.cli(["import", "-"], { input: await box.cli(["export"]) });
  for (const [name, machine] of Object.entries({ box, other })) {
    expect(
      [machine.wrongs(), machine.filesWith("zanzibar"), machine.filesWith("acme")],
      name,
    ).toEqual([["kept"], [], []]);
  }
});

test("retag moves corrections by id, by their rule, or by the id that the model proposed", async () => {
  const box = sandbox();
  await box.say(
    withNotes(
      ...["Be_Agree", "be-agree", "other", "used-to"].map((rule_id, n) => ({
        wrong: `m${n}`,
        rule_id,
      })),
    ),
  );
  expect(await box.cli(["rule", "novel"])).toEndWith(
    "proposed  hits\n--------  ----\nbe-agree     2\nother        1\n",
  );
  expect(await box.cli(["retag", "verb-pattern", "--from", "be-agree"])).toBe(
    "Moved 2 mistakes to verb-pattern.\n",
  );
  await box.cli(["retag", "spelling", "3"]);
  await box.cli(["retag", "to-vs-for", "--from", "used-to"]);
  await box.cli(["backfill"]);
  expect(box.notes().map(({ rule_id, category }) => `${rule_id} ${category}`)).toEqual([
    "verb-pattern grammar",
    "verb-pattern grammar",
    "spelling spelling",
    "to-vs-for preposition",
  ]);
});

test.each([
  ["forget 1 99", 1, "no mistake has id 99"],
  ["forget", 2, "either ids or --project"],
  ["forget --project shp", 1, "did you mean shop?"],
  ["forget one", 2, 'not "one"'],
  ["retag used-to 1 99", 1, "no mistake has id 99"],
  ["retag use-to 1", 2, "did you mean used-to?"],
  ["retag used-to --from nothing", 1, 'under "nothing"'],
  ["retag used-to", 2, "either ids or --from"],
])("%s is an error and changes nothing", async (line, code, message) => {
  const box = sandbox();
  await box.say(withNotes("kept"));
  const before = box.notes();
  expect(await box.attempt(line.split(" "))).toEqual({
    code,
    out: "",
    err: expect.stringContaining(message),
  });
  expect(box.notes()).toEqual(before);
});

test("a retag takes the category of its rule, or none, and holds when the JSON comes late", async () => {
  const box = sandbox();
  box.write(".claude/english-rules.local.md", "- feira-word: feira → market\n");
  const reply = withNotes({ wrong: "a b", category: "style" }, "c d");
  await box.hook({
    prompt_id: "one",
    last_assistant_message: reply.slice(0, reply.indexOf("<!--")),
  });
  for (const rule of ["used-to", "feira-word"]) await box.cli(["retag", rule, "1"]);
  await box.hook({ prompt_id: "one", last_assistant_message: reply });
  expect(box.sql("select rule_id, category from notes")).toEqual([
    { rule_id: "feira-word", category: null },
    { rule_id: "make-vs-do", category: "collocation" },
  ]);
});

const BULLET = `## English Notes\n${bullet(correction({ wrong: "zebra do it", correct: "zebra does it" }))}`;
const JSON_TWIN = comment(
  JSON.stringify([correction({ wrong: "the zebra do it now", correct: "the zebra does it now" })]),
);

test.each([
  ["bullet", BULLET, [JSON_TWIN, BULLET]],
  ["JSON", `${BULLET}\n\n${JSON_TWIN}`, [BULLET]],
])(
  "a correction forgotten in the words of its %s does not return in the other's",
  async (_, seen, written) => {
    const box = sandbox();
    const chat = box.session();
    await box.hook(chat.turn(seen, { flushed: false }));
    await box.cli(["forget", "1"]);
    chat.add(...written.map((text) => replyLine(text)));
    await box.cli(["backfill"]);
    expect(box.wrongs()).toEqual([]);
  },
);
