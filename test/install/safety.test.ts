// Setup finishes or changes nothing, and never destroys what is the user's.

import { expect, test } from "bun:test";
import {
  chmodSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { CLI, installed, ROOT, sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

const SETTINGS = ".claude/settings.json";
const CLAUDE_MD = ".claude/CLAUDE.md";
const hooksIn = (box) => JSON.parse(box.read(SETTINGS)).hooks;
const withStop = (hook) =>
  JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", ...hook }] }] } });
const INLINE_COMMAND = readFileSync(`${ROOT}/test/fixtures/command-0.1.sh`, "utf8").trim();

test("setup refuses an old client and changes nothing, but --remove still works", async () => {
  const [box, fresh] = [await installed(), sandbox()];
  for (const one of [box, fresh]) one.installClient("2.1.199");
  const { code, err } = await fresh.attempt(["setup"]);
  expect([code, fresh.snapshot()]).toEqual([1, []]);
  expect(err).toMatch(/2\.1\.199 is too old.*2\.1\.200.*claude update/);
  await box.cli(["setup", "--remove"]);
  expect(box.read(SETTINGS)).toBe("");
  fresh.installClient("2.1.200");
  await fresh.cli(["setup"]);
  expect(hooksIn(fresh)).toHaveProperty("MessageDisplay");
});

test("--remove takes two hooks of ours from beside the user's, and keeps the empty target of a link", async () => {
  const box = sandbox();
  const ours = "bun ~/.claude/hooks/log-english-notes.ts";
  const hooks = [ours, ours, "say done"].map((command) => ({ type: "command", command }));
  box.write(SETTINGS, JSON.stringify({ hooks: { Stop: [{ hooks }] } }));
  box.write("dotfiles/CLAUDE.md", "@~/.claude/english-notes.md\n");
  symlinkSync(box.path("dotfiles/CLAUDE.md"), box.path(CLAUDE_MD));
  await box.cli(["setup", "--remove"]);
  expect(hooksIn(box)).toEqual({ Stop: [{ hooks: hooks.slice(2) }] });
  expect(readFileSync(box.path(CLAUDE_MD), "utf8")).toBe("");
});

test("read-only settings change nothing, and the printed JSON lets setup finish", async () => {
  const box = sandbox();
  box.write(CLAUDE_MD, "# Me\n");
  box.write("store/settings.json", "{}");
  chmodSync(box.path("store/settings.json"), 0o444);
  symlinkSync("../store/settings.json", box.path(SETTINGS));
  const before = box.snapshot();
  const { code, out, err } = await box.attempt(["setup"]);
  expect([code, err, box.snapshot()]).toEqual([
    1,
    expect.stringMatching(/settings.json: it is read-only/),
    before,
  ]);

  rmSync(box.path("store/settings.json"));
  box.write("store/settings.json", /^\{$.*^\}$/ms.exec(out)[0]);
  chmodSync(box.path("store/settings.json"), 0o444);
  expect(await box.cli(["setup"])).toContain("Next: start");
});

test.each([
  [
    "a backup does not fit on the disk",
    "ulimit -f 400;",
    (box) => box.write(SETTINGS, `{"a":"${"x".repeat(500_000)}"}`),
  ],
  ["a file stands where a folder must go", "", (box) => box.write(".local", "")],
])("nothing changes when %s", async (_, limit, prepare) => {
  const box = sandbox();
  box.write(CLAUDE_MD, "# Me\n");
  prepare(box);
  const before = box.snapshot();
  const { code, err } = await box.run(["sh", "-c", `${limit} exec "$0" setup`, CLI]);
  expect([code, err, box.snapshot()]).toEqual([
    1,
    expect.stringContaining("nothing was changed"),
    before,
  ]);
});

test.each([
  [CLAUDE_MD, Buffer.from("\ufeff# Instruções\r\n", "utf16le"), "is not UTF-8"],
  [SETTINGS, Buffer.from('{"language":"português"}', "latin1"), "is not UTF-8"],
  [SETTINGS, Buffer.from("\ufeff{}", "utf16le"), "is not UTF-8"],
  [".claude/english-notes.md", "Words to learn\n", "is yours"],
])("%s is refused by name (case %#)", async (name, content, reason) => {
  const box = sandbox();
  box.write(name, content);
  const before = box.snapshot();
  const { code, err } = await box.attempt(["setup"]);
  expect([code, err, box.snapshot()]).toEqual([
    1,
    expect.stringContaining(`~/${name} ${reason}`),
    before,
  ]);
});

test("whoever is set up with a CLAUDE.md in another encoding can upgrade and remove", async () => {
  const box = sandbox();
  box.write(CLAUDE_MD, Buffer.from("# Instruções\n\n@~/.claude/english-notes.md\n", "latin1"));
  await box.cli(["setup"]);
  await box.cli(["setup", "--remove"]);
  expect(readFileSync(box.path(CLAUDE_MD), "latin1")).toBe("# Instruções\n");
});

test("the command of version 0.1 still captures, and setup replaces it but keeps its other fields", async () => {
  const box = sandbox();
  await box.cli(["setup"]);
  box.write(SETTINGS, withStop({ command: INLINE_COMMAND, timeout: 30 }));
  await box.registered("Stop", box.session().turn(withNotes("old command")));
  expect(box.wrongs()).toEqual(["old command"]);
  await box.cli(["setup"]);
  expect(hooksIn(box).Stop).toMatchObject([
    { hooks: [{ command: expect.stringMatching(/^.{1,100}$/), timeout: 30 }] },
  ]);
});

test.each([
  `${INLINE_COMMAND}; notify-send done`,
  INLINE_COMMAND.replace("; exit 0", "; notify-send done; exit 0"),
  "/bin/sh ~/.claude/hooks/run-english-notes.sh log-english-notes.ts 2>/dev/null || true; notify-send done",
  "nice bun ~/.claude/hooks/log-english-notes.ts",
  "bun ~/.claude/hooks/log-english-notes.ts 2>>~/mine.log",
  "TZ=UTC bun ~/.claude/hooks/log-english-notes.ts",
])("a command with the user's addition stays (case %#)", async (command) => {
  const box = sandbox();
  box.write(SETTINGS, withStop({ command }));
  await box.attempt(["setup"]);
  expect(hooksIn(box).Stop).toMatchObject([{ hooks: [{ command }] }]);
  await box.cli(["setup", "--remove"]);
  expect(box.read(SETTINGS)).toBe(withStop({ command }));
});

test("the user's dead rules link stays, but the links to a clone that moved are repaired", async () => {
  const box = sandbox();
  const rules = box.path(".claude/english-rules.md");
  await box.run([`${box.copyOfProject("old")}/bin/eng-stats`, "setup"]);
  renameSync(`${box.root}/old`, `${box.root}/moved`);
  await box.cli(["setup"]);
  expect(box.read(rules)).toContain("make-vs-do");

  rmSync(rules);
  symlinkSync("/unmounted/stow/claude-code/.claude/english-rules.md", rules);
  expect(await box.cli(["setup"])).toContain("keep your own ~/.claude/english-rules.md");
  await box.cli(["setup", "--remove"]);
  expect(readlinkSync(rules)).toStartWith("/unmounted");
});

test.each([
  ["", false],
  ["- my-rule: a → b\n", true],
])("the rules of an earlier clone stay only if they were edited (case %#)", async (edit, stays) => {
  const box = sandbox();
  const old = box.copyOfProject("old");
  await box.run([`${old}/bin/eng-stats`, "setup"]);
  box.write(`${old}/english-rules.md`, box.read(`${old}/english-rules.md`) + edit);
  await box.cli(["setup"]);
  expect(readlinkSync(box.path(".claude/english-rules.md")).includes("/old/")).toBe(stays);
});

test("says when a link lands in the user's dotfiles repository", async () => {
  const box = sandbox();
  for (const folder of ["dotfiles/.git", "dotfiles/claude"])
    mkdirSync(box.path(folder), { recursive: true });
  symlinkSync("dotfiles/claude", box.path(".claude"));
  const out = await box.cli(["setup"]);
  expect(out).toContain("init-db.ts\n  It lands inside your dotfiles repository, ~/dotfiles,");
  expect(out).not.toContain("eng-stats\n  It lands");
});
