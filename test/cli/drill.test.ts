import { expect, setDefaultTimeout, test } from "bun:test";
import { readFileSync } from "node:fs";
import { sandbox, TIMEOUT_MS } from "../support/sandbox.ts";
import { daysAgo, withNotes } from "../support/transcripts.ts";

setDefaultTimeout(TIMEOUT_MS);

const cake = { wrong: "do a cake", correct: "make a cake", explanation: "make creates" };
const drill = (box, lines, ...args) =>
  box.cli(["drill", ...args], { input: lines.map((line) => `${line}\n`).join("") });
const asked = (out) => [...out.matchAll(/^\d+\/\d+ +(.*)/gm)].map(([, wrong]) => wrong);
const everyQuestion = async (box, ...args) => asked(await drill(box, Array(30).fill("/skip"), ...args));
const isOwn = (box) => (wrong) => box.wrongs().includes(wrong);
const offered = async (box, ...args) => (await everyQuestion(box, ...args)).filter(isOwn(box));
const notesUnder = (rule_id, count) => Array.from({ length: count }, (_, n) => ({ wrong: `${rule_id} ${n}`, rule_id }));
const SLOW = "is slow when have many rows";
const overlapping = [
  {
    wrong: SLOW,
    correct: "it is slow when have many rows",
    rule_id: "missing-subject",
    explanation: "needs a subject",
  },
  { wrong: "when have many rows", correct: "when there are many rows", rule_id: "have-vs-there-is", pt_calque: true },
];

test("a hit returns later each time, and a miss at once", async () => {
  const box = sandbox();
  await box.say(withNotes(cake), { at: daysAgo(90) });
  const waitDays = (days) => box.sql("update notes set drilled_at = datetime(drilled_at, ?)", `-${days} days`);
  expect(await drill(box, ["Make a cake."])).toContain(
    "  - [do] a cake\n  + [make] a cake\n    make-vs-do: make creates\nRight.\nIt returns in 1 day.",
  );
  expect(await offered(box)).toEqual([]);
  waitDays(1);
  expect(await drill(box, ["make a cake"])).toContain("returns in 3 days");
  waitDays(2);
  expect(await offered(box)).toEqual([]);
  waitDays(1);
  expect(await drill(box, ["no idea"])).toContain("\n1 missed.\n");
  expect(await drill(box, ["bake one cake", "sim"])).toContain("returns in 1 day");
});

test("a mistake made again in a real prompt is due again; one found in the past is not", async () => {
  const box = sandbox();
  await box.say(withNotes(cake));
  await drill(box, ["make a cake"]);
  await box.say(withNotes(cake), { at: daysAgo(5) });
  expect(await offered(box)).toEqual([]);
  await box.say(withNotes(cake));
  expect(await offered(box)).toEqual(["do a cake"]);
});

test("identical mistakes are one card, and the most broken rule goes first", async () => {
  const box = sandbox();
  for (const _ of [1, 2]) await box.say(withNotes(cake));
  await box.say(withNotes({ wrong: "rare", rule_id: "used-to" }));
  expect(await offered(box)).toEqual(["do a cake", "rare"]);
});

test("a card can be forgotten before or after its answer, and a mistyped command is no miss", async () => {
  const box = sandbox();
  await box.say(withNotes("kept", "second", "first"));
  expect(await drill(box, ["/forget", "wrong", "/forget", "/skp", "/quit"])).toContain("\n2 forgotten.\n");
  expect(box.notes()).toMatchObject([{ wrong: "kept", box: null }]);
});

test("ten questions are four fresh mistakes, three reviews and three lesson sentences", async () => {
  const box = sandbox();
  const write = (name, rule, count, days) =>
    box
      .session()
      .turn(withNotes(...notesUnder(name, count).map((note) => ({ ...note, rule_id: rule }))), { at: daysAgo(days) });
  write("fresh", "missing-subject", 9, 1);
  write("old", "missing-subject", 5, 20);
  write("review", "word-choice", 5, 60);
  await box.cli(["backfill"]);
  box.sql("update notes set box = 1, drilled_at = datetime('now', -id || ' days') where wrong like 'review%'");
  const kinds = async (...args) =>
    (await everyQuestion(box, ...args)).map((wrong) => (isOwn(box)(wrong) ? wrong[0] : "L")).join("");
  expect(await kinds()).toBe("frLfrLfrLf");
  box.sql("update notes set box = 6 where wrong like 'review%'");
  expect(await kinds("16")).toBe("foLfoLfoLffoLfoL");
});

test("a card that was missed comes back first, even if it was repaired, and on the next calendar day", async () => {
  const box = sandbox();
  await box.say(withNotes({ wrong: "overdue", rule_id: "word-choice" }), { at: daysAgo(40) });
  box.sql("update notes set box = 1, drilled_at = datetime('now', '-30 days')");
  await box.say(withNotes({ ...cake, rule_id: "word-choice" }), { at: daysAgo(3) });
  await drill(box, ["no idea", "make a cake"], "1");
  expect(await offered(box, "1")).toEqual(["overdue"]);
  box.sql("delete from answers where result = 'skipped'");
  box.sql("update notes set drilled_at = datetime('now', 'start of day', '-1 second') where id = 2");
  expect(await offered(box)).toEqual(["do a cake", "overdue"]);
});

test("today is ten answers: skips and Again do not count, and another drill gives more", async () => {
  const box = sandbox();
  const due = async () => (await box.json(["status"])).due;
  await box.say(withNotes(...notesUnder("word-choice", 4)));
  expect(await due()).toBe(4);
  await box.say(withNotes(...notesUnder("used-to", 15)));
  expect(await drill(box, ["no idea", "/skip", "no idea", "no idea", "no idea"], "3")).toContain(
    "8 questions left today.",
  );
  expect(await drill(box, Array(16).fill("no idea"))).toMatch(/8\/8.*Today's practice is done/s);
  expect([await due(), (await everyQuestion(box)).length]).toEqual([0, 10]);
});

test("a lesson can be practised with no history, and its sentences then rest", async () => {
  const box = sandbox();
  const { practice, already_right } = await box.json(["explain", "used-to"]);
  const size = practice.length + already_right.length;
  const out = await drill(box, Array(size).fill("ok"), `${size}`, "--rule", "used-to");
  for (const text of [`${practice.length} missed`, `${already_right.length} right`, "This sentence was already right"])
    expect(out).toContain(text);
  expect(out).toContain("Read the lesson: eng-stats explain used-to");
  expect(await drill(box, [], "--rule", "used-to")).toMatch(/^You did all.*\/english/);
  box.sql("update answers set ts = datetime(ts, '-1 day')");
  expect((await everyQuestion(box, "--rule", "used-to")).sort()).toEqual(practice.map(({ wrong }) => wrong).sort());
});

test("a hint blanks the place, and the card does not move up", async () => {
  const box = sandbox();
  await box.say(withNotes(cake), { at: daysAgo(9) });
  box.sql("update notes set box = 2, drilled_at = datetime('now', '-4 days')");
  const out = await drill(box, ["?", "make a cake"], "1");
  expect(out).toMatch(/Hint: ___ a cake\n.*returns in 3 days.*1 with help/s);
});

test("a miss is marked, a piped line answers the next card, and the missed card returns", async () => {
  const box = sandbox();
  await box.say(withNotes({ wrong: "second", rule_id: "word-choice" }, { ...cake, rule_id: "word-pairing" }));
  const out = await drill(box, ["Take the cake.", "second fixed", "make a cake"]);
  expect(out).toMatch(/You wrote: \[Take\] \[the\] cake\.\n.*2\/2 +second.*Right.*Again +do a cake.*Right/s);
  expect(out).toMatch(/1 missed, 1 right.\nGoing well: word-choice.\nToday's practice is done.\n.*\/english/);
  expect(box.notes().map(({ box }) => box)).toEqual([1, 1]);
  expect(await drill(box, [])).toMatch(/^Nothing is due. The next card returns on \d{4}-/);
});

test.each([
  [["", "y"], "missed"],
  [["Do a cake.", "y"], "missed"],
  [["ok", "y"], "missed"],
  [["?", "?"], "missed"],
  [["make a pie"], "hinted"],
  [["bake one cake", "s"], "right"],
  [["skip"], "skipped"],
  [["quit"], undefined],
])("in a pipe, %j is stored as %p", async (lines, result) => {
  const box = sandbox();
  await box.say(withNotes(cake));
  await drill(box, lines, "1");
  expect([box.sql("select result from answers").map(({ result }) => result), box.notes().length]).toEqual([
    result ? [result] : [],
    1,
  ]);
});

test("the mistake itself is a miss, even if an earlier version accepted it", async () => {
  const box = sandbox();
  await box.say(withNotes(cake));
  await drill(box, ["no idea"], "1");
  box.sql("update answers set accepted = 'Do a cake.'");
  expect(await drill(box, ["Do a cake."], "1")).toContain("\n1 missed.");
});

test("an answer accepted with y is right next time, on another machine too, until it is forgotten", async () => {
  const [box, other] = [sandbox(), sandbox()];
  await box.say(withNotes(cake), { at: daysAgo(9) });
  await drill(box, ["bake a zebra cake", "y"], "1");
  const exported = await box.cli(["export"]);
  await other.cli(["import", "-"], { input: exported });
  other.sql("update notes set box = 0");
  expect(await drill(other, ["Bake a zebra cake."], "1")).toContain("\n1 right.");

  await other.cli(["forget", "1"]);
  await other.cli(["import", "-"], { input: exported });
  await box.cli(["import", "-"], { input: await other.cli(["export"]) });
  for (const machine of [box, other]) expect(readFileSync(machine.db, "latin1")).not.toContain("zebra");
});

test("overlapping corrections are one card, and every right answer that we show has both fixes", async () => {
  const box = sandbox();
  await box.say(withNotes(...overlapping));
  const stored = box.notes();
  const whole = "it is slow when there are many rows";
  for (const args of [["explain", "have-vs-there-is"], ["explain", "1"], ["progress"], ["status"]]) {
    expect(await box.cli(args), args.join(" ")).toContain(`${SLOW} → ${whole}`);
  }
  const anki = (await box.cli(["export", "--format", "anki"])).match(/^".*/gm).map((line) => line.split("\t"));
  expect(new Set(anki.map(([guid]) => guid)).size).toBe(2);
  for (const [, , back] of anki) expect(back).toStartWith(`"${whole} — `);
  expect(box.notes()).toEqual(stored);

  expect([await offered(box), await offered(box, "--rule", "have-vs-there-is")]).toEqual([[SLOW], [SLOW]]);
  expect(await drill(box, [overlapping[0].correct], "1")).toContain("\n1 missed.");
  expect(await drill(box, [whole], "1")).toMatch(/needs a subject.*have-vs-there-is.*\n1 right./s);
  expect(box.notes().map(({ box }) => box)).toEqual([1, 1]);
});

test("forgetting one correction of a joined card erases the accepted answer, which has its words too", async () => {
  const box = sandbox();
  await box.say(
    withNotes({ wrong: "zebra is slow when have", correct: "zebra is slow when there are" }, overlapping[1]),
  );
  await drill(box, ["zebra is slow with them", "y"], "1");
  await box.cli(["forget", "1"]);
  expect(readFileSync(box.db, "latin1")).not.toContain("zebra");
});

test("filters choose the cards", async () => {
  const box = sandbox();
  await box.say(withNotes("old"), { at: daysAgo(20) });
  await box.say(withNotes("elsewhere"), { project: "/code/acme" });
  await box.say(withNotes("here"));
  expect(await offered(box, "--since", "2w", "--project", "shop")).toEqual(["here"]);
  expect(await drill(box, [], "--until", "2020-01")).toBe("No mistakes match.\n");
});
