import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
} from "node:fs";
import { HOOK, installed, sandbox } from "../support/sandbox.ts";
import { promptLine, replyLine, toLines, withNotes } from "../support/transcripts.ts";

// The limits that docs/capture.md states.
const MB = 1024 * 1024;
const MAX_PAYLOAD_BYTES = 16 * MB;
const MAX_LINE_BYTES = 16 * MB;
const MAX_FIELD_CHARS = 10_000;
const MAX_PER_REPLY = 500;
const MAX_UNREAD_BYTES = 32 * MB;
const MAX_LOG_BYTES = 256 * 1024;

/** A Stop whose corrections exist nowhere but in the payload. */
const onlyInPayload = (...wrongs) => ({
  prompt_id: crypto.randomUUID(),
  last_assistant_message: withNotes(...wrongs),
});
const cleanStop = () => ({ prompt_id: crypto.randomUUID(), last_assistant_message: "Done." });

test.each([
  "",
  "{",
  "null",
  "[]",
  '{"transcript_path":7}',
  '{"transcript_path":"/"}',
  '{"transcript_path":"/dev/zero"}',
  '{"transcript_path":"/gone"}',
])("the payload %j is logged with a time and a cause", async (payload) => {
  const box = sandbox();
  await box.hook(payload);
  expect(box.log()).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ (error|note): \w/);
});

test("stdin that never closes: what arrived is stored", async () => {
  const box = sandbox();
  const child = box.spawn(HOOK);
  child.stdin.write(`\ufeff${JSON.stringify(onlyInPayload("patient"))}`);
  child.stdin.flush();
  expect(await child.exited).toBe(0);
  expect(box.wrongs()).toEqual(["patient"]);
});

test("a BOM, CRLF and junk cost nothing, and a half-written line is read once it is whole", async () => {
  const box = sandbox();
  const chat = box.session();
  const first = toLines([promptLine("Hi \ud83d"), replyLine(withNotes("first"))]);
  const last = toLines([replyLine(withNotes("second"))]);
  box.write(chat.file, `\ufeff${first.replaceAll("\n", "\r\n")}junk\n7\n${last.slice(0, 90)}`);
  await box.hook(chat.end);
  expect(box.log()).toContain("skipped 2 malformed");
  appendFileSync(chat.file, last.slice(90, -1));
  await box.hook(chat.end);
  expect(box.wrongs()).toEqual(["first", "second"]);
});

test.each([
  ["glued to a half-written line", '{"type":"assistant","mess', "Hi"],
  ["too long to read", "", "x".repeat(MAX_LINE_BYTES)],
])("a prompt %s still starts its turn", async (_, before, prompt) => {
  const box = sandbox();
  const chat = box.session();
  chat.turn("Done.");
  appendFileSync(chat.file, before);
  await box.hook(chat.turn(withNotes("once"), { prompt }));
  expect(box.wrongs()).toEqual(["once"]);
  expect(box.log()).toContain("skipped 1 malformed or overlong");
});

test("a locked database: the correction waits on disk for the next hook", async () => {
  const box = sandbox();
  await box.hook(onlyInPayload("first"));
  {
    using other = new Database(box.db);
    other.run("begin immediate");
    await box.hook(onlyInPayload("second"));
  }
  expect([box.wrongs(), box.log()]).toEqual([["first"], expect.stringContaining("locked")]);
  await box.cli(["count"], { env: { ENGLISH_NOTES_DB: box.path("scratch.db") } });
  await box.hook(cleanStop());
  expect(box.wrongs()).toEqual(["first", "second"]);
  expect(readdirSync(box.path(".claude")).filter((name) => name.includes("pending"))).toEqual([]);
});

test("a database that cannot grow loses nothing", async () => {
  const box = sandbox();
  await box.hook(onlyInPayload("first"));
  const input = JSON.stringify(onlyInPayload("second"));
  expect(await box.run(["sh", "-c", 'ulimit -f 8; exec "$@"', "sh", ...HOOK], { input })).toEqual({
    code: 0,
    out: "",
    err: "",
  });
  expect(box.wrongs()).toEqual(["first"]);
  expect((await box.json(["recent"])).length).toBe(2);
});

test("a damaged file is never touched, and what waited goes into its successor", async () => {
  const box = sandbox();
  const junk = "damaged ".repeat(1000);
  box.write(box.db, junk);
  await box.hook(onlyInPayload("saved"));
  expect(await box.attempt(["top"])).toMatchObject({
    code: 1,
    err: `eng-stats: ${box.db}: file is not a database; run eng-stats doctor\n`,
  });
  expect(box.read(box.db)).toBe(junk);
  renameSync(box.db, `${box.db}.damaged`);
  expect(await box.json(["recent"])).toMatchObject([{ wrong: "saved" }]);
});

test("a home that cannot be written to: silent, and stored once it can", async () => {
  const box = sandbox();
  // A file in the folder's place stops root too.
  box.write(".claude", "");
  await box.hook(onlyInPayload("saved"));
  rmSync(box.path(".claude"));
  await box.hook(cleanStop());
  expect(box.wrongs()).toEqual(["saved"]);
});

test("64 hooks racing on a new database store all 64", async () => {
  const box = sandbox();
  await Promise.all(Array.from({ length: 64 }, (_, n) => box.hook(onlyInPayload(`mistake ${n}`))));
  expect(await box.json(["count"])).toEqual([{ source: "live", rows: 64 }]);
});

test("kill -9 at any moment leaves the database and its index sound", async () => {
  const box = sandbox();
  const chat = box.session();
  for (let round = 0; round < 30; round++) {
    const stop = chat.turn(withNotes(...Array.from({ length: 50 }, (_, n) => `mistake ${n}`)));
    const child = box.spawn(HOOK, { stdin: new Blob([JSON.stringify(stop)]) });
    await Bun.sleep(5 + round * 3);
    child.kill(9);
    await child.exited;
  }
  await box.hook(chat.end);
  expect(box.sql("pragma integrity_check")).toEqual([{ integrity_check: "ok" }]);
  box.sql("insert into notes_fts(notes_fts, rank) values ('integrity-check', 1)");
  expect(box.notes().length).toBe(1500);
});

test("the open project's .env moves neither the database nor the transcripts' folder", async () => {
  const box = await installed();
  for (const name of [".env", ".env.local"]) {
    box.write(
      `${box.project}/${name}`,
      `ENGLISH_NOTES_DB=${box.project}/leak.db\nCLAUDE_CONFIG_DIR=${box.project}\n`,
    );
  }
  await box.registered("Stop", onlyInPayload("live"));
  box.session().turn(withNotes("past"));
  await box.cli(["backfill"]);
  expect([box.wrongs(), existsSync(`${box.project}/leak.db`)]).toEqual([["live", "past"], false]);
});

test("past a limit, only that item is skipped", async () => {
  const box = sandbox();
  const long = "x".repeat(MAX_FIELD_CHARS + 1);
  await box.hook(onlyInPayload(long, { wrong: "short", explanation: long }));
  expect(box.notes()).toMatchObject([{ wrong: "short", explanation: "" }]);
  await box.hook(
    onlyInPayload(...Array.from({ length: MAX_PER_REPLY + 9 }, (_, n) => `mistake ${n}`)),
  );
  await box.hook({ ...onlyInPayload("huge"), padding: "x".repeat(MAX_PAYLOAD_BYTES) });
  expect(box.notes().length).toBe(1 + MAX_PER_REPLY);
  expect(box.log()).toMatch(
    /"wrong" of over.*"explanation" of over.*past the first 500.*payload of over/s,
  );
});

test("of a huge transcript the hook reads the ends, and backfill the rest", async () => {
  const box = sandbox();
  const chat = box.session();
  for (const wrong of ["head", "middle"]) {
    chat.turn(withNotes(wrong));
    truncateSync(chat.file, Bun.file(chat.file).size + MAX_UNREAD_BYTES);
    appendFileSync(chat.file, "\n");
  }
  chat.turn(withNotes("tail"));
  await box.hook(chat.end);
  expect([box.wrongs(), box.log()]).toEqual([
    ["head", "tail"],
    expect.stringContaining("backfill"),
  ]);
  await box.cli(["backfill"]);
  expect(box.wrongs()).toEqual(["head", "tail", "middle"]);
});

test("the log keeps under its cap by dropping its oldest lines", async () => {
  const box = sandbox();
  box.write(".claude/english-notes.log", "old line\n".repeat(100_000));
  await box.hook("nonsense");
  expect(readFileSync(box.path(".claude/english-notes.log")).length).toBeLessThan(MAX_LOG_BYTES);
  expect(box.log()).toMatch(/^old line\n.*not JSON\n$/s);
});
