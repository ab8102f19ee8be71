import { expect, test } from "bun:test";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { ROOT, sandbox } from "../support/sandbox.ts";
import {
  attachmentLine,
  bullet,
  comment,
  correction,
  daysAgo,
  promptLine,
  replyLine,
  toolResultLine,
  userLine,
  withNotes,
} from "../support/transcripts.ts";

test("stores a correction with its time, session and project, in one private file", async () => {
  const box = sandbox();
  const chat = box.session();
  const note = correction({
    wrong: "I setted up",
    correct: "I set up",
    rule_id: "irregular-verb",
    pt_calque: true,
  });
  await box.hook(chat.turn(withNotes(note), { at: new Date("2026-03-01T10:20:30Z") }), {
    env: { TZ: "Asia/Tokyo" },
  });
  const origin = {
    ts: "2026-03-01 10:20:30",
    session_id: chat.id,
    project: "shop",
    source: "live",
  };
  expect(box.notes()).toMatchObject([
    { ...note, ...origin, pt_calque: 1, raw: JSON.stringify(note) },
  ]);
  expect(statSync(box.db).mode & 0o777).toBe(0o600);
  expect(box.sql("pragma journal_mode")).toEqual([{ journal_mode: "delete" }]);
  expect(box.log()).toBe("");
});

test("the database file alone is a whole backup, and can be copied back", async () => {
  const box = sandbox();
  await box.say(withNotes("before the copy"));
  const backup = readFileSync(box.db);
  await box.say(withNotes("after the copy"));
  box.write(box.db, backup);
  await box.say(withNotes("after the restore"));
  expect(box.wrongs()).toEqual(["before the copy", "after the restore"]);
  expect(box.sql("pragma integrity_check")).toEqual([{ integrity_check: "ok" }]);
});

test("turns around and above the size of one read are read whole, and once", async () => {
  const box = sandbox();
  const chat = box.session();
  const sizes = [1_046_000, 1_047_000, 1_048_000, 10, 3_000_000, 10];
  for (const [n, size] of sizes.entries()) {
    const stop = chat.turn("Looking.");
    chat.add(toolResultLine("x".repeat(size)), replyLine(withNotes(`mistake ${n}`)));
    await box.hook({ ...stop, last_assistant_message: "Done." });
    expect(box.wrongs().at(-1), `${size} bytes`).toBe(`mistake ${n}`);
    // A second reading would bring it back.
    box.sql("delete from notes");
    await box.hook(chat.end);
    expect(box.wrongs(), `${size} bytes`).toEqual([]);
  }
  expect(box.log()).toBe("");
});

test("a reply that reaches the transcript after Stop is stored once", async () => {
  const box = sandbox();
  const chat = box.session();
  await box.hook(chat.turn(withNotes("late"), { flushed: false }));
  expect(box.wrongs()).toEqual(["late"]);
  chat.add(replyLine(withNotes("late")));
  await box.hook(chat.end);
  expect(box.wrongs()).toEqual(["late"]);
});

test("the same mistake in two turns is two rows; a replay or a second Stop is not", async () => {
  const box = sandbox();
  const chat = box.session();
  const first = chat.turn(withNotes("again", "again"));
  await box.hook(first);
  chat.add(userLine("Stop hook feedback", { isMeta: true }), replyLine(withNotes("again")));
  await box.hook({ ...first, stop_hook_active: true });
  await box.hook(chat.turn(withNotes("again")));
  await box.hook(first);
  expect(box.wrongs()).toEqual(["again", "again"]);
});

test("picks up notes before a tool call, and turns that ended with Esc", async () => {
  const box = sandbox();
  const chat = box.session();
  chat.turn(withNotes("interrupted"));
  chat.add(userLine("[Request interrupted by user]"));
  const stop = chat.turn(withNotes("before a tool"));
  chat.add(toolResultLine("ok"));
  await box.hook({ ...stop, last_assistant_message: "All good." });
  chat.turn(withNotes("last"));
  await box.hook(chat.end);
  expect(box.wrongs()).toEqual(["interrupted", "before a tool", "last"]);
});

test("a fork's copies are not stored again, even a reply copied without its prompt", async () => {
  const box = sandbox();
  const [prompt, reply] = [
    promptLine("Hi", { at: daysAgo(2) }),
    replyLine(withNotes("original"), { at: daysAgo(2) }),
  ];
  const [chat, fork, compacted] = [box.session(), box.session(), box.session()];
  chat.add(prompt, reply);
  await box.hook(chat.end);
  fork.add({ ...prompt, promptId: "overwritten" }, reply);
  await box.hook(fork.turn(withNotes("in the fork")));
  compacted.add(userLine("Summary", { isCompactSummary: true, at: daysAgo(1) }), reply);
  await box.hook(compacted.turn("Done."));
  expect(box.wrongs()).toEqual(["original", "in the fork"]);
});

test("reads only the assistant's own text in the main conversation", async () => {
  const box = sandbox();
  const chat = box.session();
  const notes = withNotes("not mine");
  const stop = chat.turn("Done.", { prompt: notes });
  chat.add(
    replyLine(notes, { isSidechain: true }),
    replyLine([{ type: "thinking", thinking: notes }]),
    toolResultLine(notes),
    attachmentLine({ type: "instructions", files: [{ content: notes }] }),
    { type: "api-request-blob", message: replyLine(notes).message },
  );
  await box.hook(stop);
  await box.hook({ ...stop, hook_event_name: "SubagentStop", last_assistant_message: notes });
  expect(box.notes()).toEqual([]);
});

test("notes repeated after a task notification belong to the prompt before it", async () => {
  const box = sandbox();
  const chat = box.session();
  const stop = chat.turn(withNotes("once"));
  await box.hook(stop);
  chat.add(
    promptLine("<task-notification>", { id: "task", origin: { kind: "task-notification" } }),
  );
  await box.hook({ ...stop, prompt_id: "task" });
  chat.add(replyLine(withNotes("once")));
  await box.hook(chat.end);
  expect(box.wrongs()).toEqual(["once"]);
});

test.each([
  ["a prompt id but no turn marks", { prompt_id: "p1" }, { promptId: "p1" }],
  ["no prompt id", {}, {}],
])("an older client with %s, whose transcript appears late", async (_, inPayload, inLine) => {
  const box = sandbox();
  const chat = box.session();
  const stop = { ...chat.end, hook_event_name: "Stop", last_assistant_message: withNotes("old") };
  for (const _ of [1, 2]) await box.hook({ ...stop, ...inPayload });
  expect(box.wrongs()).toEqual(inPayload.prompt_id ? ["old"] : []);
  chat.add(userLine("It is the first", inLine), replyLine(withNotes("old")));
  chat.add(userLine("It is the second", { promptId: inLine.promptId && "p2" }));
  await box.hook({ ...stop, prompt_id: inPayload.prompt_id && "p2" });
  chat.add(replyLine(withNotes("old")));
  await box.hook(chat.end);
  await box.cli(["backfill"]);
  expect(box.wrongs()).toEqual(["old", "old"]);
  expect(box.sql("select words from turns")).toEqual([{ words: 4 }, { words: 4 }]);
});

test("JSON that follows its bullets in another block supplies the rule", async () => {
  const box = sandbox();
  const chat = box.session();
  const note = correction("split");
  const stop = chat.turn(`## English Notes\n${bullet(note)}`);
  await box.hook(stop);
  await box.hook({ ...stop, last_assistant_message: comment(JSON.stringify([note])) });
  expect(box.notes()).toMatchObject([{ wrong: "split", rule_id: "make-vs-do" }]);
});

test.each(["bullets first", "JSON first", "together"])(
  "a bullet and its JSON in two blocks are one row: %s",
  async (order) => {
    const box = sandbox();
    const chat = box.session();
    const bullets = `## English Notes\n${bullet({ wrong: "I did a mistake here", correct: "I made a mistake here", explanation: "why" })}`;
    const json = comment(
      '[{"wrong":"did a mistake","correct":"made a mistake","rule_id":"make-vs-do"}]',
    );
    const stop = chat.turn(bullets, { flushed: order !== "JSON first" });
    if (order === "bullets first") await box.hook(stop);
    await box.hook({ ...stop, last_assistant_message: json });
    chat.add(...(order === "JSON first" ? [bullets, json] : [json]).map((text) => replyLine(text)));
    await box.hook(chat.end);
    await box.cli(["backfill"]);
    expect(box.notes()).toMatchObject([
      { wrong: "did a mistake", rule_id: "make-vs-do", explanation: "why" },
    ]);
  },
);

test("a transcript that was rewritten is read again from the start", async () => {
  const box = sandbox();
  const chat = box.session();
  await box.hook(chat.turn(withNotes("aaa")));
  const first = readFileSync(chat.file);
  rmSync(chat.file);
  chat.turn(withNotes("bbb"));
  writeFileSync(chat.file, first, { flag: "a" });
  await box.hook(chat.end);
  expect(box.wrongs()).toEqual(["aaa", "bbb"]);
});

test("the project is the root's name, after cd and in a worktree too", async () => {
  const box = sandbox();
  await box.hook({ ...box.session().turn(withNotes("a")), cwd: `${box.project}/src` });
  await box.say(withNotes("b"), { project: "/code/api/.claude/worktrees/fix" });
  await box.hook(box.session(undefined, "/code/site").turn(withNotes("c")), {
    env: { CLAUDE_PROJECT_DIR: "/code/site/" },
  });
  expect(box.notes().map(({ project }) => project)).toEqual(["shop", "api", "site"]);
});

test("every turn gets a row with its words and model, and never the prompt's text", async () => {
  const box = sandbox();
  const chat = box.session();
  const stop = chat.turn("Done.", { prompt: "Please rename the zebra module", flushed: false });
  chat.add(
    attachmentLine({ type: "queued_command", prompt: "and the tests", origin: { kind: "human" } }),
  );
  for (const _ of [1, 2]) await box.hook({ ...stop, model: "model-b" });
  expect(box.sql("select words, model, project from turns")).toEqual([
    { words: 8, model: "model-b", project: "shop" },
  ]);
  expect(readFileSync(box.db).includes("zebra")).toBe(false);
});

test("secrets are masked in every column and in the log", async () => {
  const box = sandbox();
  const token = `ghp_${"a1".repeat(18)}`;
  const note = {
    wrong: "open postgres://app:hunter2@db/x",
    correct: `use\n${token}`,
    explanation: "API_KEY=hunter2",
    rule_id: token,
  };
  await box.hook({ ...box.session().turn(withNotes(note)), transcript_path: `/gone/${token}` });
  expect(box.notes()).toMatchObject([
    { wrong: "open postgres://app:[secret]@db/x", correct: "use\n[secret]" },
  ]);
  expect(box.log()).toContain("/gone/[secret]");
  expect(JSON.stringify(box.notes()) + box.log()).not.toMatch(/hunter2|a1a1/);
});

test("init-db is idempotent and honours ENGLISH_NOTES_DB, as the hook does", async () => {
  const box = sandbox();
  box.db = box.path("data/notes.db");
  const env = { ENGLISH_NOTES_DB: "~/data/notes.db" };
  const init = () => box.run([process.execPath, `${ROOT}/hooks/init-db.ts`], { env });
  expect(await init()).toEqual({ code: 0, out: `${box.db} is ready\n`, err: "" });
  await box.hook(box.session().turn(withNotes("kept")), { env });
  expect((await init()).code).toBe(0);
  expect(box.wrongs()).toEqual(["kept"]);
});
