// The notes never stop in silence: status and doctor say why.

import { expect, test } from "bun:test";
import { appendFileSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { installed, ROOT, sandbox } from "../support/sandbox.ts";
import { attachmentLine, daysAgo, withNotes } from "../support/transcripts.ts";

const warnings = async (box) => (await box.json(["status"])).warnings.join();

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
  expect(await box.finding("settings")).toMatchObject({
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
  expect((await box.finding("contract")).status).toBe("ok");
});

const SDK = { CLAUDE_CODE_ENTRYPOINT: "sdk-ts", CLAUDE_CODE_SESSION_ATTENDED: "0" };

test("five recent prompts that all look like a script's make status and doctor name the switch", async () => {
  const box = await installed();
  const named = async (command) => (await box.cli([command])).includes("ENGLISH_NOTES=on");
  const chat = box.session();
  chat.turn("Done.", { at: daysAgo(9) });
  for (const _ of [1, 2, 3, 4]) chat.turn("Done.", { entrypoint: "sdk-ts" });
  await box.hook(chat.end, { env: SDK });
  expect(await named("status")).toBe(false);
  await box.hook(chat.turn("Done.", { entrypoint: "sdk-ts" }), { env: SDK });
  expect([await named("status"), await named("doctor")]).toEqual([true, true]);
  await box.say("Done.");
  expect(await named("status")).toBe(false);
});

const turnLinksIntoCopies = (box) =>
  box.run(["sh", "-c", "cp -RL .claude copy && rm -r .claude && mv copy .claude"], {
    cwd: box.home,
  });

test.each([
  ["the launcher is gone", (box) => rmSync(box.path(".claude/hooks/run-english-notes.sh"))],
  ["the script is gone", (box) => rmSync(box.path(".claude/hooks/log-english-notes.ts"))],
  [
    "the command names a clone that is gone",
    (box) =>
      box.write(
        ".claude/settings.json",
        box.read(".claude/settings.json").replace(/\/bin\/sh \S+ log-/, "bun /gone/hooks/log-"),
      ),
  ],
  ["the settings lost the hooks", (box) => box.write(".claude/settings.json", "{}")],
  ["the links became copies", turnLinksIntoCopies],
])("status says that capture has stopped when %s, and setup repairs it", async (_, sabotage) => {
  const box = await installed();
  await sabotage(box);
  expect(await box.cli(["status"])).toMatch(/^Capture has stopped: .*Run eng-stats doctor/);
  expect(await box.cli(["status", "--short"])).toStartWith("English: notes stopped");
  await box.cli(["setup"]);
  expect((await box.json(["status"])).warnings).toEqual([]);
});

test("setup keeps a copy that differs from our file, and names the cause", async () => {
  const box = await installed();
  await turnLinksIntoCopies(box);
  appendFileSync(box.path(".claude/hooks/log-english-notes.ts"), "// mine\n");
  const { code, out } = await box.attempt(["setup"]);
  expect([code, box.read(".claude/hooks/log-english-notes.ts")]).toEqual([
    1,
    expect.stringContaining("// mine"),
  ]);
  expect(out).toContain("log-english-notes.ts (a copy, not a link). Fix: move the copies");
});
