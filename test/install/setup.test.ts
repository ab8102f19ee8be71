import { expect, test } from "bun:test";
import {
  chmodSync,
  existsSync,
  lstatSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { installed, ROOT, sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

const SETTINGS = ".claude/settings.json";
const CLAUDE_MD = ".claude/CLAUDE.md";
const group = (...commands) => ({
  hooks: commands.map((command) => ({ type: "command", command })),
});
const commandsOn = (box, event) =>
  (JSON.parse(box.read(SETTINGS)).hooks[event] ?? []).flatMap(({ hooks }) =>
    hooks.map(({ command }) => command),
  );

function runStop(box, wrong, command = commandsOn(box, "Stop").at(-1)) {
  const input = JSON.stringify(box.session().turn(withNotes(wrong)));
  return box.run(["/bin/sh", "-c", command], { input, env: { PATH: "/usr/bin:/bin" } });
}

test("in an empty home, the registered command captures despite the project's files", async () => {
  const box = sandbox("it's a $home");
  expect(await box.cli(["setup"])).toMatch(/^(?!.*^ok ).*Next: start/ms);
  box.write(`${box.project}/bunfig.toml`, 'preload = ["./missing.ts"]');
  expect(await runStop(box, "captured")).toEqual({ code: 0, out: "", err: "" });
  expect(box.wrongs()).toEqual(["captured"]);
  expect(Object.keys(JSON.parse(box.read(SETTINGS)).hooks)).toEqual([
    "Stop",
    "SessionEnd",
    "SessionStart",
    "UserPromptSubmit",
    "MessageDisplay",
  ]);
  expect(box.read(SETTINGS)).not.toContain(box.home);
  expect(await box.cli(["setup"])).toMatch(/^Nothing to change.*Next: run eng-stats backfill/s);
});

test("the registered command exits 0 with a log line when the script has gone, and when all has", async () => {
  const box = sandbox();
  await box.cli(["setup"]);
  rmSync(box.path(".claude/hooks/log-english-notes.ts"));
  expect(await runStop(box, "b")).toEqual({ code: 0, out: "", err: "" });
  expect(box.log()).toMatch(/^\S+Z error: could not run.*\n$/);
  rmSync(box.path(".claude/hooks"), { recursive: true });
  for (const event of Object.keys(JSON.parse(box.read(SETTINGS)).hooks)) {
    expect(await box.registered(event), event).toEqual({ code: 0, out: "", err: "" });
    expect(commandsOn(box, event)[0].length, event).toBeLessThanOrEqual(100);
  }
});

test.each([
  [
    "tabs",
    '{\n\t"allow": [\n\t\t"é"\n\t],\n\t"id": 12345678901234567890,\n\t"half": 1.0,\n\t"__proto__": {}\n}\n',
    "# Me\n",
  ],
  ["CRLF and a BOM", '\ufeff{\r\n    "model": "opus"\r\n}', "# Me\r\nNo final newline"],
  ["a block inside a block", '{"a":1}\n', "```markdown\n```sh\nls\n```\n```\n"],
  ["one line", '{"model":"opus"}', "```\nan unclosed fence\n"],
])(
  "the user's files keep their values and style, and --remove restores them: %s",
  async (_, settings, claudeMd) => {
    const box = sandbox();
    box.write(SETTINGS, settings);
    box.write(CLAUDE_MD, claudeMd);
    await box.cli(["setup"]);
    const after = [box.read(SETTINGS), box.read(CLAUDE_MD)];
    expect(after[0]).not.toMatch(settings.includes("\r") ? /[^\r]\n/ : /\n /);
    await box.cli(["setup"]);
    expect([box.read(SETTINGS), box.read(CLAUDE_MD)]).toEqual(after);
    await box.say(withNotes("kept"));
    await box.cli(["setup", "--remove"]);
    expect([
      box.read(SETTINGS),
      box.read(CLAUDE_MD),
      box.read(`${SETTINGS}.before-english-notes`),
    ]).toEqual([settings, claudeMd, settings]);
    expect([box.wrongs(), readdirSync(box.path(".claude/hooks"))]).toEqual([["kept"], []]);
  },
);

test("the user's other hooks stay, and a file that needs no change is not written", async () => {
  const box = sandbox();
  const mine = { type: "command", command: "say done" };
  const plain = { type: "command", command: "bun ~/.claude/hooks/log-english-notes.ts" };
  const hooks = { Stop: [{ matcher: "", hooks: [plain, mine] }], Notification: [] };
  box.write(SETTINGS, JSON.stringify({ hooks }));
  await box.cli(["setup"]);
  const spaced = box.read(SETTINGS).replaceAll('":', '" :  ');
  box.write(SETTINGS, spaced);
  await box.cli(["setup"]);
  expect(box.read(SETTINGS)).toBe(spaced);
  await box.cli(["setup", "--remove"]);
  expect(JSON.parse(box.read(SETTINGS))).toEqual({
    hooks: { Stop: [{ matcher: "", hooks: [mine] }], Notification: [] },
  });
});

test("--dry-run changes nothing, and --remove takes back the files that setup made", async () => {
  const box = sandbox();
  expect(await box.cli(["setup", "--dry-run"])).toContain(
    "would create ~/.claude/settings.json\n  + Stop",
  );
  expect(existsSync(box.path(".claude"))).toBe(false);
  await box.cli(["setup"]);
  await box.cli(["setup", "--remove"]);
  expect(
    readdirSync(box.path(".claude"))
      .filter((name) => !name.includes(".db"))
      .sort(),
  ).toEqual([".gitignore", "hooks", "skills"]);
});

test("writes through a chain of links and keeps the mode", async () => {
  const box = sandbox();
  box.write("dotfiles/real.json", "{}");
  box.write(CLAUDE_MD, "");
  chmodSync(box.path("dotfiles/real.json"), 0o640);
  symlinkSync("real.json", box.path("dotfiles/hop.json"));
  symlinkSync("../dotfiles/hop.json", box.path(SETTINGS));
  await box.cli(["setup"]);
  expect(box.read("dotfiles/real.json")).toContain("SessionEnd");
  expect([
    lstatSync(box.path(SETTINGS)).isSymbolicLink(),
    statSync(box.path(SETTINGS)).mode & 0o777,
  ]).toEqual([true, 0o640]);
  expect(readdirSync(box.path("dotfiles")).sort()).toEqual(["hop.json", "real.json"]);
});

test.each(['{"a": 1,}', "[]", '{"hooks": {"Stop": {}}}'])(
  "invalid settings %s change nothing",
  async (settings) => {
    const box = sandbox();
    box.write(SETTINGS, settings);
    expect(await box.attempt(["setup"])).toMatchObject({
      code: 1,
      err: expect.stringMatching(/settings.json is not valid: \S/),
    });
    expect([readdirSync(box.path(".claude")), box.read(SETTINGS)]).toEqual([
      ["settings.json"],
      settings,
    ]);
  },
);

test("replaces the plain command and the shell version's hook, and keeps the user's rules and pasted contract", async () => {
  const box = sandbox();
  const contract = await Bun.file(`${ROOT}/CLAUDE.md.snippet`).text();
  const Stop = [
    group("say done", "~/.claude/hooks/log-english-notes.sh"),
    group("bun ~/.claude/hooks/log-english-notes.ts || true"),
  ];
  box.write(SETTINGS, JSON.stringify({ hooks: { Stop } }, null, 2));
  box.write(CLAUDE_MD, contract);
  box.write(".claude/english-rules.md", "### mine\n");
  expect(await box.cli(["setup"])).toContain("keep your own ~/.claude/english-rules.md");
  expect(commandsOn(box, "Stop")).toEqual([
    "say done",
    expect.stringContaining("run-english-notes.sh"),
  ]);
  await box.cli(["setup", "--remove"]);
  expect([
    box.read(CLAUDE_MD),
    box.read(".claude/english-rules.md"),
    commandsOn(box, "Stop"),
  ]).toEqual([contract, "### mine\n", ["say done"]]);
});

test("keeps a command that does more than run the hook, and a database that a command names", async () => {
  const box = sandbox();
  const plain = "bun ~/.claude/hooks/log-english-notes.ts";
  box.write(
    SETTINGS,
    JSON.stringify({
      hooks: {
        Stop: [group(`ENGLISH_NOTES_DB=~/mine.db ${plain}`)],
        SessionEnd: [group(`${plain}; sync`)],
      },
    }),
  );
  await box.cli(["setup"]);
  expect(commandsOn(box, "SessionEnd")).toEqual([`${plain}; sync`]);
  await runStop(box, "elsewhere");
  box.db = box.path("mine.db");
  expect(box.wrongs()).toEqual(["elsewhere"]);
});

test("--show-payload leaves the display hook out, and CLAUDE_CONFIG_DIR moves only Claude's files", async () => {
  const box = sandbox();
  const env = { CLAUDE_CONFIG_DIR: box.path("work") };
  await box.cli(["setup"], { env });
  await box.cli(["setup", "--show-payload"], { env });
  expect(Object.keys(JSON.parse(box.read("work/settings.json")).hooks)).toEqual([
    "Stop",
    "SessionEnd",
    "SessionStart",
    "UserPromptSubmit",
  ]);
  expect([box.read("work/CLAUDE.md"), box.read(SETTINGS), existsSync(box.db)]).toEqual([
    "@~/.claude/english-notes.md\n",
    "",
    true,
  ]);
  expect(await box.cli(["setup", "--remove"], { env })).toContain("keep the shared links");
  expect([
    box.read("work/CLAUDE.md"),
    existsSync(box.path(".claude/hooks/log-english-notes.ts")),
  ]).toEqual(["", true]);
});

test("the /english skill is linked for its profile, and its commands run", async () => {
  const box = sandbox();
  const env = { CLAUDE_CONFIG_DIR: box.path("work") };
  await box.cli(["setup"], { env });
  const skill = box.read("work/skills/english/SKILL.md");
  expect(skill).toContain("disable-model-invocation: true");
  const script = [...skill.matchAll(/^!`(.*)`/gm)].map(([, command]) => command).join(" && ");
  expect(script).not.toContain("$ARGUMENTS");
  const inProject = { env: { CLAUDE_PROJECT_DIR: box.project } };
  expect((await box.run(["sh", "-c", script], inProject)).code).toBe(0);
  await box.say(withNotes("my own slip", { wrong: "another", rule_id: "used-to" }));
  expect((await box.run(["sh", "-c", script], inProject)).out).toMatch(
    /make-vs-do: .*my own slip.*used-to: .*Watch out/s,
  );
  await box.cli(["setup", "--remove"], { env });
  expect(box.read("work/skills/english/SKILL.md")).toBe("");
});

test("the user's own english skill stays", async () => {
  const box = sandbox();
  box.write(".claude/skills/english/SKILL.md", "mine");
  expect(await box.cli(["setup"])).toContain("keep your own ~/.claude/skills/english/SKILL.md");
  await box.cli(["setup", "--remove"]);
  expect(box.read(".claude/skills/english/SKILL.md")).toBe("mine");
});

test("a second setup keeps --show-payload, and --remove forgets it", async () => {
  const box = await installed();
  const hides = async (...flags) => {
    await box.cli(["setup", ...flags]);
    return box.read(SETTINGS).includes("MessageDisplay");
  };
  expect([
    await hides("--show-payload"),
    await hides(),
    await hides("--remove"),
    await hides(),
  ]).toEqual([false, false, false, true]);
});
