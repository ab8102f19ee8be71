import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { CLI, sandbox } from "../support/sandbox.ts";
import {
  bullet,
  correction,
  daysAgo,
  replyLine,
  toLines,
  userLine,
  withNotes,
} from "../support/transcripts.ts";

test("adds what the hooks missed, with its real time and project, once", async () => {
  const box = sandbox();
  await box.say(withNotes("live"));
  box
    .session("past", "/code/api")
    .turn(withNotes("past"), { at: new Date("2026-01-02T03:04:05Z") });
  expect(await box.cli(["backfill"])).toBe(
    "Read 2 transcripts with 2 turns. Added 1 mistake.\nSkipped 1 already stored or forgotten, 0 bad lines, 0 unreadable files.\n",
  );
  expect(await box.cli(["backfill"])).toContain("Added 0 mistakes");
  expect(box.notes()).toMatchObject([
    { source: "live" },
    { source: "backfill", ts: "2026-01-02 03:04:05", project: "api", session_id: "past" },
  ]);
});

test("reads older clients: uuids alone, copies under a new session, commands, compaction and bare bullets", async () => {
  const box = sandbox();
  const first = [
    userLine("Hi", { at: daysAgo(3) }),
    replyLine(`## English Notes\n${bullet(correction("bullets"))}`, { at: daysAgo(3) }),
  ];
  box.session().add(...first);
  box
    .session()
    .add(
      first[0],
      { ...first[1], timestamp: daysAgo(2).toISOString() },
      userLine("<command-name>/fix</command-name>"),
      userLine("Summary", { isCompactSummary: true }),
      replyLine(withNotes("after compaction")),
    );
  await box.cli(["backfill"]);
  expect(box.wrongs()).toEqual(["bullets", "after compaction"]);
});

test("takes paths, follows CLAUDE_CONFIG_DIR, and survives what it cannot read", async () => {
  const box = sandbox();
  for (const name of ["work/projects/a/one", "two"])
    box.write(`${name}.jsonl`, toLines([userLine("Hi"), replyLine(withNotes(name))]));
  symlinkSync("/gone", box.path("work/projects/a/broken.jsonl"));
  symlinkSync("..", box.path("work/projects/a/loop"));
  const result = await box.attempt(["backfill"], { env: { CLAUDE_CONFIG_DIR: box.path("work") } });
  expect(result).toMatchObject({
    code: 0,
    out: expect.stringContaining("1 unreadable file"),
    err: expect.stringContaining("broken.jsonl"),
  });
  await box.cli(["backfill", box.path("two.jsonl")]);
  expect(box.wrongs()).toEqual(["work/projects/a/one", "two"]);
  expect(await box.attempt(["backfill", "typo"])).toMatchObject({
    code: 1,
    err: "eng-stats: typo: no such file or folder\n",
  });
  expect(await box.cli(["backfill"])).toStartWith("No transcripts");
});

test("is safe to interrupt, and to run beside live hooks", async () => {
  const box = sandbox();
  const chat = box.session();
  const stops = Array.from({ length: 3000 }, (_, n) => chat.turn(withNotes(`mistake ${n}`)));
  const interrupted = box.spawn([CLI, "backfill"]);
  await Bun.sleep(150);
  interrupted.kill("SIGINT");
  await interrupted.exited;
  await Promise.all([
    box.cli(["backfill"]),
    ...stops.slice(-4).map((stop) => box.hook({ ...stop, transcript_path: undefined })),
  ]);
  expect(box.notes().length).toBe(3000);
});
