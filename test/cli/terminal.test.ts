import { afterEach, describe, expect, test } from "bun:test";
import { lacks, sandbox } from "../support/sandbox.ts";
import { closeTerminals, openTerminal } from "../support/terminal.ts";
import { withNotes } from "../support/transcripts.ts";

afterEach(closeTerminals);

describe.skipIf(lacks("tmux"))("on a terminal", () => {
  const long = {
    wrong: "I did a mistake in the file that configures the whole build of 日本語",
    correct: "I made a mistake in the file that configures the whole build of 日本語",
    pt_calque: true,
  };

  test.each([50, 80, 140])("reports fit %d columns and keep every word", async (columns) => {
    const box = sandbox();
    await box.say(withNotes(long));
    for (const command of ["recent", "rule make-vs-do", "search mistake", "calques", "progress", "explain"]) {
      const terminal = openTerminal(box, command, { columns });
      await terminal.waitFor("exit 0");
      const widths = terminal
        .screen()
        .split("\n")
        .map((line) => Bun.stringWidth(line.trimEnd()));
      expect(Math.max(...widths), command).toBeLessThanOrEqual(columns);
      expect(terminal.screen(), command).toContain("日本語");
    }
  });

  test("changed words are coloured, counts get bars, and a rule its line; NO_COLOR is respected", async () => {
    const box = sandbox();
    await box.say(withNotes(long));
    const [rule, top] = [openTerminal(box, "rule make-vs-do"), openTerminal(box, "top", { env: "NO_COLOR=1" })];
    await Promise.all([rule.waitFor("exit 0"), top.waitFor("exit 0")]);
    expect(rule.screen()).toStartWith("make-vs-do: do a mistake → make a mistake");
    for (const word of ["\x1b[31mdid", "\x1b[32mmade"]) expect(rule.screen("-e")).toContain(word);
    expect(top.screen("-e")).toMatch(/make-vs-do +1 +█+/);
    expect(top.screen("-e")).not.toContain("\x1b");
  });

  test.each([
    ["n", ["mine"]],
    ["y", []],
  ])("forget --project asks first: %s", async (answer, left) => {
    const box = sandbox();
    await box.say(withNotes("mine"));
    const terminal = openTerminal(box, "forget --project shop");
    await terminal.waitFor("Erase shop and its 1 correction for good?");
    terminal.keys(answer, "Enter");
    await terminal.waitFor("exit 0");
    expect(box.wrongs()).toEqual(left);
  });

  test("bare eng-stats is one small screen, and calques shows each fix", async () => {
    const box = sandbox();
    await box.say(withNotes({ wrong: "do a cake", correct: "make a cake", pt_calque: true }));
    const [status, calques] = [openTerminal(box, ""), openTerminal(box, "calques")];
    await Promise.all([status.waitFor("exit 0"), calques.waitFor("exit 0")]);
    expect(status.screen()).toMatch(/^This week .*Focus +make-vs-do.*1 card waiting.*Next +eng-stats drill/s);
    expect(calques.screen()).toStartWith("make-vs-do: 1 mistake\n- do a cake → make a cake");
    expect(await box.cli([])).toStartWith("Usage:");
  });

  test("rule groups repeats, and keeps its heading on the screen", async () => {
    const box = sandbox();
    for (const _ of [1, 2, 3]) await box.say(withNotes("again"));
    await box.say(withNotes(...Array.from({ length: 30 }, (_, n) => `once ${n}`)));
    const terminal = openTerminal(box, "rule make-vs-do", { rows: 24 });
    await terminal.waitFor("exit 0");
    expect(terminal.screen()).toMatch(/^make-vs-do: .*\n\n +3× again → again fixed\n/);
    expect(terminal.screen()).toContain("22 more. To see all: eng-stats rule make-vs-do | less");
  });

  test("after a miss, stray text on a terminal does not answer the unseen next card", async () => {
    const box = sandbox();
    await box.say(withNotes("second", "first"));
    const terminal = openTerminal(box, "drill 3");
    await terminal.waitFor("first\n>");
    terminal.keys("no idea", "Enter", "oops", "Enter", "second fixed", "Enter", "/quit", "Enter");
    await terminal.waitFor("1 missed, 1 right.");
  });

  test("drill has line editing, holds no lock while it waits, and keeps its answers on Ctrl-C", async () => {
    const box = sandbox();
    await box.say(withNotes("other", { wrong: "do a cake", correct: "make a cake" }));
    const terminal = openTerminal(box, "drill");
    await terminal.waitFor("do a cake\n>");
    await box.say(withNotes("meanwhile"));
    terminal.keys("ake a cakex", "BSpace", "C-a", "m", "Enter");
    await terminal.waitFor("other\n>");
    terminal.keys("C-c");
    await terminal.waitFor("exit 0");
    expect(box.notes().map(({ box }) => box)).toEqual([null, 1, null]);
  });
});
