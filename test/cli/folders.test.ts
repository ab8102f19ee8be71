// A path means a folder, what is under it, and its git worktrees.
import { expect, test } from "bun:test";
import { mkdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { installed, lacks, sandbox } from "../support/sandbox.ts";
import { promptLine, replyLine, withNotes } from "../support/transcripts.ts";

const FOLDERS = ["code/acme", "code/acme/api", "code/acme-shop", "mine/acme", "fix", "fix/api"];
const PAUSES = ".claude/english-notes.pauses.json";

/**
 * `fix` is a worktree of `code/acme`. Each folder has a turn, whose mistake is the folder's name.
 */
function withFolders(box) {
  for (const folder of FOLDERS) mkdirSync(box.path(folder), { recursive: true });
  box.write("fix/.git", "gitdir: ../code/acme/.git/worktrees/fix\n");
  symlinkSync(box.path("code"), box.path("link"));
  return () => {
    for (const folder of FOLDERS) box.session(undefined, box.path(folder)).turn(withNotes(folder));
    return box.cli(["backfill"]);
  };
}
const others = (folders) => FOLDERS.filter((folder) => !folders.includes(folder)).sort();

test.each([
  ["~/code/acme", ["code/acme", "code/acme/api", "fix", "fix/api"]],
  ["~/link/acme/api/", ["code/acme/api", "fix/api"]],
  ["~/fix", ["fix", "fix/api"]],
])("%s covers %j in filters, in forget and in a pause", async (path, covered) => {
  const box = sandbox();
  const writeEverywhere = withFolders(box);
  await writeEverywhere();
  const found = await box.json(["recent", "--project", path]);
  expect(found.map(({ wrong }) => wrong).sort()).toEqual(covered);
  expect((await box.json(["progress", "--project", path])).months).toMatchObject([
    { prompts: covered.length },
  ]);
  await box.cli(["forget", "--project", path]);
  expect([box.wrongs().sort(), box.sql("select id from turns").length]).toEqual([
    others(covered),
    6 - covered.length,
  ]);

  await box.cli(["pause", "--project", path]);
  await writeEverywhere();
  expect(box.wrongs().sort()).toEqual([...others(covered), ...others(covered)].sort());
});

test("a name is the project's in a report, and every folder of that name below the home in a pause", async () => {
  const box = sandbox();
  const writeEverywhere = withFolders(box);
  for (const name of ["acme", "home"]) await box.cli(["pause", "--project", name]);
  await writeEverywhere();
  expect(box.wrongs()).toEqual(["code/acme-shop"]);
  for (const name of ["acme", "home"]) await box.cli(["resume", "--project", name]);
  await writeEverywhere();
  const found = await box.json(["recent", "--project", "acme"]);
  expect(found.map(({ wrong }) => wrong).sort()).toEqual(["code/acme", "mine/acme"]);
});

test.skipIf(lacks("git"))("Claude is told of a pause in a real worktree", async () => {
  const box = await installed();
  const git = "git init -q && git -c user.name=a -c user.email=a@b commit -q --allow-empty -m a";
  await box.run(["sh", "-c", `${git} && git worktree add -q ../beside`]);
  await box.cli(["pause", "--project", "."]);
  const { out } = await box.registered(
    "UserPromptSubmit",
    {},
    { env: { CLAUDE_PROJECT_DIR: `${box.root}/beside` } },
  );
  expect(out).toContain("English Notes are off");
});

test("a pause that cannot take its lock names the lock", async () => {
  const box = sandbox();
  mkdirSync(box.path(`${PAUSES}.lock`), { recursive: true });
  const { code, err } = await box.attempt(["pause"]);
  expect([code, err.includes("pauses.json.lock"), err.includes(".db")]).toEqual([1, true, false]);
});

test("folders are not exported, a row with none goes by its last name, and backfill fills it in", async () => {
  const [box, other] = [sandbox(), sandbox()];
  box.session(undefined, "/clients/acme").turn(withNotes("mine"));
  await box.cli(["backfill"]);
  const input = await box.cli(["export"]);
  expect(input).not.toContain("clients");
  await other.cli(["import", "-"], { input });
  const found = async () => (await other.json(["recent", "--project", "/elsewhere/acme"])).length;
  expect(await found()).toBe(1);
  await other.cli(["backfill", box.path(".claude/projects")]);
  expect([await found(), other.sql("select folder from turns")]).toEqual([
    0,
    [{ folder: "/clients/acme" }],
  ]);
});

test("forgetting a folder leaves its path nowhere in the file", async () => {
  const box = sandbox();
  await box.say(withNotes("a"), { project: "/zebra/api" });
  await box.cli(["forget", "--project", "/zebra"]);
  expect(readFileSync(box.db, "latin1")).not.toContain("zebra");
});

test.each([
  ["after", ["shop", "acme"]],
  ["before", ["acme", "shop"]],
])(
  "a fork in another folder that is seen %s the original does not take its turn",
  async (_, order) => {
    const box = sandbox();
    for (const name of order) {
      const chat = box.session(undefined, `/code/${name}`);
      chat.add(
        promptLine("Please check it", { id: "turn", promptId: name === "shop" ? "turn" : "fork" }),
      );
      chat.add(replyLine(withNotes("mine")));
      await box.hook(chat.end, { env: { CLAUDE_PROJECT_DIR: `/code/${name}` } });
    }
    expect(box.sql("select project, folder from turns")).toEqual([
      { project: "shop", folder: "/code/shop" },
    ]);
    expect(box.notes()).toMatchObject([{ project: "shop" }]);
  },
);

test("backfill does not move a turn of a conversation that was resumed in another folder", async () => {
  const box = sandbox();
  const chat = box.session();
  chat.turn("", { flushed: false });
  const stop = { ...chat.turn(withNotes("mine"), { cwd: "/code/zoo" }), cwd: "/code/zoo" };
  await box.hook(stop, { env: { CLAUDE_PROJECT_DIR: "/code/zoo" } });
  for (const folder of ["/code/zoo", null]) {
    box.sql("update turns set folder = ?", folder);
    await box.cli(["backfill"]);
    expect(box.sql("select project, folder from turns")).toEqual([
      { project: "zoo", folder: "/code/zoo" },
    ]);
  }
});

test("--here shows only sentences from exactly this folder, under the focus of the whole history", async () => {
  const box = sandbox();
  for (const project of ["/other/shop", `${box.project}/sub`]) {
    await box.say(withNotes("zebra", { wrong: "zebra too", rule_id: "used-to" }), { project });
  }
  await box.say(withNotes("okapi"));
  for (const args of [
    ["recent"],
    ["explain", "--focus"],
    ["explain", "make-vs-do"],
    ["explain", "1"],
  ]) {
    const out = await box.cli([...args, "--here"]);
    expect([out.includes("okapi"), out.includes("zebra")], args.join(" ")).toEqual([true, false]);
  }
  expect(await box.cli(["explain", "--focus", "--here"])).toContain("used-to:");
});

test("a turn keeps the folder that the hook saw, when its transcript gives another of that name", async () => {
  const box = sandbox();
  const stop = box.session(undefined, "/code/api/api").turn(withNotes("mine"));
  await box.hook(
    { ...stop, transcript_path: undefined },
    { env: { CLAUDE_PROJECT_DIR: "/code/api/api" } },
  );
  box.sql("update turns set folder = '/code/api/api/v2/api'");
  await box.cli(["backfill"]);
  expect(box.sql("select folder from turns")).toEqual([{ folder: "/code/api/api/v2/api" }]);
});

test("a path does not cover the same path under another folder", async () => {
  const box = sandbox();
  for (const project of ["/code/acme", "/backup/code/acme"])
    await box.say(withNotes(project), { project });
  await box.cli(["forget", "--project", "/code/acme"]);
  expect(box.wrongs()).toEqual(["/backup/code/acme"]);
});

const runAdvice = (box, out) => box.cli(/eng-stats (forget [\d ]+)$/m.exec(out)[1].split(" "));

test("forget by path keeps a namesake with no folder, and gives the command for it", async () => {
  const [box, other] = [sandbox(), sandbox()];
  await other.say(withNotes("imported"), { project: "/mine/api" });
  await box.cli(["import", "-"], { input: await other.cli(["export"]) });
  await box.say(withNotes("sure"), { project: "/acme/api" });
  const out = await box.cli(["forget", "--project", "/acme/api"]);
  expect([box.wrongs(), box.sql("select id from turns").length]).toEqual([["imported"], 1]);
  expect(out).toContain("Still stored: 1 mistake");
  expect(await box.attempt(["forget", "--project", "/acme/api"])).toMatchObject({
    code: 1,
    out: expect.stringContaining("forget 1"),
  });
  await runAdvice(box, out);
  expect(box.wrongs()).toEqual([]);
});

test("forget by path names what is left under a namesake that is gone, and not one that exists", async () => {
  const box = sandbox();
  await withFolders(box)();
  renameSync(box.path("code"), box.path("jobs"));
  await box.say(withNotes("after the move"), { project: box.path("jobs/acme") });
  const [, ids] = /no longer exists.*eng-stats forget (.*)\n/s.exec(
    await box.cli(["forget", "--project", "~/jobs/acme"]),
  );
  await box.cli(["forget", ...ids.split(" ")]);
  expect(box.wrongs().sort()).toEqual(["code/acme-shop", "mine/acme"]);
});

test("forget by name gives the command for its subfolders and worktrees", async () => {
  const box = sandbox();
  await withFolders(box)();
  const out = await box.cli(["forget", "--project", "acme"]);
  expect(out).toContain("Still stored: 3 mistakes from subfolders or worktrees of acme");
  await runAdvice(box, out);
  expect(box.wrongs()).toEqual(["code/acme-shop"]);
});

test("--root counts only while the current folder is inside it", async () => {
  const box = sandbox();
  mkdirSync(`${box.project}/backend`);
  await box.say(withNotes("of the shop"));
  const found = async (cwd) =>
    (await box.json(["recent", "--here", "--root", box.project], { cwd })).length;
  expect([await found(`${box.project}/backend`), await found(box.home)]).toEqual([1, 0]);
});
