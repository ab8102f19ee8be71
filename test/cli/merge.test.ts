// Who wins when two machines merge.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { cardKey, turnKey } from "#lib/store/identity.ts";
import { sandbox } from "../support/sandbox.ts";
import { toLines } from "../support/transcripts.ts";

const HEADER = { format: "english-notes", version: 3 };
const ts = "2026-03-01 10:00:00";
const [EARLY, LATE] = ["2026-03-02 10:00:00.000", "2026-03-03 10:00:00.000"];
const nulls = (names) => Object.fromEntries(names.split(" ").map((name) => [name, null]));
const turn = (fields) => ({
  type: "turn",
  id: "t",
  ts,
  ...nulls("session_id project model words coached"),
  ...fields,
});
const correction = (fields, pair = { wrong: "a", correct: "b" }) => ({
  ...{ type: "correction", key: turnKey("t", pair), turn_id: "t", ts, ...pair },
  ...nulls(
    "session_id project rule_id category pt_calque explanation raw source retagged_at drilled_at box",
  ),
  ...fields,
});

/** Imports each record as a file of its own, in one command. */
async function merged(...records) {
  const box = sandbox();
  box.write("empty.jsonl", "\n");
  const files = records.map(
    (record, at) => box.write(`${at}.jsonl`, toLines([HEADER, record])) ?? `${at}.jsonl`,
  );
  const { code, err } = await box.attempt(["import", "empty.jsonl", ...files], { cwd: box.home });
  expect([code, err]).toEqual([0, "eng-stats: empty.jsonl is empty, so it was skipped\n"]);
  return box;
}

test.each([
  [
    "the larger word count and flags",
    turn({ words: 10, coached: 1, quiz: 1, attended: 1, model: "b" }),
    turn({ words: 9, coached: 0, attended: 0, model: "a" }),
  ],
  [
    "the earlier time and the smaller name",
    turn({ project: "a", session_id: "a" }),
    turn({ ts: LATE, project: "b", session_id: "b" }),
  ],
  [
    "the later answer",
    correction({ drilled_at: LATE, box: 1 }),
    correction({ drilled_at: EARLY, box: 3 }),
  ],
  [
    "any rule over novel",
    correction({ rule_id: "false-friend" }),
    correction({ rule_id: "novel" }),
  ],
  [
    "a retag, even to novel",
    correction({ rule_id: "novel", retagged_at: EARLY }),
    correction({ rule_id: "used-to" }),
  ],
  [
    "the later retag",
    correction({ rule_id: "false-friend", retagged_at: LATE }),
    correction({ rule_id: "used-to", retagged_at: EARLY }),
  ],
  ["the turn that a row was moved to", correction({ turn_id: "a" }), correction({})],
])("in a merge, in either order, %s wins", async (_, { type, ...winner }, loser) => {
  for (const records of [
    [{ type, ...winner }, loser],
    [loser, { type, ...winner }],
  ]) {
    expect(
      (await merged(...records)).sql(`select * from ${type === "turn" ? "turns" : "notes"}`),
    ).toMatchObject([winner]);
  }
});

test("an import counts what it adds and what it erases apart", async () => {
  const [gone, added] = ["gone", "added"].map((wrong) =>
    correction({}, { wrong, correct: "fixed" }),
  );
  const input = toLines([HEADER, added, { type: "forgotten", key: gone.key }]);
  const out = await (await merged(gone)).cli(["import", "-"], { input });
  expect(out).toBe("Added 1 mistake and 0 turns. Forgot 1 mistake.\n");
});

/** A correction to forget, another of its turn, and an accepted answer to that other one. */
function twoOfATurn(other, accepted) {
  const [gone, kept] = ["zebra is slow", other].map((wrong) =>
    correction({}, { wrong, correct: "fixed" }),
  );
  const answer = { type: "answer", card: cardKey(kept), ts: LATE, result: "right", accepted };
  return { gone, kept, answer };
}

test("an accepted answer has the words of its whole clause, so it goes with any of them, in any order", async () => {
  const { gone, kept, answer } = twoOfATurn("is slow", "zebra is late");
  const forgotten = { type: "forgotten", key: gone.key };
  const boxes = [
    await merged(answer, gone, kept, forgotten),
    await merged(answer, kept, gone, forgotten),
  ];
  // Here the answer arrives after the file was wiped.
  boxes.push(await merged(kept, forgotten));
  await boxes[2].cli(["import", "-"], { input: toLines([HEADER, answer, gone]) });
  for (const box of boxes) {
    expect([box.wrongs(), readFileSync(box.db, "latin1").includes("zebra")]).toEqual([
      ["is slow"],
      false,
    ]);
  }
});

test("forgetting a card keeps the accepted answer to another clause of its turn", async () => {
  const { gone, kept, answer } = twoOfATurn("it work", "it runs");
  const box = await merged(answer, gone, kept, { type: "forgotten", key: gone.key });
  expect(box.sql("select accepted from answers")).toEqual([{ accepted: "it runs" }]);
});

const answerTo = (pair, ts = LATE) => ({
  type: "answer",
  card: cardKey(pair),
  ts,
  result: "right",
  accepted: null,
});
const withPassword = (password) => ({ wrong: `senha ${password} not work`, correct: "it fails" });

test.each([
  ["unmasked", withPassword("Kx7mq2")],
  ["masked", withPassword("[secret]")],
])(
  "an older release's copy of an answer is no second answer, with its text %s",
  async (_, text) => {
    const [plain, masked] = [withPassword("Kx7mq2"), withPassword("[secret]")];
    const box = await merged(correction(text, plain), answerTo(plain), answerTo(masked));
    expect(box.sql("select card from answers")).toEqual([{ card: cardKey(masked) }]);
  },
);

test("a word that an older release masked comes back with its one answer, in either order", async () => {
  const [plain, masked] = [withPassword("request"), withPassword("[secret]")];
  const records = [
    correction({}, plain),
    answerTo(plain),
    correction(masked, plain),
    answerTo(masked),
  ];
  for (const box of [await merged(...records), await merged(...records.toReversed())]) {
    expect([box.wrongs(), box.sql("select card from answers")]).toEqual([
      [plain.wrong],
      [{ card: cardKey(plain) }],
    ]);
  }
});

test("two answers that a script gave in one millisecond both stay", async () => {
  const [masked, other] = [withPassword("[secret]"), { wrong: "c", correct: "d" }];
  const box = await merged(
    correction({}, masked),
    correction({}, other),
    answerTo(masked),
    answerTo(other),
  );
  expect(box.results()).toEqual(["right", "right"]);
});
