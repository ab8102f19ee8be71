// Only what the user typed and Claude corrected is in the rate.
import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";
import {
  promptLine,
  replyLine,
  toolResultLine,
  userLine,
  withNotes,
} from "../support/transcripts.ts";

const FOUR_WORDS = "Please check the tests";
const stopped = (stop_reason, text = "Let me look.") => {
  const line = replyLine(text);
  return { ...line, message: { ...line.message, stop_reason } };
};
const call = (name) => stopped("tool_use", [{ type: "tool_use", name, input: {} }]);
const escaped = () => userLine([{ type: "text", text: "[Request interrupted by user]" }]);
const refusal = () =>
  toolResultLine("The user doesn't want to proceed.", {
    userFeedback: "use the other one instead",
  });
const report = (id, origin = { kind: "peer" }) =>
  promptLine("the cookie has expired", { id, isMeta: true, origin });

test.each([
  ["a reply with no stop reason", () => [stopped(null)], 4],
  ["a reply after a tool", () => [call("Bash"), toolResultLine("ok"), stopped("end_turn")], 4],
  ["a text that stopped for a tool", () => [stopped("tool_use")], undefined],
  ["a tool call last", () => [stopped(null), call("Bash")], undefined],
  ["Esc", () => [stopped(null), escaped()], undefined],
  ["notes, and then Esc", () => [stopped("tool_use", withNotes("a")), escaped()], 4],
  ["only a mention of notes", () => [stopped("tool_use", "I will edit english-notes.")], undefined],
  ["a plan, and then Esc", () => [call("ExitPlanMode"), call("Bash"), escaped()], 4],
  ["a refusal with feedback", () => [call("Bash"), refusal(), stopped("end_turn")], 9],
  ["a whole reply, a report and Esc", () => [stopped("end_turn"), report("two"), escaped()], 4],
])("a prompt followed by %s", async (_, lines, words) => {
  const box = sandbox();
  box
    .session()
    .add(promptLine(FOUR_WORDS), ...lines().map((line) => ({ ...line, timestamp: undefined })));
  await box.cli(["backfill"]);
  expect(box.sql("select words from turns")).toEqual(words ? [{ words }] : []);
});

test("Stop means that the turn was corrected, even if the transcript still ends in a tool call", async () => {
  const box = sandbox();
  const chat = box.session();
  const stop = chat.turn("Done.", { flushed: false });
  chat.add(call("Bash"));
  await box.hook(stop);
  expect(await box.wordsInRate()).toBe(4);
});

test("an accepted suggestion has no words, and a prompt of over 80 keeps only its notes", async () => {
  const box = sandbox();
  const chat = box.session();
  chat.turn(withNotes("suggested"), { promptSource: "suggestion_accepted" });
  for (const count of [80, 81])
    chat.turn(withNotes(`${count} words`), { prompt: "the ".repeat(count) });
  await box.hook(chat.end);
  expect([box.notes().length, (await box.json(["progress"])).months]).toMatchObject([
    3,
    [{ words: 80, errors: 1 }],
  ]);
});

test.each(["peer", "task-notification", "a-new-kind"])(
  "a line from %s continues the turn",
  async (kind) => {
    const box = sandbox();
    const chat = box.session();
    const stop = chat.turn(withNotes("a"), { id: "one" });
    await box.hook(stop);
    chat.add(report("two", { kind }));
    await box.hook({ ...stop, prompt_id: "two", last_assistant_message: withNotes("a", "b") });
    chat.add(replyLine(withNotes("a", "b")));
    expect(await box.cli(["backfill"])).toStartWith("Read 1 transcript with 1 turn. Added 0");
    expect((await box.json(["progress"])).months).toMatchObject([
      { prompts: 1, words: 4, errors: 2 },
    ]);
  },
);

test("where a report had its own turn, backfill moves its notes for good, with none doubled or brought back", async () => {
  const box = sandbox();
  const chat = box.session();
  const replies = { a: withNotes("twice"), z: withNotes("twice", "moved", "forgotten") };
  for (const [prompt_id, reply] of Object.entries(replies))
    await box.hook({ prompt_id, last_assistant_message: reply });
  await box.cli(["forget", "4"]);
  await box.cli(["export", box.path("backup.jsonl")]);
  chat.turn(replies.a, { id: "a" });
  chat.add(report("z"), replyLine(replies.z));
  for (const args of [["backfill"], ["export", box.path("backup.jsonl")]]) {
    await box.cli(args);
    expect(box.sql("select wrong, turn_id from notes order by id")).toEqual([
      { wrong: "twice", turn_id: "a" },
      { wrong: "moved", turn_id: "a" },
    ]);
  }
});

test("a prompt with no reply is not in the rate, and the turn after it keeps only its own notes", async () => {
  const box = sandbox();
  const chat = box.session();
  chat.turn(withNotes("first"));
  chat.turn("", { flushed: false });
  chat.turn("API Error", { model: "<synthetic>" });
  await box.hook(chat.turn(withNotes("second"), { flushed: false }));
  await box.cli(["backfill"]);
  expect([box.wrongs(), await box.wordsInRate()]).toEqual([["first", "second"], 8]);
});

test("a scheduled firing stores nothing, whether or not its reply is in the transcript", async () => {
  const box = sandbox();
  const chat = box.session();
  await box.hook(chat.turn(withNotes("typed once")));
  for (const flushed of [true, false]) {
    await box.hook(
      chat.turn(withNotes("typed once"), { flushed, isMeta: true, turnOrigin: "scheduled" }),
    );
  }
  await box.cli(["backfill"]);
  expect([box.wrongs(), await box.wordsInRate()]).toEqual([["typed once"], 4]);
});

test("huge prompts and notes are read whole", async () => {
  const box = sandbox();
  const wrong = Array.from({ length: 1400 }, (_, n) => `word${n % 97}`).join(" ");
  const notes = [1, 2, 3, 4, 5].map((n) => ({
    wrong,
    correct: wrong.replace(`word${n} `, `fix${n} `),
  }));
  await box.say(withNotes(...notes), { prompt: `Please check this\n${"~".repeat(160_000)}\`` });
  expect(await box.wordsInRate()).toBe(3);
  expect((await box.json(["explain"])).examples).toMatchObject(notes.slice(2).reverse());
});

test("a note that Claude repeats after a !command is one mistake", async () => {
  const box = sandbox();
  const chat = box.session();
  chat.turn(withNotes("once"));
  const shell = { origin: undefined, prompt: "<bash-input>git status</bash-input>" };
  await box.hook(chat.turn(withNotes("once"), shell));
  await box.cli(["backfill"]);
  expect([box.wrongs(), await box.wordsInRate()]).toEqual([["once"], 4]);
});

test("the words of a chat channel's message count in the turn that holds its notes", async () => {
  const box = sandbox();
  const chat = box.session();
  chat.turn("Done.");
  const prompt = '<channel source="chat">why the build is red?</channel>';
  await box.hook(
    chat.turn(withNotes("why the build is"), { prompt, isMeta: true, origin: { kind: "channel" } }),
  );
  await box.cli(["backfill"]);
  expect((await box.json(["progress"])).months).toMatchObject([
    { prompts: 1, words: 9, errors: 1 },
  ]);
});
