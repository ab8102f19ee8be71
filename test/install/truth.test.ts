// What status and doctor say about capture and git, on the machines that people have.
import { expect, test } from "bun:test";
import { readFileSync, symlinkSync, utimesSync } from "node:fs";
import { CLI, installed, lacks, ROOT, sandbox } from "../support/sandbox.ts";
import { attachmentLine, daysAgo, withNotes } from "../support/transcripts.ts";

const warnings = async (box) => (await box.json(["status"])).warnings.join();
const finding = async (box, name) =>
  JSON.parse((await box.attempt(["doctor", "--json"])).out).find(({ check }) => check === name);

async function writeWithNoContract(box, count) {
  const chat = box.session();
  chat.add(attachmentLine({ type: "session_context" }));
  for (let n = 0; n < count; n++) chat.turn("Done.");
  await box.hook(chat.end);
}

test("status says when the contract has left CLAUDE.md, unless a later turn had it", async () => {
  const box = await installed();
  await box.say(withNotes("before"), { at: daysAgo(2) });
  box.write(".claude/CLAUDE.md", "# From my dotfiles\n");
  for (const name of ["CLAUDE.md", "settings.json"])
    utimesSync(box.path(`.claude/${name}`), daysAgo(1), daysAgo(1));
  expect(await warnings(box)).toContain("~/.claude/CLAUDE.md does not load the contract");
  await box.say(withNotes("from the project's own CLAUDE.md"), { at: daysAgo(0.5) });
  expect(await warnings(box)).toBe("");
  await writeWithNoContract(box, 5);
  expect(await warnings(box)).toContain("does not load the contract");
});

test("a setup in another profile is judged by its turns", async () => {
  const box = sandbox();
  await box.cli(["setup"], { env: { CLAUDE_CONFIG_DIR: box.path("work") } });
  await writeWithNoContract(box, 4);
  expect(await warnings(box)).toBe("");
  await writeWithNoContract(box, 1);
  expect(await warnings(box)).toContain("your last 5 prompts had no contract");
});

test("one project's settings stop neither status nor setup", async () => {
  const box = await installed();
  box.write(`${box.project}/.claude/settings.json`, '{"permissions":{},}');
  expect(await box.cli(["setup"])).toMatch(
    /warn +settings .*shop\/.claude\/settings.json is not valid/,
  );
  box.write(`${box.project}/.claude/settings.local.json`, '{"disableAllHooks":true}');
  expect(await warnings(box)).toBe("");
});

test("a company's cached policy is read", async () => {
  const box = await installed();
  box.write(".claude/remote-settings.json", '{"allowManagedHooksOnly":true}');
  expect(await finding(box, "settings")).toMatchObject({
    status: "fail",
    fix: expect.stringContaining("remote-"),
  });
  expect(await warnings(box)).toContain("a managed policy");
});

test("a reworded contract is not an old copy", async () => {
  const box = await installed();
  box.write(
    ".claude/CLAUDE.md",
    readFileSync(`${ROOT}/CLAUDE.md.snippet`, "utf8").replace("makes sense alone", "is clear"),
  );
  expect((await finding(box, "contract")).status).toBe("ok");
});

test("a second setup keeps --show-payload, and --remove forgets it", async () => {
  const box = await installed();
  const hides = async (...flags) =>
    (await box.cli(["setup", ...flags])).includes("the JSON comment is hidden");
  expect([
    await hides("--show-payload"),
    await hides(),
    await hides("--remove"),
    await hides(),
  ]).toEqual([false, false, false, true]);
});

test.skipIf(lacks("git"))(
  "git sees none of our private files, even where .gitignore is a link",
  async () => {
    const box = sandbox();
    const git = async (line) =>
      (await box.run(["sh", "-c", line], { cwd: box.path("dotfiles") })).out;
    box.write("dotfiles/[claude]/ignored", "projects/\n");
    symlinkSync("ignored", box.path("dotfiles/[claude]/.gitignore"));
    symlinkSync("dotfiles/[claude]", box.path(".claude"));
    await git("git init -q");
    await box.cli(["pause", "--project", "zebra"]);
    expect((await finding(box, "git")).detail).toMatch(/does not ignore .*pauses.json/);

    await box.cli(["setup"]);
    await box.say(withNotes("zebra"));
    await box.hook("for the log");
    expect(await box.cli(["setup"])).toMatch(/^Nothing to change.*ok +git/s);
    expect(await git("git add -A; git ls-files | grep -F english-notes. | grep -v hooks")).toBe(
      "[claude]/english-notes.md\n",
    );
    await git("git add -f */english-notes.db");
    expect((await finding(box, "git")).detail).toMatch(/git tracks .*english-notes.db/);
  },
);

test.skipIf(lacks("git"))("core.autocrlf changes no file of a clone", async () => {
  const box = sandbox();
  const copy = box.copyOfProject();
  const checkOut =
    "git init -q && git add -A && git -c core.autocrlf=true checkout-index -a --prefix=../clone/";
  expect((await box.run(["sh", "-c", checkOut], { cwd: copy })).code).toBe(0);
  expect((await box.run(["diff", "-r", "-x", ".git", copy, `${box.root}/clone`])).out).toBe("");
});

test("eng-stats needs only sh, and finds the Bun that ran setup", async () => {
  const box = await installed();
  expect(readFileSync(CLI, "utf8")).toStartWith("#!/bin/sh\n");
  expect(await box.json(["top"], { env: { PATH: "/nowhere" } })).toEqual([]);
});
