import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { CLI, sandbox } from "../support/sandbox.ts";
import { daysAgo, withNotes } from "../support/transcripts.ts";

const cake = { wrong: "do a cake", correct: "make a cake", explanation: "make creates" };
const drill = (box, lines, ...args) =>
  box.cli(["drill", ...args], { input: lines.map((line) => `${line}\n`).join("") });
const asked = (out) => [...out.matchAll(/^\d+\/\d+ +(.*)/gm)].map(([, wrong]) => wrong);
const everyQuestion = async (box, ...args) =>
  asked(await drill(box, Array(30).fill("/skip"), ...args));
const offered = async (box, ...args) =>
  (await everyQuestion(box, ...args)).filter((one) => box.wrongs().includes(one));

function letDaysPass(box, days) {
  box.sql("update answers set ts = strftime('%Y-%m-%d %H:%M:%f', ts, ?)", `-${days} days`);
  box.sql(
    "update notes set ts = datetime(ts, ?1), drilled_at = datetime(drilled_at, ?1)",
    `-${days} days`,
  );
}

test("a miss comes again at the end, on the next day and a week later, and the screen promises nothing", async () => {
  const box = sandbox();
  await box.say(withNotes(cake));
  const out = await drill(box, ["no idea", "Make a cake."], "1");
  expect(out).toMatch(
    /Again {2}do a cake\n>\n {2}- \[do\] a cake\n {2}\+ \[make\] a cake\n.*make creates\nRight.\n\nToday: 1 missed/,
  );
  expect(await offered(box)).toEqual([]);
  letDaysPass(box, 1);
  expect(await drill(box, ["make"], "1")).toMatch(
    /Right.\n\nToday: 1 right. 9 questions left today/,
  );
  letDaysPass(box, 7);
  expect(await everyQuestion(box, "1")).toEqual(["do a cake"]);
});

test("an old box 0 is a miss, so its card comes back once more", async () => {
  const box = sandbox();
  await box.say(withNotes(cake), { at: daysAgo(9) });
  box.sql("update notes set box = 0, drilled_at = datetime('now', '-2 days')");
  await drill(box, ["make"], "1");
  letDaysPass(box, 7);
  expect([box.results(), await everyQuestion(box, "1")]).toEqual([["right"], ["do a cake"]]);
});

test("a mistake made again in a real prompt is due the next day; one found in the past is not", async () => {
  const box = sandbox();
  await box.say(withNotes(cake));
  await drill(box, ["make a cake"]);
  await box.say(withNotes(cake), { at: daysAgo(5) });
  expect(await offered(box)).toEqual([]);
  letDaysPass(box, 0.01);
  await box.say(withNotes(cake));
  if (new Date().getUTCHours() > 0) expect(await offered(box)).toEqual([]);
  letDaysPass(box, 1);
  expect(await offered(box)).toEqual(["do a cake"]);
});

test("identical mistakes are one card, the most broken rule goes first, and a skipped card goes to the back", async () => {
  const box = sandbox();
  await box.say(withNotes(cake));
  await box.say(
    withNotes(
      "older",
      cake,
      { wrong: "rare", rule_id: "used-to" },
      { wrong: "typo", rule_id: "spelling" },
    ),
  );
  expect(await drill(box, [])).toContain("1/10  do a cake");
  expect(await offered(box, "1", "--rule", "make-vs-do")).toEqual(["do a cake"]);
  expect(await offered(box, "1", "--rule", "make-vs-do")).toEqual(["older"]);
  expect((await offered(box)).at(-1)).toBe("typo");
});

test("in a pipe each line is for one question, so /forget after a miss is for the next card", async () => {
  const box = sandbox();
  await box.say(withNotes("third", "second", "first"));
  expect(await drill(box, ["no idea", "/forget", "/quit"], "2")).toContain("Forgotten.");
  expect(box.wrongs()).toEqual(["third", "first"]);
});

test("today is ten answers: skips, Again and the future do not count, and another drill gives more", async () => {
  const box = sandbox();
  expect(await drill(box, ["x", "/skip", "x", "x", "x"], "3")).toContain("8 questions left today.");
  box.sql(
    "insert into answers (card, ts, result) values ('other', datetime('now', '+1 minute'), 'right')",
  );
  expect(await drill(box, Array(16).fill("x"))).toMatch(/8\/8.*Today's practice is done/s);
  expect([(await box.json(["status"])).due, (await everyQuestion(box)).length]).toEqual([0, 10]);
});

test("with no history the drill mixes the common rules, and with no answer it asks for a terminal", async () => {
  const box = sandbox();
  const rules = (await drill(box, Array(10).fill("x"))).match(/(?<=^ {4})[a-z-]+(?=: )/gm);
  expect(new Set(rules).size).toBeGreaterThan(4);
  expect(rules).not.toContain("then-vs-than");
  expect(await drill(box, [])).toEndWith(
    "The drill needs a terminal or a pane. In a terminal, run eng-stats drill.\n",
  );
  expect(await drill(box, ["/quit"])).toContain("Today: 10 missed. 10 questions left today.");
});

test("a lesson can be practised with no history, and only its misses return the next day", async () => {
  const box = sandbox();
  const { practice, already_right } = await box.json(["explain", "used-to"]);
  const size = practice.length + already_right.length;
  const out = await drill(box, Array(size).fill("ok"), `${size}`, "--rule", "used-to");
  for (const text of [
    `${practice.length} missed`,
    `${already_right.length} right`,
    "This sentence was already right",
  ])
    expect(out).toContain(text);
  expect(out).toContain("Read the lesson: eng-stats explain used-to");
  await drill(box, Array(size).fill("/skip"), "--rule", "used-to");
  expect(await drill(box, [], "--rule", "used-to")).toMatch(/^You answered all.*\/english/);
  letDaysPass(box, 1);
  expect((await everyQuestion(box, "--rule", "used-to")).sort()).toEqual(
    practice.map(({ wrong }) => wrong).sort(),
  );
});

test("on a lesson's sentence, ? gives the title, and the reason goes only with the first answer", async () => {
  const rule = ["--rule", "verb-before-subject"];
  const { practice, lesson } = await sandbox().json(["explain", rule[1]]);
  const title = /^# (.*)/.exec(lesson)[1];
  const order = await everyQuestion(sandbox(), "12", ...rule);
  for (const at of [0, 1]) {
    const answers = order.map(
      (one) => practice.find(({ wrong }) => wrong === one)?.answers[at] ?? "a change",
    );
    const out = await drill(
      sandbox(),
      [...answers.flatMap((answer) => ["?", answer]), "/quit"],
      "12",
      ...rule,
    );
    expect(out.split(`Clue: ${title}\n`).length - 1).toBe(12);
    expect(out.split(`subject: ${title}\n`).length - 1).toBe(at * practice.length);
    expect(out.match(/was already right.\n.*\nYours is not the stored answer/g).length).toBe(
      12 - practice.length,
    );
  }
});

test.each([
  [[""], "missed"],
  [["Do a cake."], "missed"],
  [["ok"], "missed"],
  [["?", "?"], "missed"],
  [["/skp"], "missed"],
  [["?", "make"], "hinted"],
  [["make a pie"], "hinted"],
  [["skip"], "skipped"],
  [["quit"], undefined],
])("in a pipe, %j is stored as %p", async (lines, result) => {
  const box = sandbox();
  await box.say(withNotes(cake));
  await drill(box, lines, "1");
  expect([box.results(), box.notes().length]).toEqual([result ? [result] : [], 1]);
});

/** Stores an answer as an earlier version did when the user said that it was right too. */
async function accept(box, text) {
  await drill(box, ["no idea"], "1");
  box.sql("update answers set accepted = ?", text);
  letDaysPass(box, 1);
}

test("the mistake itself is a miss, even if an earlier version accepted it", async () => {
  const box = sandbox();
  await box.say(withNotes(cake));
  await accept(box, "Do a cake.");
  expect(await drill(box, ["Do a cake."], "1")).toContain("Today: 1 missed.");
});

test("an accepted answer is still right, on another machine too, until it is forgotten", async () => {
  const [box, other] = [sandbox(), sandbox()];
  await box.say(withNotes(cake));
  await accept(box, "bake a zebra cake");
  const exported = await box.cli(["export"]);
  await other.cli(["import", "-"], { input: exported });
  expect(await drill(other, ["Bake a zebra cake."], "1")).toMatch(
    /\+ \[make\] a cake.*Today: 1 right./s,
  );

  await other.cli(["forget", "1"]);
  await other.cli(["import", "-"], { input: exported });
  await box.cli(["import", "-"], { input: await other.cli(["export"]) });
  for (const machine of [box, other])
    expect(readFileSync(machine.db, "latin1")).not.toContain("zebra");
});

test("an answer to a card that an older release had joined still counts, and forget erases its text", async () => {
  const box = sandbox();
  await box.say(withNotes(cake, "kept"));
  await drill(box, ["kept fixed"], "1");
  box.sql("update answers set accepted = 'an okapi'");
  box.sql("insert into answers values ('joined', datetime('now'), 'right', 'a zebra cake', null)");
  await box.cli(["forget", "1"]);
  expect((await box.json(["status"])).practice.this_week).toEqual({ questions: 2, right: 2 });
  expect([box.filesWith("zebra"), box.filesWith("okapi").length]).toEqual([[], 1]);
});

test("filters choose the cards", async () => {
  const box = sandbox();
  await box.say(withNotes("old"), { at: daysAgo(20) });
  await box.say(withNotes("elsewhere"), { project: "/code/acme" });
  await box.say(withNotes("here"));
  expect(await offered(box, "--since", "2w", "--project", "shop")).toEqual(["here"]);
  expect(await drill(box, [], "--until", "2020-01")).toBe("No mistakes match.\n");
});

/** Starts a drill, and returns once it waits for the first answer. */
async function openDrill(box) {
  const drill = box.spawn([CLI, "drill", "1"]);
  let out = "";
  for await (const chunk of drill.stdout.values({ preventCancel: true })) {
    out += Buffer.from(chunk);
    if (out.includes("\n>")) break;
  }
  return drill;
}

test("a drill keeps its answer while another command holds the lock", async () => {
  const box = sandbox();
  await box.say(withNotes("slip"));
  const drill = await openDrill(box);
  using lock = new Database(box.db);
  lock.run("begin immediate");
  drill.stdin.write("slip fixed\n");
  await drill.stdin.end();
  await Bun.sleep(2200);
  lock.run("rollback");
  expect([await drill.exited, box.sql("select result from answers")]).toEqual([
    0,
    [{ result: "right" }],
  ]);
});
