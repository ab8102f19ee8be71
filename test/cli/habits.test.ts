import { afterAll, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { COMMANDS } from "../../bin/cli/commands.ts";
import { CLI, lacks, sandbox } from "../support/sandbox.ts";
import { closeTerminals, openTerminal } from "../support/terminal.ts";
import { daysAgo, withNotes } from "../support/transcripts.ts";

afterAll(closeTerminals);

const storeSome = (box) => box.say(withNotes(...Array.from({ length: 15 }, (_, n) => `slip ${n}`)));
/** What an example takes for granted. */
const NEEDS = {
  forget: storeSome,
  retag: storeSome,
  backfill: storeSome,
  doctor: (box) => box.cli(["setup"]),
  import: (box) => box.run(["sh", "-c", '"$0" export | tee laptop.jsonl > desktop.jsonl', CLI]),
};

test.each(Object.keys(COMMANDS))(
  "%s --help shows that command, with an example that works",
  async (name) => {
    const box = sandbox();
    const help = await box.cli([name, "--help"]);
    expect(help).toStartWith(`Usage: eng-stats ${name}`);
    await NEEDS[name]?.(box);
    const [, example] = /Example:\n +eng-stats ([^|>\n]*)/.exec(help);
    expect(await box.run(["sh", "-c", `"$0" ${example}`, CLI])).toMatchObject({ code: 0 });
  },
);

test("help NAME is the same as NAME --help, and as -h", async () => {
  const box = sandbox();
  const help = await box.cli(["drill", "--help"]);
  expect([await box.cli(["help", "drill"]), await box.cli(["drill", "-h"])]).toEqual([help, help]);
});

test("the help starts with the everyday commands, and fits 80 columns", async () => {
  const lines = (await sandbox().cli(["--help"])).split("\n");
  expect(lines.slice(2, 8).map((line) => line.trim().split(/ /)[0])).toEqual([
    "Every",
    "status",
    "drill",
    "explain",
    "progress",
    "",
  ]);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
});

test("--rule, --since today and --since 2w filter the reports", async () => {
  const box = sandbox();
  await box.say(withNotes("old"), { at: daysAgo(15) });
  await box.say(withNotes("newer"), { at: daysAgo(13) });
  await box.say(withNotes({ wrong: "today", rule_id: "used-to" }));
  const recent = async (...flags) =>
    (await box.json(["recent", ...flags])).map(({ wrong }) => wrong);
  expect(await recent("--since", "today")).toEqual(["today"]);
  expect(await recent("--since", "2w", "--until", "today")).toEqual(["today", "newer"]);
  expect(await recent("--rule", "make-vs-do")).toEqual(["newer", "old"]);
  expect((await box.attempt(["recent", "--rule", "make-vs-d"])).err).toContain(
    "did you mean make-vs-do?",
  );
});

test("a project that matches nothing gets a suggestion, on stderr only", async () => {
  const box = sandbox();
  await box.say(withNotes("a"));
  const err = expect.stringContaining("did you mean shop?");
  expect(await box.attempt(["top", "--project", "shpo", "--json"])).toEqual({
    code: 0,
    out: "[]\n",
    err,
  });
  expect((await box.attempt(["top", "--project", "shop"])).err).toBe("");
});

for (const [shell, flags, load] of [
  ["bash", "--norc", 'eval "$(eng-stats completion bash)"'],
  ["zsh", "-f", 'autoload -U compinit && compinit -u; eval "$(eng-stats completion zsh)"'],
  ["fish", "--no-config", "eng-stats completion fish | source"],
]) {
  test.skipIf(lacks(shell) || lacks("tmux"))(`Tab completes in ${shell}`, async () => {
    const box = sandbox();
    symlinkSync(CLI, `${box.root}/bin/eng-stats`);
    box.write(".claude/english-rules.local.md", "- feira-word: feira → market\n");
    box.write("laptop.jsonl", "");
    const terminal = openTerminal(box, flags, {
      program: Bun.which(shell),
      columns: 120,
      env: "cd;",
    });
    terminal.keys(`${load}; echo lo''aded`, "Enter");
    await terminal.waitFor("loaded");
    for (const [typed, completed] of [
      ["by-m", "by-month"],
      ["explain present-p", "explain present-perfect"],
      ["drill --ru", "drill --rule"],
      ["recent --rule feir", "recent --rule feira-word"],
      ["export --format an", "export --format anki"],
      ["import lap", "import laptop.jsonl"],
    ]) {
      terminal.keys("C-u", `eng-stats ${typed}`, "Tab");
      await terminal.waitFor(`eng-stats ${completed}`);
    }
  });
}
