import { expect, test } from "bun:test";
import { COMMANDS } from "../../bin/cli/commands.ts";
import { CLI, sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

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

test("the help starts with the everyday commands, and fits 80 columns and 39 lines", async () => {
  const lines = (await sandbox().cli(["--help"])).split("\n");
  expect(lines.slice(2, 8).map((line) => line.trim().split(/ /)[0])).toEqual([
    "Every",
    "status",
    "drill",
    "explain",
    "progress",
    "",
  ]);
  expect(lines.length).toBeLessThan(40);
  expect(lines.filter((line) => line.length > 80)).toEqual([]);
});

test.each([
  ["words", "eng-stats rule portuguese-word"],
  ["lesson", "eng-stats explain"],
  ["practice", "eng-stats drill"],
])("%s is no command, and the error names %s", async (typed, meant) => {
  expect(await sandbox().attempt([typed])).toMatchObject({
    code: 2,
    err: expect.stringContaining(meant),
  });
});

test("every form that the help gives for --since works", async () => {
  const box = sandbox();
  const forms = /--since WHEN +(.*)/.exec(await box.cli(["top", "--help"]))[1].split(/, | or /);
  expect(forms.length).toBeGreaterThan(3);
  for (const form of forms) expect(await box.json(["top", "--since", form])).toEqual([]);
});
