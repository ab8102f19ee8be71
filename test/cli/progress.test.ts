import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";
import { makeShellDatabase } from "../support/shell-database.ts";
import {
  attachmentLine,
  comment,
  daysAgo,
  replyLine,
  toLines,
  userLine,
  withNotes,
} from "../support/transcripts.ts";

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
  // This Sunday is the last day of the same week.
  chat.turn("Done.", { prompt: words(30), at: new Date("2026-03-08T12:00:00Z") });
  chat.turn(withNotes(...mistakes(2), ...minor), { prompt: words(20), at });
  chat.turn("Feito.", { prompt: "Você pode rodar os testes?", at });
  await box.cli(["backfill"]);
  const row = { prompts: 2, words: 50, errors: 2, per_100_words: 4, questions: 0, right: 0 };
  expect(await box.json(["progress", "--project", "shop"])).toMatchObject({
    months: [{ month: "2026-03", ...row }],
  });
  expect((await box.json(["progress", "--weekly"])).weeks).toEqual([
    { week: "2026-03-02", ...row },
  ]);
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
  expect(await box.cli(["progress"])).toContain(
    "Left out of the rate: 1 mistake from practice in /english, scripts",
  );
});

/**
 * Spreads the corrections and the words over ten days from `start`, in prompts of at most 50 words.
 */
function writeOver(box, start, notes, total, { project, model, apart = 86_400_000 } = {}) {
  const chat = box.session(undefined, project);
  chat.turn("Ready.", { prompt: "", at: new Date(start) });
  chat.add(instructions(comment("[]")));
  const prompts = Math.max(10, total / 50);
  for (let n = 0; n < prompts; n++) {
    const share = notes.filter((_, at) => at % prompts === n);
    const at = new Date(new Date(start).getTime() + (n % 10) * apart);
    chat.turn(share.length ? withNotes(...share) : "Done.", {
      prompt: words(total / prompts),
      at,
      model,
    });
  }
}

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
    muted: ["client"],
  });
  expect(await box.cli(["progress", "--project", "client"])).toContain(
    "Left out of the rate: client.",
  );
});

test("words that Claude wrote are not the user's", async () => {
  const box = sandbox();
  const chat = box.session();
  chat.turn(withNotes("a"), { prompt: words(5) });
  chat.add(
    userLine(`Here is the plan. ${words(50)}`, { planContent: words(50) }),
    replyLine("Done."),
  );
  for (const prompt of [
    `Implement the following plan:\n${words(50)}`,
    `<teammate-message teammate_id="a">${words(50)}</teammate-message>`,
    `Another Claude session sent a message:\n${words(50)}`,
  ]) {
    chat.turn("Done.", { prompt });
  }
  await box.cli(["backfill"]);
  expect((await box.json(["progress"])).months).toMatchObject([{ prompts: 1, words: 5 }]);
});

test("--since compares with as many days before", async () => {
  const box = sandbox();
  const hourly = { apart: 3_600_000 };
  writeOver(box, daysAgo(25), mistakes(50), 1000, hourly);
  writeOver(box, daysAgo(13), mistakes(20), 1000, hourly);
  writeOver(box, daysAgo(6), mistakes(60), 1000, hourly);
  await box.cli(["backfill"]);
  const { study } = await box.json(["progress", "--since", "7d"]);
  expect(study).toMatchObject([{ hits: 60, previous_hits: 20 }]);
  box.sql("insert into contract_changes values (datetime('now', '-10 days'))");
  expect((await box.json(["progress", "--since", "7d"])).counting_changed).toBe(
    daysAgo(10).toISOString().slice(0, 10),
  );
  expect(await box.cli(["progress"])).not.toContain("make-vs-do");
});

test("--rule shows one rule's rate, and status has the change of all", async () => {
  const box = sandbox();
  writeOver(box, "2026-01-15", [...mistakes(60, "used-to"), ...mistakes(20)], 1000);
  writeOver(box, "2026-02-15", [...mistakes(20, "used-to"), ...mistakes(60)], 1000);
  await box.cli(["backfill"]);
  expect(await box.json(["progress", "--rule", "used-to"])).toMatchObject({
    months: [{ errors: 20, words: 1000 }, { errors: 60 }],
  });
  expect(await box.cli(["progress", "--rule", "used-to"])).toContain("67% fewer");
  const [change] = /Claude noted as many.*/.exec(await box.cli(["progress"]));
  expect(await box.cli(["status"])).toContain(change);
});

test("names up to three teachable rules from the last 30 days", async () => {
  const box = sandbox();
  writeOver(box, daysAgo(45), [...mistakes(40, "used-to"), ...mistakes(50, "to-vs-for")], 1000);
  const unteachable = ["word-choice", "novel", "spelling"].flatMap((id) => mistakes(20, id));
  const teachable = ["until-vs-by", "then-vs-than", "make-vs-do", "used-to"].flatMap((id, at) =>
    mistakes(at + 1, id),
  );
  writeOver(box, daysAgo(12), unteachable, 1000);
  await box.say(withNotes(...teachable), { prompt: words(40), at: daysAgo(2) });
  await box.cli(["backfill"]);
  const { study } = await box.json(["progress"]);
  expect(study.map(({ rule_id }) => rule_id)).toEqual(["used-to", "make-vs-do", "then-vs-than"]);
  expect(study[0]).toMatchObject({
    hits: 4,
    previous_hits: 40,
    rule: expect.stringContaining("I usually run it"),
  });
  expect(study[0].examples.map(({ wrong }) => wrong)).toEqual(["used-to 3", "used-to 2"]);
});

const CHANCE = " That may be only chance.";

test.each([
  [150, 100, "33% fewer", ""],
  [150, 99, "34% fewer", CHANCE],
  [99, 198, "100% more", CHANCE],
  [0, 36, "more", CHANCE],
])("%d mistakes and then %d are told as a fact", async (before, after, change, ending) => {
  const box = sandbox();
  writeOver(box, "2025-01-15", [...mistakes(before), ...mistakes(1, "spelling")], 1000);
  writeOver(box, "2025-02-15", mistakes(after), 1000);
  await box.cli(["backfill"]);
  const rates = `${(before / 10).toFixed(2)} in the first 10 days of writing, and ${(after / 10).toFixed(2)} in the last 10.`;
  expect(await box.cli(["progress"])).toEndWith(
    `\n\nClaude noted ${change} mistakes per 100 words than at the start: ${rates}${ending}\n`,
  );
  expect(await box.cli(["progress", "--since", "2025-01-16"])).not.toContain("Claude noted");
});

test("the change is since the first 30 days: it looks back to the start, and across a change of contract", async () => {
  const box = sandbox();
  for (let month = 0; month < 20; month++) {
    writeOver(box, new Date(Date.UTC(2024, month, 5)), mistakes(month < 7 ? 30 : 10), 500);
  }
  await box.cli(["backfill"]);
  box.sql("insert into contract_changes values ('2024-08-01 00:00:00')");
  expect(await box.cli(["progress"])).toMatch(
    /67% fewer .* 6.00 in the first 30 days of writing, and 2.00 in the last 30/,
  );
  expect((await box.json(["progress"])).counting_changed).toBe("2024-08-01");
  expect((await box.json(["progress", "--until", "2024-07"])).counting_changed).toBeNull();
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

test.each([
  ["mild", true],
  ["model-a[1m]", false],
])("under %s, the note of a new model is %p", async (model, hasNote) => {
  const box = sandbox();
  writeOver(box, "2025-01-15", mistakes(150), 1000);
  writeOver(box, "2025-02-15", mistakes(60), 1000, { model });
  await box.cli(["backfill"]);
  expect(/60% fewer .* The model has changed since then/.test(await box.cli(["progress"]))).toBe(
    hasNote,
  );
});
