// A pause holds until the user ends that pause.

import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { told } from "../support/guide.ts";
import { CLI, installed, sandbox } from "../support/sandbox.ts";
import { daysAgo, promptLine, replyLine, userLine, withNotes } from "../support/transcripts.ts";

const PAUSES = ".claude/english-notes.pauses.json";

const isOff = async (box, cwd = box.project) =>
  (await told(box, "UserPromptSubmit", { cwd }, { CLAUDE_PROJECT_DIR: cwd })).includes(
    "English Notes are off",
  );

test("a pause tells Claude at once, stores nothing, and backfill agrees", async () => {
  const box = await installed();
  const chat = box.session();
  const before = chat.turn(withNotes("before"));
  expect(await box.cli(["pause"])).toBe("English Notes are paused until you resume them.\n");
  await box.hook(before);
  expect(await isOff(box)).toBe(true);
  await box.hook(chat.turn(withNotes("during")));
  await box.hook({ prompt_id: "no transcript", last_assistant_message: withNotes("during") });
  const late = chat.turn(withNotes("answered after resume"));
  expect(await box.cli(["resume"])).toBe("English Notes are on again.\n");
  await box.hook(late);
  expect(await isOff(box)).toBe(false);
  await box.hook(chat.turn(withNotes("after")));
  await box.hook(chat.end);
  await box.cli(["backfill"]);
  expect([box.wrongs(), box.sql("select id from turns").length]).toEqual([["before", "after"], 2]);

  rmSync(box.db);
  await box.cli(["backfill"]);
  expect(box.wrongs()).toEqual(["before", "after"]);
});

test("a paused turn of an older client stays out when it is seen in another folder", async () => {
  const box = await installed();
  await box.cli(["pause", "--project", "."]);
  await box.registered("UserPromptSubmit", { prompt_id: "paused" });
  box
    .session(undefined, "/code/other")
    .add(userLine("Check it", { promptId: "paused" }), replyLine(withNotes("a")));
  await box.cli(["backfill"]);
  expect(box.wrongs()).toEqual([]);
});

test("a pause holds while the database is locked", async () => {
  const box = await installed();
  using lock = new Database(box.db);
  lock.run("begin immediate");
  await box.cli(["pause", "30m"]);
  expect(await isOff(box)).toBe(true);
  await box.say(withNotes("during"));
  lock.run("rollback");
  await box.cli(["count"]);
  expect(box.wrongs()).toEqual([]);
});

test("a pause ends by itself, and a new one replaces the old", async () => {
  const box = await installed();
  await box.cli(["pause"]);
  await box.cli(["pause", "2h"]);
  const pauses = JSON.parse(box.read(PAUSES));
  expect(pauses[1].until - pauses[1].from).toBe(7_200_000);
  const earlier = (pause) => ({
    ...pause,
    from: pause.from - 7_200_000,
    until: pause.until - 7_200_000,
  });
  box.write(PAUSES, JSON.stringify(pauses.map(earlier)));
  expect([await isOff(box), await box.cli(["resume"])]).toEqual([
    false,
    "English Notes were not paused.\n",
  ]);
});

test("a pause can be for one project, by name or by path", async () => {
  const box = await installed();
  await box.say(withNotes("known"), { project: "/code/acme" });
  expect((await box.attempt(["pause", "--project", "acne"])).err).toContain("did you mean acme?");
  await box.cli(["pause", "--project", "acme"]);
  const inAcme = "/code/acme/.claude/worktrees/fix";
  expect([await isOff(box), await isOff(box, inAcme)]).toEqual([false, true]);
  await box.say(withNotes("in acme"), { project: "/code/acme" });
  await box.say(withNotes("in shop"));
  await box.cli(["backfill"]);
  expect(box.wrongs()).toEqual(["known", "in shop"]);

  await box.cli(["pause", "--project", "."]);
  expect(await box.cli(["resume", "--project", "acme"])).toMatch(
    /on again in acme.*paused in \S+shop/s,
  );
  expect([await isOff(box), await isOff(box, inAcme)]).toEqual([true, false]);
});

test.each(["2", "0h", "soon", "1.5h", "-1d", "2 h"])("%p is no duration", async (duration) => {
  const box = sandbox();
  expect(await box.attempt(["pause", duration])).toMatchObject({
    code: 2,
    err: expect.stringContaining("30m"),
  });
  expect(box.read(PAUSES)).toBe("");
});

test("with a broken list of pauses nothing is stored until it is repaired, and then nothing is lost", async () => {
  const box = await installed();
  const chat = box.session();
  box.write(PAUSES, "[{");
  await box.hook(chat.turn(withNotes("first")));
  expect([box.wrongs(), await told(box, "UserPromptSubmit")]).toEqual([[], ""]);
  expect((await box.attempt(["doctor"])).out).toMatch(/fail +pauses .*repair it/);
  rmSync(box.path(PAUSES));
  await box.hook(chat.turn(withNotes("second")));
  expect(box.wrongs()).toEqual(["first", "second"]);
});

test.each(["Stop", "UserPromptSubmit"])(
  "a turn that %s saw in a pause stays out of backfill and forks",
  async (event) => {
    const box = await installed();
    const chat = box.session(undefined, "/code/acme");
    await box.cli(["pause", "--project", "acme"]);
    const payload = chat.turn(withNotes("private"));
    await box.registered(
      event,
      { ...payload, hook_event_name: event },
      { env: { CLAUDE_PROJECT_DIR: "/code/acme" } },
    );
    const fork = box.session(undefined, "/code/elsewhere");
    fork.add(
      promptLine("Hi", { id: payload.prompt_id, promptId: "new" }),
      replyLine(withNotes("private")),
    );
    await box.hook(fork.turn(withNotes("public")));
    await box.cli(["backfill"]);
    expect(box.wrongs()).toEqual(["public"]);
    expect(await box.cli(["export"])).not.toContain("forgotten");
  },
);

test("backfill keeps a paused turn out of a fork that no hook saw", async () => {
  const box = sandbox();
  await box.cli(["pause", "--project", "acme"]);
  const { prompt_id } = box.session("first", "/code/acme").turn(withNotes("private"));
  await Bun.sleep(20);
  box
    .session("second")
    .add(promptLine("Hi", { id: prompt_id, promptId: "new" }), replyLine(withNotes("private")));
  await box.cli(["backfill"]);
  expect(box.wrongs()).toEqual([]);
});

test("a fork's copy in a paused project does not keep the original turn out", async () => {
  const box = sandbox();
  await box.cli(["pause", "--project", "acme"]);
  const original = box.session().turn(withNotes("public"));
  const fork = box.session(undefined, "/code/acme");
  fork.add(
    promptLine("Hi", { id: original.prompt_id, promptId: "new" }),
    replyLine(withNotes("public")),
  );
  await box.hook(fork.end);
  expect(box.wrongs()).toEqual([]);
  await box.hook(original);
  expect(box.wrongs()).toEqual(["public"]);
});

test("export and import say that a pause does not travel, only while there is one", async () => {
  const box = sandbox();
  const warnings = async () => [
    (await box.attempt(["export", "~/all"])).err,
    (await box.attempt(["import", box.path("all")])).err,
  ];
  expect(await warnings()).toEqual(["", ""]);
  await box.cli(["pause"]);
  expect(await warnings()).toEqual(Array(2).fill(expect.stringContaining("pauses do not travel")));
});

test("pauses that are given at the same moment all hold", async () => {
  const box = sandbox();
  await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map((n) => box.cli(["pause", "--project", `p${n}`])));
  expect((await box.json(["status"])).paused.length).toBe(8);
});

test("a project matches in either Unicode form, and by its path, in every command", async () => {
  const box = sandbox();
  const [composed, decomposed] = ["NFC", "NFD"].map((form) => "ação".normalize(form));
  await box.say(withNotes("one"), { project: `/code/${composed}` });
  await box.say(withNotes("two"), { project: `/code/${decomposed}` });
  await box.say(withNotes("here"));
  await box.cli(["pause", "--project", composed]);
  await box.say(withNotes("paused"), { project: `/code/${decomposed}` });
  expect((await box.json(["recent", "--project", decomposed])).length).toBe(2);
  expect(await box.json(["recent", "--project", "."])).toMatchObject([{ wrong: "here" }]);
  expect(await box.cli(["resume", "--project", decomposed])).toContain("on again");
  for (const project of [composed, "."]) await box.cli(["forget", "--project", project]);
  expect(box.wrongs()).toEqual([]);
});

test.each([
  { from: 1, until: null },
  { project: null, from: 1 },
  { project: null, from: 1, until: "soon" },
  { project: 7, from: 1, until: null },
])("the pause %j is a damaged file", async (pause) => {
  const box = sandbox();
  box.write(PAUSES, JSON.stringify([pause]));
  await box.say(withNotes("maybe private"));
  expect([box.wrongs(), (await box.attempt(["status"])).err]).toEqual([
    [],
    expect.stringContaining("repair it"),
  ]);
});

test("pause succeeds, with a warning, when settings.json is invalid", async () => {
  const box = sandbox();
  box.write(".claude/settings.json", "{");
  expect(await box.attempt(["pause"])).toMatchObject({
    code: 0,
    err: expect.stringContaining("not valid"),
  });
});

const paused = async (box) => (await box.json(["status"])).paused.map(({ project }) => project);

test("a bare resume ends only the pause of all projects, and its commands end the others", async () => {
  const box = await installed();
  mkdirSync(box.path("it's mine"));
  for (const project of ["~/it's mine", "acme"]) await box.cli(["pause", "--project", project]);
  await box.cli(["pause", "2h"]);
  const out = await box.cli(["resume"]);
  expect(out).toStartWith("The pause of all projects has ended.");
  expect(await paused(box)).toEqual(["it's mine", "acme"]);
  for (const [, args] of out.matchAll(/To end it: eng-stats (.*)/g))
    await box.run(["sh", "-c", `"$0" ${args}`, CLI]);
  expect(await paused(box)).toEqual([]);
});

test("a name and a path are two scopes, and neither replaces or ends the other", async () => {
  const box = await installed();
  await box.cli(["pause", "--project", "."]);
  await box.cli(["pause", "30m", "--project", "shop"]);
  expect(await box.cli(["resume", "--project", "shop"])).not.toContain("on again");
  expect(await box.cli(["resume", "--project", "shop"])).toStartWith(
    "There is no pause of exactly shop.",
  );
  expect([(await box.json(["status"])).paused, await isOff(box)]).toEqual([
    [{ project: "shop", until: null }],
    true,
  ]);
});

/** Pauses ~/acme as this release or an older one does, renames it, and makes a new ~/acme. */
async function pauseAndRename(box, ...upgrade) {
  box.write("acme/src/a.txt", "");
  await box.cli(["pause", "--project", "~/acme"]);
  if (upgrade.length) {
    const [{ inode, ...older }] = JSON.parse(box.read(PAUSES));
    box.write(PAUSES, JSON.stringify([older]));
    await box.cli(upgrade);
  }
  renameSync(box.path("acme"), box.path("client"));
  for (const folder of ["acme", "blog"]) mkdirSync(box.path(folder));
}

test.each([[[]], [["setup"]], [["pause", "--project", "other"]]])(
  "a pause follows its renamed folder, and holds at the old path (an older one, after %j)",
  async (upgrade) => {
    const box = await installed();
    await pauseAndRename(box, ...upgrade);
    const folders = ["client/src", "acme", "blog"].map((name) => box.path(name));
    expect(await Promise.all(folders.map((folder) => isOff(box, folder)))).toEqual([
      true,
      true,
      false,
    ]);
    for (const project of folders) await box.say(withNotes(project), { project });
    expect(box.wrongs()).toEqual([box.path("blog")]);
  },
);

test("pausing the new folder at the old path keeps the old pause, and the new name ends it", async () => {
  const box = await installed();
  await pauseAndRename(box);
  await box.cli(["pause", "30m", "--project", "~/acme"]);
  expect(await isOff(box, box.path("client"))).toBe(true);
  await box.cli(["resume", "--project", "~/client"]);
  expect([await isOff(box, box.path("client")), await isOff(box, box.path("acme"))]).toEqual([
    false,
    true,
  ]);
});

test("two paused folders that are not there are still two pauses", async () => {
  const box = await installed();
  for (const folder of ["~/usb/acme", "~/usb/blog"]) await box.cli(["pause", "--project", folder]);
  await box.cli(["resume", "--project", "~/usb/blog"]);
  expect((await box.json(["status"])).paused).toEqual([{ project: "acme", until: null }]);
});

test("a paused folder that moved is paused by its last name, and status says so", async () => {
  const box = await installed();
  mkdirSync(box.path("code/acme"), { recursive: true });
  await box.cli(["pause", "--project", "~/code/acme"]);
  expect(await isOff(box, box.path("jobs/acme"))).toBe(false);
  renameSync(box.path("code"), box.path("jobs"));
  await box.say(withNotes("private"), { project: box.path("jobs/acme/api") });
  expect([await isOff(box, box.path("jobs/acme")), box.wrongs()]).toEqual([true, []]);
  expect(await box.cli(["status"])).toMatch(/its new name, and every folder named acme/);

  symlinkSync("jobs", box.path("code"));
  expect(await isOff(box, box.path("jobs/acme"))).toBe(true);
  expect(await box.cli(["resume", "--project", "~/code/acme"])).toContain("on again");
});

/** A conversation that starts in one folder, and goes to another with /cd. */
async function cdFrom(box, first, second, isLive) {
  const filedUnder = (cwd) => box.path(`.claude/projects/${cwd.replace(/\W/g, "-")}/chat.jsonl`);
  const chat = box.session("chat", first);
  const env = { CLAUDE_PROJECT_DIR: first };
  const notices = [];
  for (const cwd of [first, second]) {
    if (cwd === second) chat.add({ type: "relocated", relocatedCwd: cwd });
    const place = { cwd, transcript_path: filedUnder(cwd) };
    const id = crypto.randomUUID();
    if (isLive) notices.push(await told(box, "UserPromptSubmit", { ...place, prompt_id: id }, env));
    const stop = chat.turn(withNotes(cwd), { cwd, id });
    box.write(place.transcript_path, box.read(chat.file));
    if (isLive) await box.hook({ ...stop, ...place }, { env });
  }
  for (const file of [chat.file, filedUnder(first)]) rmSync(file);
  await box.cli(["backfill"]);
  return notices.map((notice) => notice.includes("are off"));
}

test.each([
  ["blog", "acme", true],
  ["blog", "acme", false],
  ["acme", "blog", true],
  ["acme", "blog", false],
])(
  "after /cd from %s to %s, a turn belongs where it was typed (live: %p)",
  async (from, to, isLive) => {
    const box = await installed();
    await box.cli(["pause", "--project", "acme"]);
    const notices = await cdFrom(box, `/code/${from}`, `/code/${to}`, isLive);
    expect(notices).toEqual(isLive ? [from === "acme", to === "acme"] : []);
    expect(box.notes()).toMatchObject([{ wrong: "/code/blog", project: "blog" }]);
  },
);

test("after /cd, forget and the project's filter follow the new folder", async () => {
  const box = await installed();
  await cdFrom(box, "/code/blog", "/code/acme", true);
  await box.cli(["forget", "--project", "/code/acme"]);
  expect(box.wrongs()).toEqual(["/code/blog"]);
});

test.each(["acme", "blog"])(
  "a conversation resumed from another folder is paused if %s is",
  async (name) => {
    const box = await installed();
    const chat = box.session("chat", "/code/acme");
    chat.turn("Done.", { at: daysAgo(1) });
    await box.cli(["pause", "--project", name]);
    const env = { CLAUDE_PROJECT_DIR: "/code/blog" };
    const place = { cwd: "/code/blog", transcript_path: chat.file };
    expect(await told(box, "UserPromptSubmit", place, env)).toContain("are off");
    await box.hook(
      { ...chat.turn(withNotes("private"), { cwd: "/code/blog" }), ...place },
      { env },
    );
    expect(box.wrongs()).toEqual([]);
  },
);

test("after a compaction, Claude hears again that the notes are off", async () => {
  const box = await installed();
  const afterCompaction = (env) =>
    told(box, "SessionStart", { source: "compact", prompt_id: "p" }, env);
  expect(await afterCompaction()).toBe("");
  expect(await afterCompaction({ CLAUDE_CODE_SESSION_ATTENDED: "0" })).toContain("are off");
  await box.cli(["pause"]);
  await told(box, "UserPromptSubmit", { prompt_id: "p" });
  expect(await told(box, "SessionStart", { source: "startup" })).toBe("");
  // The prompt was sent in the pause, so its turn stays off after a resume.
  await box.cli(["resume"]);
  box.write(box.db, "not a database at all");
  expect(await afterCompaction()).toContain("are off");
});
