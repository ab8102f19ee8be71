// The line above the prompt: what eng-stats chooses, and when the mod draws it.
import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { lessonKey } from "#lib/store/identity.ts";
import { withFixMarked } from "../../bin/cli/study/clues.ts";
import { startClient } from "../support/client.ts";
import { installed, sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

async function withFocus(box, ...rules) {
  await box.say(withNotes(...rules.map((rule_id) => ({ wrong: `zebra ${rule_id}`, rule_id }))));
  return box;
}
const lineOf = (box, width = 155, options = {}) =>
  box.cli(["drill", "--line", `${width}`], options);
const sentenceIn = (line) => /Fix it: (.*)/.exec(line)?.[1];
const wrongsOf = async (box, rule) =>
  (await box.json(["explain", rule])).practice.map(({ wrong }) => wrong);
const letPass = (box, time) =>
  box.sql("update lines set ts = strftime('%Y-%m-%d %H:%M:%f', ts, ?)", `-${time}`);

/** A time zone where it is now about noon, so that a few hours ago is still today. */
function atNoon(box) {
  const offset = new Date().getUTCHours() - 12;
  box.env.TZ = `Etc/GMT${offset < 0 ? "" : "+"}${offset}`;
  return box;
}

test("it takes the focus rules in turn: one in 20 minutes, five a day, and never the same", async () => {
  const box = await withFocus(atNoon(sandbox()), "missing-subject", "used-to");
  const shown = [];
  for (let n = 0; n < 5; n++) {
    shown.push(sentenceIn(await lineOf(box)));
    letPass(box, "19 minutes");
    if (n === 0) expect(await lineOf(box)).toBe("");
    letPass(box, "2 minutes");
  }
  expect(await lineOf(box)).toBe("");
  letPass(box, "1 day");
  shown.push(sentenceIn(await lineOf(box)));

  const [first, second] = [await wrongsOf(box, "missing-subject"), await wrongsOf(box, "used-to")];
  expect(shown.map((one) => [first, second].findIndex((all) => all.includes(one)))).toEqual([
    0, 1, 0, 1, 0, 1,
  ]);
  expect([new Set(shown).size, box.results()]).toEqual([6, []]);
});

test("when every sentence was shown, the oldest comes back, but none twice in a day", async () => {
  const box = await withFocus(atNoon(sandbox()), "used-to");
  const first = await lineOf(box);
  letPass(box, "2 days");
  for (const wrong of await wrongsOf(box, "used-to")) {
    box.sql("insert or ignore into lines values (?, datetime('now', '-1 day'))", lessonKey(wrong));
  }
  expect(await lineOf(box)).toBe(first);
  letPass(box, "1 hour");
  box.sql(
    "insert into answers select card, datetime('now'), 'right', null, 'again' from lines where ts < datetime('now', '-1 day')",
  );
  expect(await lineOf(box)).toBe("");
});

test("of conversations that ask together, one gets it", async () => {
  const box = await withFocus(sandbox(), "missing-subject");
  const lines = await Promise.all(Array.from({ length: 6 }, () => lineOf(box)));
  expect(lines.filter(Boolean)).toHaveLength(1);
});

test.each([
  [
    155,
    /^English {2}Fix it: .+\nEnglish {2}.*\[\w+\].* {2}A sentence needs a subject · \/drill\n$/i,
  ],
  [75, /^English {2}Fix it: .+\nEnglish {2}[^\n]*[.?] · \/drill\n$/],
  [30, /^$/],
])("at %d columns it fits, or is not counted", async (width, form) => {
  const box = await withFocus(sandbox(), "missing-subject");
  const line = await lineOf(box, width);
  expect(line).toMatch(form);
  expect(line.split("\n").filter(({ length }) => length > width)).toEqual([]);
  expect(box.sql("select * from lines").length).toBe(line ? 1 : 0);
});

test.each([
  ["is slow", "it is slow", "[it] is slow"],
  ["we discuss about the plan", "we discuss the plan", "we [discuss] [the] plan"],
  ["it depends of x", "it depends on x", "it depends [on] x"],
])("the answer to %p shows its change", (wrong, correct, marked) => {
  expect(withFixMarked({ wrong, correct })).toBe(marked);
});

test.each([
  ["before a focus rule", ["word-choice"], () => {}],
  ["for a rule of spelling", ["double-consonant-before-ing"], () => {}],
  ["in a pause of this project", ["used-to"], (box) => box.cli(["pause", "--project", "shop"])],
  [
    "with the reminder off",
    ["used-to"],
    (box) => Object.assign(box.env, { ENGLISH_NOTES_REMINDER: "off" }),
  ],
  [
    "when the practice is done",
    ["used-to"],
    (box) => box.cli(["drill", "--rule", "noun-number"], { input: "x\n".repeat(20) }),
  ],
])("there is none %s", async (_, rules, prepare) => {
  const box = await withFocus(sandbox(), ...rules);
  await prepare(box);
  expect(await lineOf(box)).toBe("");
});

test("a pause of another project leaves it, and with no history nothing is created", async () => {
  const box = sandbox();
  expect([await lineOf(box), existsSync(box.db)]).toEqual(["", false]);
  await withFocus(box, "used-to");
  await box.cli(["pause", "--project", "acme"]);
  expect(await lineOf(box)).toContain("Fix it");
});

test("the drill leaves out the sentence that was just shown", async () => {
  const box = await withFocus(sandbox(), "used-to");
  const sentence = sentenceIn(await lineOf(box));
  const drill = () =>
    box.cli(["drill", "20", "--rule", "used-to"], { input: "/skip\n".repeat(20) });
  expect(await drill()).not.toContain(sentence);
  letPass(box, "2 hours");
  expect(await drill()).toContain(sentence);
});

/** A client whose turn has run for as long as the mod waits. */
async function working(box, options) {
  const client = await startClient(box, options);
  client.emit("turn.start", {});
  expect([await client.line(), client.runs.length, client.timers[0].ms]).toEqual(["", 0, 3000]);
  client.timers[0].run();
  return client;
}
const typePrompt = (client, more) =>
  client.emit("prompt.submit", { origin: { kind: "composer" }, ...more });

test("the mod draws the question, and the answer until the user types a prompt after seeing it", async () => {
  const client = await working(await withFocus(await installed(), "missing-subject"));
  const question = await client.line();
  expect(question).toStartWith("English  Fix it: ");
  client.emit("turn.complete", { agentId: "a subagent" });
  client.emit("turn.start", { agentId: "a subagent" });
  typePrompt(client, { turnId: "running" });
  typePrompt(client);
  expect(await client.line()).toBe(question);

  client.emit("turn.complete", {});
  const answer = await client.line();
  expect(answer).toEndWith("A sentence needs a subject · /drill");
  const styles = client.drawLine().filter(({ children }) => typeof children === "string");
  expect(new Set(styles.map(({ color, dimColor }) => color ?? dimColor))).toEqual(
    new Set([true, "green"]),
  );
  client.emit("prompt.submit", { origin: { kind: "task-notification" } });
  typePrompt(client, { turnId: "typed before the answer" });
  client.emit("turn.start", {});
  client.timers[1].run();
  expect([await client.line(), client.runs.length]).toEqual([answer, 1]);
  client.emit("turn.complete", {});
  typePrompt(client);
  expect(await client.line()).toBe("");
});

test.each([
  ["the turn has ended", (client) => client.emit("turn.complete", {}), {}],
  ["a survey is open", () => {}, { hasSurvey: true }],
  ["the band is collapsed", () => {}, { isCollapsed: true }],
  ["the pane is open", (client) => client.run("drill"), {}],
])("no line is asked for when %s", async (_, prepare, props) => {
  const client = await working(await withFocus(await installed(), "used-to"));
  await prepare(client);
  expect([await client.line(props), client.runs.length]).toEqual(["", 0]);
  if (client.isOpen()) await client.escape();
});

test("after /cd into a paused project, or with a damaged database, the mod draws nothing", async () => {
  const box = await withFocus(await installed(), "used-to");
  box.write("acme/a.txt", "");
  await box.cli(["pause", "--project", "~/acme"]);
  const inPause = await working(box, { root: box.path("acme") });
  expect([await inPause.line(), await inPause.line(), inPause.runs.length]).toEqual(["", "", 1]);
  box.write(box.db, "junk".repeat(999));
  expect(await (await working(box)).line()).toBe("");
});
