import { afterEach, describe, expect, test } from "bun:test";
import { CLI, lacks, sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

const servers = [];
afterEach(() => {
  for (const tmux of servers.splice(0)) tmux("kill-server");
});

/** Runs eng-stats in a real terminal. The word "exit" and the exit code follow its output. */
function openTerminal(box, args, { columns = 80, env = "" } = {}) {
  const socket = `english-notes-${crypto.randomUUID()}`;
  const tmux = (...words) =>
    Bun.spawnSync([Bun.which("tmux"), "-u", "-f", "/dev/null", "-L", socket, ...words], {
      env: box.env,
    }).stdout.toString();
  servers.push(tmux);
  tmux(
    "new-session",
    "-d",
    "-x",
    `${columns}`,
    "-y",
    "60",
    "sh",
    "-c",
    `${env} "$0" ${args}; echo "exit $?"; sleep 60`,
    CLI,
  );
  // -J rejoins lines that the terminal had to wrap, so an overlong one shows.
  const screen = (...flags) => tmux("capture-pane", "-p", "-J", ...flags);
  async function waitFor(text) {
    for (let tries = 0; tries < 400 && !screen().includes(text); tries++) await Bun.sleep(25);
    expect(screen()).toContain(text);
  }
  return { screen, waitFor, keys: (...keys) => tmux("send-keys", ...keys) };
}

describe.skipIf(lacks("tmux"))("on a terminal", () => {
  const long = {
    wrong: "I did a mistake in the file that configures the whole build of 日本語",
    correct: "I made a mistake in the file that configures the whole build of 日本語",
    pt_calque: true,
  };

  test.each([50, 80, 140])("reports fit %d columns and keep every word", async (columns) => {
    const box = sandbox();
    await box.say(withNotes(long));
    for (const command of ["recent", "rule make-vs-do", "search mistake", "calques", "progress"]) {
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
