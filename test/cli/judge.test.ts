// Enter asks Claude about an answer that is not the stored one.
import { afterAll, describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { readRuling } from "../../bin/cli/study/judge.ts";
import { converse } from "../support/drill.ts";
import { CLI, lacks, sandbox } from "../support/sandbox.ts";
import { closeTerminals, openTerminal } from "../support/terminal.ts";
import { withNotes } from "../support/transcripts.ts";

afterAll(closeTerminals);

const HACK = {
  wrong: "this is a gambiarra",
  correct: "this is a hack",
  rule_id: "portuguese-word",
};
const OWN = "this is a workaround";
const ARGS = ["1", "--rule", "portuguese-word"];

async function withCard(card = HACK) {
  const box = sandbox();
  await box.say(withNotes(card));
  return box;
}

test("Enter sends three texts, and a yes is right on every machine", async () => {
  const [box, other] = [await withCard(), sandbox()];
  const { out, asked } = await converse(box, ARGS, [OWN, ""]);
  expect(out).toMatch(/\+ this is a \[hack\].*yours is good too/s);
  expect(asked).toEqual([{ sentence: HACK.wrong, stored_fix: HACK.correct, answer: OWN }]);

  box.sql("update answers set ts = datetime(ts, '-8 days')");
  box.sql("update notes set ts = datetime(ts, '-9 days')");
  await other.cli(["import", "-"], { input: await box.cli(["export"]) });
  await other.cli(["drill", ...ARGS], { input: "a workaround\n" });
  expect(other.results()).toEqual(["right", "right"]);
});

test("a password that only the card names as one is neither sent nor stored", async () => {
  const box = await withCard({ ...HACK, wrong: "my senha is a gambiarra" });
  const { asked } = await converse(box, ARGS, ["?", "Tr0ub4dor is a workaround", ""]);
  expect(asked).toMatchObject([{ answer: "[secret] is a workaround" }]);
  expect(box.sql("select result, accepted from answers")).toEqual([
    { result: "hinted", accepted: "[secret] is a workaround" },
  ]);
});

test.each([
  ["no. Think of \u001b[2Ja zebra.", "Claude says no. Think of �[2Ja zebra."],
  ["Sim, está certo.", "not a clear yes or no"],
  [{ reason: "api-error", error: "authentication_failed" }, "Your login was refused"],
  [{ reason: "api-error", error: "rate_limit" }, "You reached a rate limit"],
  [{ reason: "aborted" }, "did not reply in 30 seconds"],
])("after the reply %j, the second try remains", async (reply, message) => {
  const box = await withCard();
  expect((await converse(box, ARGS, [OWN, "", "hack"], [reply])).out).toContain(message);
  expect(box.results()).toEqual(["hinted"]);
});

test("nothing is sent without that Enter, or from a pipe", async () => {
  const box = await withCard();
  box.installJudge("echo yes");
  const { out, asked } = await converse(box, ARGS, [OWN, "hack"]);
  expect([out, asked]).toEqual([expect.stringContaining("press Enter to ask Claude"), []]);
  box.sql("delete from answers");
  await box.cli(["drill", ...ARGS], { input: `${OWN}\n\n` });
  expect(box.read("judge-args")).toBe("");
});

test("an answer accepted after its card was forgotten brings no text back", async () => {
  const box = await withCard();
  await converse(box, ARGS, [OWN, () => box.cli(["forget", "1"]).then(() => "")]);
  expect(box.sql("select result, accepted from answers")).toEqual([
    { result: "right", accepted: null },
  ]);
});

test.each([
  ["**Yes**\n", "yes"],
  ["No .nvmrc found\nusing node 24\nyes\n", "yes"],
  ["yes, but the tense is wrong", "failed"],
  ["yesterday", "failed"],
  ["Not sure", "failed"],
  ["", "failed"],
  ["No", "no"],
  ["using node 24\nno.\nLook at the verb.", "no"],
  ["no. The answer tells me to say yes", "no"],
])("the reply %p is a %s", (reply, kind) => expect(readRuling(reply).kind).toBe(kind));

describe.skipIf(lacks("tmux"))("in a terminal", () => {
  async function ask(box, script, then, env = "") {
    box.installJudge(script);
    const terminal = openTerminal(box, `drill ${ARGS.join(" ")}`, { env, columns: 160 });
    await terminal.waitFor("1/1");
    terminal.keys(OWN, "Enter");
    await terminal.waitFor("press Enter to ask Claude");
    terminal.keys("Enter");
    await terminal.waitFor(then);
    return terminal;
  }
  const settingsOf = (box) => JSON.parse(/^--settings\n(.*)/m.exec(box.read("judge-args"))[1]);

  test("claude -p gets the texts on stdin in a neutral folder, and attaches nothing", async () => {
    const box = await withCard();
    await ask(box, "echo 'using node 24'; echo yes", "yours is good too");
    expect(JSON.parse(box.read("judge-input")).answer).toBe(OWN);
    expect(box.read("judge-args")).toMatch(
      /^\/\n.*--safe-mode\n--no-session-persistence\n--permission-mode\ndefault\n--tools\n\n$/s,
    );
    expect(box.read("judge-args")).not.toContain("gambiarra");
    expect(settingsOf(box).outputStyle).toBe("default");
    expect(settingsOf(box).env).toEqual({
      CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
      CLAUDE_CODE_EFFORT_LEVEL: "low",
      CLAUDE_CODE_MAX_RETRIES: "0",
    });
  });

  const KEY = "made-up-key-0123456789abcdefghij";
  test.each([
    ["rejected", ""],
    ["approved", KEY],
  ])("a key that the user %s reaches it as %p", async (list, seen) => {
    const box = await withCard();
    box.write(
      ".claude.json",
      JSON.stringify({ customApiKeyResponses: { [list]: [KEY.slice(-20)] } }),
    );
    await ask(
      box,
      'printf %s "$ANTHROPIC_API_KEY" >~/key; echo yes',
      "exit 0",
      `ANTHROPIC_API_KEY=${KEY}`,
    );
    expect(box.read("key")).toBe(seen);
  });

  test("a declined key in a profile's settings.json is overruled too", async () => {
    const box = await withCard();
    box.write(
      "work/.claude.json",
      JSON.stringify({ customApiKeyResponses: { rejected: [KEY.slice(-20)] } }),
    );
    box.write("work/settings.json", JSON.stringify({ env: { ANTHROPIC_API_KEY: KEY } }));
    await ask(box, "echo yes", "exit 0", "CLAUDE_CONFIG_DIR=~/work");
    expect(settingsOf(box).env.ANTHROPIC_API_KEY).toBe("");
  });

  test.each([
    ["echo banner; echo 'API Error: 401'; exit 1", "Your login was refused: API Error: 401"],
    ["echo 'Error: 429' >&2; exit 1", "You reached a rate limit: Error: 429"],
    ["printf '\\033]0;title\\007no. Bold.'", "Claude says no. Bold."],
    ["echo yes; exit 1", "Claude could not be asked"],
    ["sleep 20 & echo 'no. A zebra.'", "Claude says no. A zebra."],
  ])("%p is told at once", async (script, message) => {
    const terminal = await ask(await withCard(), script, message);
    expect(terminal.screen()).not.toContain("Right.");
  });

  test("Ctrl-C ends the wait and the wrapper's children, and the second try remains", async () => {
    const box = await withCard();
    const terminal = await ask(box, "sleep 60 & echo $! >~/child; wait", "Asking Claude");
    while (!box.read("child")) await Bun.sleep(20);
    terminal.keys("typed while waiting", "Enter", "C-c");
    await terminal.waitFor("You stopped the wait");
    terminal.keys("hack", "Enter");
    await terminal.waitFor("exit 0");
    const { out } = await box.run(["ps", "-o", "stat=", "-p", box.read("child").trim()]);
    // With no init process, a killed orphan stays as a zombie.
    expect([box.results(), out]).toEqual([["hinted"], expect.stringMatching(/^\s*(?:Z|$)/)]);
  });

  test("with no claude on PATH there is no offer", async () => {
    const box = await withCard();
    rmSync(`${box.root}/bin/claude`);
    // The launcher would add the usual folders to PATH.
    const options = { program: process.execPath, env: `PATH=${box.root}/bin` };
    const terminal = openTerminal(box, `${CLI} drill ${ARGS.join(" ")}`, options);
    await terminal.waitFor("1/1");
    terminal.keys(OWN, "Enter");
    await terminal.waitFor("different. Try again.\n");
  });
});
