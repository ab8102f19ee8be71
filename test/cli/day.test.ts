// A day of practice in the pane: tries, clues, leaving, and coming back.
import { expect, test } from "bun:test";
import { converse } from "../support/drill.ts";
import { sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

const CAKE = { wrong: "do a cake", correct: "make a cake", rule_id: "word-choice" };
const OWN = ["--rule", "word-choice"];

async function withCards(...cards) {
  const box = sandbox();
  for (const card of cards) await box.say(withNotes({ ...card, rule_id: "word-choice" }));
  return box;
}
const stored = (box) =>
  box
    .sql("select result, kind from answers order by ts")
    .map(({ result, kind }) => (kind ? `${result} ${kind}` : result));

test.each([
  [["", "bake the cake", "make"], "hinted"],
  [["/skp", "bake it", "make a cak"], "hinted"],
  [["make a cakes", "cake"], "hinted"],
  [["?", "bake it", "make"], "hinted"],
  [["/why", "make"], "hinted"],
  [["/why", "?", "make"], "hinted"],
  [["?", "?", "/quit"], "missed"],
  [["bake it", "take a cake", "?"], "missed"],
  [["bake it", "take a cake", "make a cake"], "missed"],
  [["make a cakes", "make a cakes", "?"], "missed"],
  [["bake it", "?"], "missed"],
  [["bake it", "/skip"], "missed"],
  [["bake it"], "missed"],
  [["?"], "missed"],
  [["/why"], "missed"],
  [["/skip"], "skipped"],
  [["/skp"], undefined],
])("%j, and then Esc, leaves %p and asks nobody", async (lines, result) => {
  const box = await withCards(CAKE);
  const { asked } = await converse(box, OWN, lines);
  expect([stored(box), asked]).toEqual([result ? [result] : [], []]);
});

test.each([
  [
    { wrong: "how it works?", correct: "how does it work?" },
    ["how does it works?", "work"],
    "hinted",
  ],
  [{ wrong: "it don't work", correct: "it doesn't work" }, ["it doesnt work", "doesn't"], "hinted"],
  [{ wrong: "where is it", correct: "where it is" }, ["?", "?"], "missed"],
  [{ wrong: "open file", correct: "open the file" }, ["the"], "right"],
])("%j answered with %j is %s", async (card, lines, result) => {
  const box = await withCards(card);
  await converse(box, OWN, lines);
  expect(stored(box)).toEqual([result]);
});

test.each([
  [["bake it", "bake a cake", ""], ["yes"], "hinted", ["bake a cake"]],
  [["bake it", "bake a cake", ""], ["no"], "missed", ["bake a cake"]],
  [["bake it", "", "", "bake a cake", ""], ["no", "yes"], "hinted", ["bake it", "bake a cake"]],
  [
    ["bake a cake", "", ""],
    [{ error: "overloaded" }, "yes"],
    "right",
    ["bake a cake", "bake a cake"],
  ],
  [
    ["x", "bake a cake", "", ""],
    [{ error: "overloaded" }, "yes"],
    "hinted",
    ["bake a cake", "bake a cake"],
  ],
  [["/why", "bake a cake", ""], ["yes"], "hinted", ["bake a cake"]],
  [["ok", "", "make"], ["no"], "hinted", ["do a cake"]],
  [["bake it", "ok", "", "n"], ["yes"], "hinted", ["do a cake"]],
  [["?", "ok", "", "n"], ["yes"], "hinted", ["do a cake"]],
  [["ok", "", "n"], ["yes"], "right", ["do a cake"]],
])("%j, where Claude says %j, is %s", async (lines, replies, result, answers) => {
  const box = await withCards(CAKE);
  const { asked } = await converse(box, OWN, lines, replies);
  expect([stored(box), asked.map(({ answer }) => answer), box.wrongs()]).toEqual([
    [result],
    answers,
    [CAKE.wrong],
  ]);
});

test("when Claude agrees with ok, the sentence can be forgotten for good, on every machine", async () => {
  const [box, other] = [
    await withCards(CAKE),
    await withCards({ wrong: "Do a cake!" }, { wrong: "do a cake now" }),
  ];
  await converse(box, OWN, ["ok", "", "y"]);
  await box.say(withNotes(CAKE, { wrong: "Do a cake.", correct: "Bake a cake." }, "do a pie"));
  await box.cli(["backfill"]);
  await other.cli(["import", "-"], { input: await box.cli(["export"]) });
  expect([box.wrongs(), box.filesWith("a cake")]).toEqual([["do a pie"], []]);
  expect(other.wrongs()).toEqual(["do a cake now", "do a pie"]);
});

test("eng-stats forget is for that one correction, so a later turn can bring its words", async () => {
  const box = await withCards(CAKE);
  await box.cli(["forget", "1"]);
  await box.say(withNotes(CAKE));
  expect(box.wrongs()).toEqual([CAKE.wrong]);
});

test("a lesson's sentence has no mark; Claude is asked of a change to a right one, and never of ok", async () => {
  const box = sandbox();
  const { already_right } = await box.json(["explain", "used-to"]);
  const isRight = (out) => already_right.includes(/.*\d+\/12 {2}(.*?)\n/s.exec(out)[1]);
  const respond = (out) => {
    if (out.endsWith("Enter to ask Claude.\n> ")) return "";
    if (!/\/12 {2}.*\n> $/.test(out)) return "/skip";
    return isRight(out) ? "another good sentence" : "ok";
  };
  const { out, asked } = await converse(box, ["12", "--rule", "used-to"], Array(24).fill(respond));
  expect(out.match(/^\d+\/12 .*/gm).join()).not.toContain("[");
  expect(asked.map(({ sentence }) => sentence).sort()).toEqual(already_right.toSorted());
  expect(box.results().filter((result) => result === "right").length).toBe(already_right.length);
});

test("/why shows the rule in at most four lines, also one with no lesson", async () => {
  for (const [rule_id, text] of [
    ["missing-subject", "A sentence needs a subject"],
    ["novel", "no lesson"],
  ]) {
    const box = sandbox();
    await box.say(withNotes({ ...CAKE, rule_id }));
    const [, shown] = (await converse(box, ["1"], ["/why"])).out.split("> /why\n");
    expect(shown).toContain(text);
    expect(shown.split("\n> ")[0].split("\n").length).toBeLessThanOrEqual(4);
  }
});

test("a miss comes again after a break, once, and is then no first try", async () => {
  const box = await withCards(CAKE);
  await converse(box, OWN, ["bake it"]);
  // Claude gives another fix meanwhile, so the card has a new key.
  await box.say(withNotes({ ...CAKE, correct: "bake a cake" }));
  expect((await converse(box, OWN, ["make a cake"])).out).toMatch(
    /\nAgain {2}.*Today: 1 missed\. 9 questions left/s,
  );
  expect([stored(box), await box.cli(["drill", ...OWN])]).toEqual([
    ["missed", "right again"],
    expect.stringContaining("You answered all"),
  ]);
});

test("/quit ends the drill, with no Again, and the summary is of the whole day", async () => {
  const box = await withCards(CAKE, { wrong: "b" }, { wrong: "c" }, { wrong: "d" });
  await converse(box, OWN, ["d fixed", "?", "c fixed"]);
  const { out } = await converse(box, OWN, ["?", "?", "/quit"]);
  expect(out).not.toContain("Again");
  expect(out).toContain("Today: 1 right, 1 with help, 1 missed. 7 questions left today.");
});

test("a drill with a filter has ten questions, and only the misses that it covers", async () => {
  const box = await withCards(CAKE);
  await converse(box, OWN, ["bake it"]);
  const out = await box.cli(["drill", "used-to"], { input: "/skip\n".repeat(11) });
  expect([out.includes("10/10"), out.includes("Again")]).toEqual([true, false]);
});

test("a card keeps its answers, and what Claude accepted, when it gets another fix", async () => {
  const box = await withCards(CAKE);
  await converse(box, OWN, ["prepare a cake", ""]);
  box.sql("update answers set ts = datetime(ts, '-1 day')");
  await box.say(withNotes({ ...CAKE, correct: "bake a cake", rule_id: "spelling" }));
  const { out } = await converse(box, ["1"], ["prepare a cake"]);
  expect([stored(box), out.includes("[do] a cake")]).toEqual([["right", "right"], true]);
});

test("the day is not done while a miss waits, unless that card was forgotten", async () => {
  const box = await withCards(CAKE);
  await box.cli(["drill"], { input: "no idea\n".repeat(10) });
  const due = async () => (await box.json(["status"])).due;
  expect(await due()).toBe(10);
  expect(await box.cli(["drill"], { input: "/skip\n" })).not.toMatch(/^1\//m);
  expect(await due()).toBe(9);
  await box.cli(["drill"], { input: "x\n".repeat(9) });
  expect(await due()).toBe(0);
  box.sql("delete from answers where kind = 'again' and result = 'skipped'");
  expect(await due()).toBe(1);
  await box.cli(["forget", "1"]);
  expect(await due()).toBe(0);
});

test("of two panes with the same question, only the first answer is a first try", async () => {
  const box = await withCards(CAKE);
  await converse(box, OWN, [() => converse(box, OWN, ["make"]).then(() => "make")]);
  expect(stored(box)).toEqual(["right", "right again"]);
});

test("a sync in mid-question does not keep the miss", async () => {
  const [box, other] = [await withCards(CAKE), sandbox()];
  const send = async (from, to) => to.cli(["import", "-"], { input: await from.cli(["export"]) });
  await converse(box, OWN, ["bake it", () => send(box, other).then(() => "make")]);
  await send(other, box);
  await send(box, other);
  expect([stored(box), stored(other)]).toEqual([["hinted"], ["hinted"]]);
});

test.each(["make a cake", "bake a cake"])(
  "one sentence is asked once, and %p is right",
  async (answer) => {
    const box = await withCards(CAKE, { ...CAKE, correct: "bake a cake" });
    const { out } = await converse(box, ["--since", "today", ...OWN], [answer]);
    expect([out.includes("1/1 "), stored(box)]).toEqual([true, ["right"]]);
  },
);

test("a lesson's sentence that the user wrote too is asked once, and takes both fixes", async () => {
  const box = sandbox();
  const [{ wrong, answers }] = (await box.json(["explain", "used-to"])).practice;
  await box.say(withNotes({ wrong, rule_id: "used-to" }));
  const out = await box.cli(["drill", "20", "--rule", "used-to"], {
    input: `${answers[0]}\n${"/skip\n".repeat(20)}`,
  });
  expect([out.split(`  ${wrong}\n`).length - 1, box.results()[0]]).toEqual([1, "right"]);
});

test.each([
  ["3", 0, /^1\/3 /m],
  ["since-vs-for", 0, /since-vs-for: /],
  ["0", 2, /whole number above 0/],
  ["since-for", 2, /did you mean since-vs-for\?/],
  ["used-to --rule since-vs-for", 2, /only one rule/],
])("drill %s", async (line, code, text) => {
  const { out, err, ...result } = await sandbox().attempt(["drill", ...line.split(" ")], {
    input: "x\n",
  });
  expect([result.code, out + err]).toEqual([code, expect.stringMatching(text)]);
});
