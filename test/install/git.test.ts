// Nothing private can be committed.

import { expect, test } from "bun:test";
import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { installed, lacks, sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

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
    expect((await box.finding("git")).detail).toMatch(/does not ignore .*pauses.json/);

    await box.cli(["setup"]);
    await box.say(withNotes("zebra"));
    await box.hook("for the log");
    expect(await box.cli(["setup"])).toStartWith("Nothing to change");
    expect((await box.finding("git")).status).toBe("ok");
    expect(await git("git add -A; git ls-files | grep -F english-notes. | grep -v hooks")).toBe(
      "[claude]/english-notes.md\n",
    );
    await git("git add -f */english-notes.db");
    expect((await box.finding("git")).detail).toMatch(/git tracks .*english-notes.db/);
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

/** Makes every kind of private file, each with the word "zebra" in it. */
async function leavePrivateFiles(box) {
  box.write(".claude/settings.json", '{"env":{"TOKEN":"zebra"}}');
  await box.cli(["setup"]);
  box.write(".claude/settings.json", box.read(".claude/settings.json").replace("zebra", ""));
  const chat = box.session();
  await box.hook(chat.turn(withNotes("zebra")));
  await box.hook(chat.end);
  await box.hook({ transcript_path: "/zebra" });
  await box.cli(["pause", "--project", "zebra"]);
  box.sql("pragma user_version = 99");
  await box.say(withNotes("zebra waits"));
  rmSync(box.path(".claude/projects"), { recursive: true });
  const { out } = await box.run(["grep", "-rl", "zebra", box.path(".claude")]);
  for (const name of ["before-english", ".db\n", "db-backup", ".log", "pauses", "pending-"])
    expect(out).toContain(name);
}

test.skipIf(lacks("git")).each([
  ["a later git init", "cd ~/.claude && git init -q", "git"],
  ["a bare repository", "cd && git init -q --bare .dots", "git --git-dir=.dots --work-tree=."],
])("%s takes no private file, and the user's own lines stay", async (_, init, git) => {
  const box = sandbox();
  box.write(".claude/.gitignore", "# mine\r\ntodos/");
  await leavePrivateFiles(box);
  const script = `${init} && ${git} add ~/.claude && ${git} ls-files '*/CLAUDE.md' CLAUDE.md; ${git} grep -l --cached zebra`;
  expect((await box.run(["sh", "-c", script])).out).toMatch(/^\S*CLAUDE.md\n$/);
  expect(box.read(".claude/.gitignore")).toStartWith("# mine\r\ntodos/\n/english-notes.db\n");
});

test.skipIf(lacks("git"))(
  "a read-only .gitignore stays, and the exclude file is used",
  async () => {
    const box = sandbox();
    box.write(".claude/.gitignore", "todos/\n");
    chmodSync(box.path(".claude/.gitignore"), 0o444);
    await box.run(["git", "init", "-q", box.home]);
    await leavePrivateFiles(box);
    const { out } = await box.run([
      "sh",
      "-c",
      "cd && git add .claude && git grep -l --cached zebra",
    ]);
    expect([out, box.read(".claude/.gitignore")]).toEqual(["", "todos/\n"]);
  },
);

test.each([
  ["a link", "mv .gitignore mine && ln -s mine .gitignore"],
  ["read-only", "chmod a-w .gitignore"],
])("setup and doctor warn if .gitignore is %s and no repository is in sight", async (_, change) => {
  const box = sandbox();
  box.write(".claude/.gitignore", "todos/\n");
  await box.run(["sh", "-c", `cd ~/.claude && ${change}`]);
  expect(await box.cli(["setup"])).toMatch(/warn +git +~\/.claude\/.gitignore is a link/);
  expect((await box.finding("git")).status).toBe("warn");

  await box.run(["sh", "-c", "cd ~/.claude && rm -f .gitignore"]);
  await box.cli(["setup"]);
  expect((await box.finding("git")).status).toBe("ok");
});

test.skipIf(lacks("git"))(
  "doctor names a copy of settings.json that git can see, and a missing .gitignore",
  async () => {
    const box = await installed();
    rmSync(box.path(".claude/.gitignore"));
    expect((await box.finding("git")).detail).toContain("no .gitignore");
    box.write(".claude/settings.json.before-english-notes", "{}");
    await box.run(["sh", "-c", "cd ~/.claude && git init -q && git add -f *.before-english-notes"]);
    expect((await box.finding("git")).detail).toMatch(/git tracks .*before-english-notes/);
  },
);

test.skipIf(lacks("git"))(
  "with no setup, the hook that creates the database ignores it",
  async () => {
    const box = sandbox();
    box.write(".claude/.gitignore", "projects/");
    await Promise.all(["zebra", "okapi", "tapir"].map((wrong) => box.say(withNotes(wrong))));
    const script = "cd ~/.claude && git init -q && git add -A && git ls-files";
    expect((await box.run(["sh", "-c", script])).out).toBe(".gitignore\n");
    expect(box.read(".claude/.gitignore").match(/^\/english-notes.db$/gm)).toHaveLength(1);
  },
);

test("a database in another folder gets no .gitignore from the hook", async () => {
  const box = sandbox();
  await box.hook(box.session().turn("Done."), { env: { ENGLISH_NOTES_DB: "~/data/notes.db" } });
  expect([box.read("data/notes.db") !== "", box.read("data/.gitignore")]).toEqual([true, ""]);
});

test.skipIf(lacks("git"))(
  "setup mends a later !*.json, and another ! line is no fault",
  async () => {
    const box = await installed();
    await box.run(["sh", "-c", "cd ~/.claude && git init -q && echo '!notes.md' >>.gitignore"]);
    await box.cli(["pause"]);
    expect((await box.finding("git")).status).toBe("ok");
    box.write(".claude/.gitignore", `${box.read(".claude/.gitignore")}!*.json\n`);
    expect((await box.finding("git")).fix).toBe("run eng-stats setup");
    await box.cli(["setup"]);
    expect((await box.finding("git")).status).toBe("ok");
  },
);
