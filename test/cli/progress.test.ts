import { expect, setDefaultTimeout, test } from "bun:test";
import { sandbox, TIMEOUT_MS } from "../support/sandbox.ts";
import { makeShellDatabase } from "../support/shell-database.ts";
import { attachmentLine, comment, daysAgo, replyLine, toLines, userLine, withNotes } from "../support/transcripts.ts";

setDefaultTimeout(TIMEOUT_MS);

const words = (count) => "the ".repeat(count);
const mistakes = (count, rule_id = "make-vs-do") =>
  Array.from({ length: count }, (_, n) => ({ wrong: `${rule_id} ${n}`, rule_id }));
const instructions = (content) => attachmentLine({ type: "instructions", files: [{ content }] });

test("counts English words, clean prompts too, and only errors that say something", async () => {
  const box = sandbox();
  const chat = box.session();
  const at = new Date("2026-03-04T12:00:00Z");
  const minor = [
    { wrong: "a", rule_id: "spelling" },
    { wrong: "b", category: "style" },
    { wrong: "c", category: "capitalization" },
  ];
  chat.turn("Done.", { prompt: words(30), at });
  chat.turn(withNotes(...mistakes(2), ...minor), { prompt: words(20), at });
  chat.turn("Feito.", { prompt: "Você pode rodar os testes?", at });
  await box.cli(["backfill"]);
  const row = { prompts: 2, words: 50, errors: 2, per_100_words: 4 };
  expect(await box.json(["progress", "--project", "shop"])).toMatchObject({
    months: [{ month: "2026-03", ...row }],
    verdict: "not enough data",
  });
  expect((await box.json(["progress", "--weekly"])).weeks).toEqual([{ week: "2026-03-02", ...row }]);
  expect((await box.json(["progress", "--until", "2026-02"])).months).toEqual([]);
});

test("counts only conversations that had the contract, and says what it left out", async () => {
  const box = sandbox();
  makeShellDatabase(box.db, [{ wrong: "no word count" }]);
  box.session().turn("Done.", { prompt: words(1) });
  const resumed = box.session();
  resumed.turn("Done.", { prompt: words(2), at: daysAgo(1) });
  resumed.add(instructions("Be brief."));
  resumed.turn("Done.", { prompt: words(4) });
  resumed.add(instructions(comment("[]")));
  await box.cli(["backfill"]);
  const hookOnly = box.session();
  const stop = hookOnly.turn("Done.", { prompt: words(8) });
  hookOnly.add(attachmentLine({ type: "session_context" }));
  await box.hook(stop);
  expect((await box.json(["progress"])).months).toMatchObject([{ prompts: 1, words: 4 }]);
  expect(await box.cli(["progress"])).toContain("Left out of the rate: 1 mistake from scripts, or with no word count");
});

/** Spreads the corrections and the words over the `days` days from `start`. */
function writeOver(box, start, notes, total, { days = 4, project, ...options } = {}) {
  const chat = box.session(undefined, project);
  chat.turn("Ready.", { prompt: "", at: new Date(start) });
  chat.add(instructions(comment("[]")));
  for (let day = 0; day < days; day++) {
    const share = notes.filter((_, n) => n % days === day);
    const at = new Date(new Date(start).getTime() + day * 86_400_000);
    chat.turn(share.length ? withNotes(...share) : "Done.", { prompt: words(total / days), at, ...options });
  }
}

test.each([
  ["better", 60, 20, 1000, 4],
  ["worse", 20, 60, 1000, 4],
  ["no clear change", 40, 34, 1000, 4],
  ["no clear change", 30, 90, 3000, 4],
  ["not enough data", 9, 2, 1000, 4],
  ["not enough data", 60, 20, 1000, 2],
])(
  "the verdict is %p for %d errors, then %d in %d words over %d days",
  async (verdict, before, after, laterWords, days) => {
    const box = sandbox();
    writeOver(box, "2026-01-15", mistakes(before), 1000);
    writeOver(box, "2026-02-15", mistakes(after), laterWords, { model: "model-b", days });
    await box.cli(["backfill"]);
    expect((await box.json(["progress"])).verdict).toBe(verdict);
    expect(await box.cli(["progress"])).toMatch(
      new RegExp(`Verdict: ${verdict}.*\nThe model changed from model-a to model-b`),
    );
  },
);

test.each([
  ["from the start", []],
  ["after a month", mistakes(40)],
])("a project where the notes were muted %s stays out of the rate", async (_, earlier) => {
  const box = sandbox();
  for (const start of ["2026-01-15", "2026-02-15"]) writeOver(box, start, mistakes(40), 1000);
  if (earlier.length) writeOver(box, "2026-01-15", earlier, 1000, { project: "/code/client" });
  writeOver(box, "2026-02-15", [], 3000, { project: "/code/client" });
  writeOver(box, "2026-02-15", [], 100, { project: "/code/small" });
  await box.cli(["backfill"]);
  expect(await box.json(["progress"])).toMatchObject({
    months: [{ words: 1100 }, {}],
    verdict: "no clear change",
    muted: ["client"],
  });
  expect(await box.cli(["progress", "--project", "client"])).toContain("Left out of the rate: client.");
});

test("words that Claude wrote are not the user's", async () => {
  const box = sandbox();
  const chat = box.session();
  chat.turn(withNotes("a"), { prompt: words(5) });
  chat.add(userLine(`Here is the plan. ${words(50)}`, { planContent: words(50) }), replyLine("Done."));
  for (const start of [
    "Implement the following plan:\n",
    '<teammate-message teammate_id="a">',
    "Another Claude session sent a message:",
  ]) {
    chat.turn("Done.", { prompt: `${start}\n${words(50)}` });
  }
  await box.cli(["backfill"]);
  expect((await box.json(["progress"])).months).toMatchObject([{ prompts: 1, words: 5 }]);
});

test("--since compares with as many days before, and the trend shows the rates that it tested", async () => {
  const box = sandbox();
  writeOver(box, daysAgo(25), mistakes(50), 1000);
  writeOver(box, daysAgo(13), mistakes(20), 1000);
  writeOver(box, daysAgo(6), mistakes(60), 3000);
  await box.cli(["backfill"]);
  expect((await box.json(["progress", "--since", "7d"])).study).toMatchObject([{ hits: 60, previous_hits: 20 }]);
  expect(await box.cli(["progress", "--since", "7d"])).toContain(
    "60 mistakes. Per 100 words: 2.00, and 2.00 in the 7 days before. No clear change.",
  );
  expect(await box.cli(["progress"])).not.toContain("days before");
});

test("--rule shows one rule's rate, with its own verdict, and status has the verdict of all", async () => {
  const box = sandbox();
  writeOver(box, "2026-01-15", [...mistakes(60, "used-to"), ...mistakes(20)], 1000);
  writeOver(box, "2026-02-15", [...mistakes(20, "used-to"), ...mistakes(60)], 1000);
  await box.cli(["backfill"]);
  expect(await box.json(["progress", "--rule", "used-to"])).toMatchObject({
    verdict: "better",
    months: [{ errors: 20, words: 1000 }, { errors: 60 }],
  });
  const [verdict] = /Verdict: no clear change.*/.exec(await box.cli(["progress"]));
  expect(await box.cli(["status"])).toContain(verdict);
});

test("names up to three teachable rules from the last 30 days", async () => {
  const box = sandbox();
  writeOver(box, daysAgo(45), [...mistakes(40, "used-to"), ...mistakes(50, "to-vs-for")], 1000);
  const unteachable = ["word-choice", "novel", "spelling"].flatMap((id) => mistakes(20, id));
  const teachable = ["until-vs-by", "then-vs-than", "make-vs-do", "used-to"].flatMap((id, at) => mistakes(at + 1, id));
  writeOver(box, daysAgo(9), unteachable, 600);
  await box.say(withNotes(...teachable), { prompt: words(400), at: daysAgo(2) });
  await box.cli(["backfill"]);
  const { study } = await box.json(["progress"]);
  expect(study.map(({ rule_id }) => rule_id)).toEqual(["used-to", "make-vs-do", "then-vs-than"]);
  expect(study[0]).toMatchObject({
    hits: 4,
    previous_hits: 40,
    trend: "better",
    rule: expect.stringContaining("I usually run it"),
  });
  expect(study[0].examples.map(({ wrong }) => wrong)).toEqual(["used-to 3", "used-to 2"]);
});

test.each([
  [
    60,
    20,
    "About 67% fewer mistakes than in January 2025. That is more than luck. Per 100 words, you had 6.00 then, and 2.00 in February 2025.",
  ],
  [40, 31, "fewer mistakes than in January 2025. Promising, but too early to be sure."],
  [32, 40, "About 25% more mistakes than in January 2025. It may be only bad luck."],
  [40, 40, "About as many mistakes as in January 2025."],
  [0, 36, "More mistakes than in January 2025."],
])("%d mistakes and then %d are told in plain words", async (before, after, sentence) => {
  const box = sandbox();
  writeOver(box, "2025-01-15", before ? mistakes(before) : mistakes(1, "spelling"), 1000);
  writeOver(box, "2025-02-15", mistakes(after), 1000);
  await box.cli(["backfill"]);
  expect(await box.cli(["progress"])).toContain(sentence);
});

const changeContract = (box, date) =>
  box.sql("insert into contract_changes values (datetime(?))", new Date(date).toISOString());

test("a verdict uses the newest contract that gives an answer, and says so", async () => {
  const box = sandbox();
  const write = (start, count) => writeOver(box, start, mistakes(count), 1000);
  write("2026-01-15", 40);
  write("2026-02-15", 80);
  write("2026-03-15", 16);
  await box.cli(["backfill"]);
  changeContract(box, "2026-03-01");
  expect(await box.json(["progress"])).toMatchObject({
    months: [{}, {}, {}],
    verdict: "worse",
    counting_changed: "2026-03-01",
  });
  expect(await box.cli(["status"])).toContain("changed on 2026-03-01, so this compares only prompts from before that.");
  expect((await box.json(["progress", "--until", "2026-02"])).counting_changed).toBeNull();
  write("2026-04-15", 16);
  await box.cli(["backfill"]);
  expect(await box.cli(["progress"])).toMatch(/Verdict: no clear change.*prompts from after that/s);
});

test("no trend or win rests on two contracts", async () => {
  const box = sandbox();
  writeOver(box, daysAgo(50), [...mistakes(60), ...mistakes(20, "used-to")], 1000);
  writeOver(box, daysAgo(10), mistakes(20), 4000);
  await box.cli(["backfill"]);
  const judged = async () => [(await box.json(["progress"])).study[0].trend, (await box.json(["status"])).beaten];
  expect(await judged()).toEqual(["better", ["used-to"]]);
  changeContract(box, daysAgo(20));
  expect(await judged()).toEqual(["not enough data", []]);
});

test("an update marks a change, which an older export never hides and a new export carries", async () => {
  const [updated, fresh, other] = [sandbox(), sandbox(), sandbox()];
  makeShellDatabase(updated.db, [{ wrong: "from before the update" }]);
  for (const box of [updated, fresh]) {
    writeOver(box, daysAgo(35), mistakes(40), 1000);
    await box.cli(["backfill"]);
    expect((await box.json(["progress"])).counting_changed).toBeNull();
    await box.say(withNotes("after"));
  }
  const old = [
    { format: "english-notes", version: 2 },
    { type: "counting_changed", ts: "2020-01-01 00:00:00" },
  ];
  await updated.cli(["import", "-"], { input: toLines(old) });
  await other.cli(["import", "-"], { input: await updated.cli(["export"]) });
  const changes = await Promise.all(
    [updated, other, fresh].map(async (box) => (await box.json(["progress"])).counting_changed),
  );
  const today = new Date().toISOString().slice(0, 10);
  expect(changes).toEqual([today, today, null]);
});
