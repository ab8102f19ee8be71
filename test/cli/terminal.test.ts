import { afterAll, describe, expect, test } from "bun:test";
import { CLI, lacks, sandbox } from "../support/sandbox.ts";
import { closeTerminals, openTerminal } from "../support/terminal.ts";
import { withNotes } from "../support/transcripts.ts";

afterAll(closeTerminals);

describe.skipIf(lacks("tmux"))("on a terminal", () => {
  const long = {
    wrong: "I did a mistake in the file that configures the whole build of 日本語",
    correct: "I made a mistake in the file that configures the whole build of 日本語",
    pt_calque: true,
  };

  test.each([50, 80, 140])("reports fit %d columns and keep every word", async (columns) => {
    const box = sandbox();
    await box.say(withNotes(long));
    for (const command of [
      "recent",
      "rule make-vs-do",
      "search mistake",
      "calques",
      "status",
      "explain",
    ]) {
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
    const [rule, top] = [
      openTerminal(box, "rule make-vs-do"),
      openTerminal(box, "top", { env: "NO_COLOR=1" }),
    ];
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
    await terminal.waitFor("Erase shop and its 1 mistake for good?");
    terminal.keys(answer, "Enter");
    await terminal.waitFor("exit 0");
    expect(box.wrongs()).toEqual(left);
  });

  test("bare eng-stats is one small screen, and calques shows each fix", async () => {
    const box = sandbox();
    await box.say(withNotes({ wrong: "do a cake", correct: "make a cake", pt_calque: true }));
    const [status, calques] = [openTerminal(box, ""), openTerminal(box, "calques")];
    await Promise.all([status.waitFor("exit 0"), calques.waitFor("exit 0")]);
    expect(status.screen()).toMatch(
      /^Practice +10 questions left today.*Focus +"Make" is .*\(make-vs-do\).*Next .*eng-stats drill/s,
    );
    expect(calques.screen()).toStartWith("make-vs-do: 1 mistake\n- do a cake → make a cake");
    expect(await box.cli([])).toBe(await box.cli(["status"]));
  });

  test("rule groups repeats, and keeps its heading on the screen", async () => {
    const box = sandbox();
    for (const _ of [1, 2, 3]) await box.say(withNotes("again"));
    await box.say(withNotes(...Array.from({ length: 30 }, (_, n) => `once ${n}`)));
    const terminal = openTerminal(box, "rule make-vs-do", { rows: 24 });
    await terminal.waitFor("exit 0");
    expect(terminal.screen()).toMatch(/^make-vs-do: .*\n\n +3× again → again fixed\n/s);
    expect(terminal.screen()).toContain(" more. To see all: eng-stats rule make-vs-do | less");
  });

  /** A drill of the user's own cards, and a way to type a line and wait for what follows it. */
  async function openDrill(...notes) {
    const box = sandbox();
    await box.say(withNotes(...notes.map((note) => ({ ...note, rule_id: "word-choice" }))));
    const terminal = openTerminal(box, "drill --rule word-choice", {
      env: "NO_COLOR=1",
      columns: 120,
    });
    await terminal.waitFor("1/");
    const type = (line, then) => {
      terminal.keys(line, "Enter");
      return terminal.waitFor(then);
    };
    return {
      box,
      terminal,
      type,
      results: box.results,
    };
  }
  const cake = { wrong: "do a cake", correct: "make a cake" };

  test("a mistake is marked, and a slip is shown before the second try", async () => {
    const { terminal, type, results } = await openDrill(cake);
    expect(terminal.screen()).toContain("1/1  [do] a cake");
    await type("", "Type the right text");
    await type("make a cakes", "You wrote: make a [cakes]");
    expect(terminal.screen()).not.toMatch(/wrong|missed|\+ /i);
    await type("cake", "exit 0");
    expect(results()).toEqual(["hinted"]);
  });

  test("a word list has each word once, with its latest sentence, and status points to it", async () => {
    const box = sandbox();
    const said = (thing, word) => ({
      wrong: `the ${thing} is a gargalo`,
      correct: `the ${thing} is a ${word}`,
      rule_id: "portuguese-word",
    });
    await box.say(
      withNotes(
        said("queue", "choke point"),
        said("cache", "bottleneck"),
        said("index", "bottleneck"),
      ),
    );
    const terminal = openTerminal(box, "rule portuguese-word");
    await terminal.waitFor(
      "\n\n  3× gargalo → bottleneck, choke point\n     the index is a gargalo (id 3)\nexit 0",
    );
    expect(await box.cli(["status"])).toContain("eng-stats rule portuguese-word");
    box.sql("update notes set ts = datetime(ts, '-31 days')");
    expect(await box.cli(["status"])).not.toContain("portuguese-word");
  });

  test("a paste answers only the question on the screen", async () => {
    const { terminal, type, results } = await openDrill({ wrong: "second" }, cake);
    await type("make a cake\nsecond fixed\nno idea", "2/2");
    await type("quit", "exit 0");
    expect([results(), terminal.screen().includes("Clue")]).toEqual([["right"], false]);
  });

  test("/forget shows the sentence and asks first", async () => {
    const { box, type } = await openDrill(cake);
    await type("/forget", 'Erase "do a cake" for good? [y/N]');
    await type("n", "Type the right text");
    expect(box.wrongs()).toEqual(["do a cake"]);
    await type("/forget", "/quit.\n> /forget\nErase");
    await type("y", "Forgotten");
    expect(box.wrongs()).toEqual([]);
  });

  test("a drill goes on after Ctrl-Z and fg", async () => {
    const terminal = openTerminal(sandbox(), "--norc -i", { program: Bun.which("bash") });
    for (const [keys, then] of [
      [[`${CLI} drill 2 --rule used-to`, "Enter"], "\n>"],
      [["C-z"], "Stopped"],
      [["fg", "Enter"], "used-to\n>"],
      [["/skip", "Enter"], "2/2"],
    ]) {
      terminal.keys(...keys);
      await terminal.waitFor(then);
    }
  });

  test("drill has line editing, holds no lock while it waits, and keeps its answers on Ctrl-C", async () => {
    const box = sandbox();
    await box.say(withNotes("other", { wrong: "do a cake", correct: "make a cake" }));
    const terminal = openTerminal(box, "drill 2");
    await terminal.waitFor("do a cake\n>");
    await box.say(withNotes("meanwhile"));
    terminal.keys("ake a cakex", "BSpace", "C-a", "m", "Enter");
    await terminal.waitFor("other ___\n>");
    terminal.keys("C-c");
    await terminal.waitFor("exit 0");
    expect(box.sql("select result from answers")).toEqual([{ result: "right" }]);
  });
});
