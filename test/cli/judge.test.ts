// Enter asks Claude about a first answer that is not the stored one.

import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { readRuling } from "../../bin/cli/study/judge.ts";
import { CLI, sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

const HACK = {
  wrong: "this is a gambiarra",
  correct: "this is a hack",
  rule_id: "portuguese-word",
};
const OWN = "this is a workaround";
const ARGS = ["drill", "1", "--rule", "portuguese-word"];

/**
 * Types each line when the drill waits for one, as the pane does. `meanwhile` runs before the last.
 */
async function converse(box, lines, meanwhile) {
  const drill = box.spawn([CLI, ...ARGS], { env: { ENGLISH_NOTES_PANE: "1", NO_COLOR: "1" } });
  const left = [...lines];
  let out = "";
  for await (const text of drill.stdout.pipeThrough(new TextDecoderStream())) {
    out += text;
    if (!out.endsWith("\n> ")) continue;
    if (left.length === 1) await meanwhile?.();
    drill.stdin.write(`${left.shift() ?? "/quit"}\n`);
    drill.stdin.flush();
  }
  return out;
}

async function withJudge(script) {
  const box = sandbox();
  await box.say(withNotes(HACK));
  box.installJudge(script);
  return box;
}

test("Enter sends three texts on stdin from a neutral folder, and a yes is right on every machine", async () => {
  const [box, other] = [await withJudge("echo yes"), sandbox()];
  expect(await converse(box, [OWN, ""])).toMatch(/\+ this is a \[hack\].*yours is good too/s);
  expect(JSON.parse(box.read("judge-input"))).toEqual({
    sentence: HACK.wrong,
    stored_fix: HACK.correct,
    answer: OWN,
  });
  expect(box.read("judge-args")).toMatch(
    /^\/\n.*--safe-mode\n--no-session-persistence\n--tools\n\n$/s,
  );
  expect(box.read("judge-args")).not.toContain("gambiarra");

  box.sql("update answers set ts = datetime(ts, '-8 days')");
  box.sql("update notes set ts = datetime(ts, '-9 days')");
  await other.cli(["import", "-"], { input: await box.cli(["export"]) });
  await other.cli(ARGS, { input: "a workaround\n" });
  expect(other.results()).toEqual(["right", "right"]);
});

test("a yes after a clue is stored as hinted, and a password is neither sent nor stored", async () => {
  const box = await withJudge("echo Yes.");
  await converse(box, ["?", "password=Tr0ub4dor is a workaround", ""]);
  expect(box.sql("select result, accepted from answers")).toEqual([
    { result: "hinted", accepted: "password=[secret] is a workaround" },
  ]);
  expect(box.read("judge-input")).not.toContain("Tr0ub4dor");
});

test.each([
  ["printf 'no. Think of \\033[2Ja zebra.'", "Claude says no. Think of �[2Ja zebra."],
  ["echo 'Not logged in'; exit 1", "Claude could not be asked: Not logged in"],
  ["echo yes; exit 1", "could not be asked"],
  ["echo 'Sim, está certo.'", "not a clear yes or no"],
])("after %p the second try remains, and Enter asks only once", async (script, message) => {
  const box = await withJudge(script);
  expect(await converse(box, [OWN, "", "", "hack"])).toContain(message);
  expect([box.results(), box.read("judge-input").split("stored_fix").length - 1]).toEqual([
    ["hinted"],
    1,
  ]);
});

test("nothing is sent without that Enter, for ok, or from a pipe", async () => {
  const box = await withJudge("echo yes");
  for (const line of ["ok", HACK.wrong]) {
    expect(await converse(box, [line, ""])).not.toContain("ask Claude");
    box.sql("delete from answers");
  }
  expect(await converse(box, [OWN, "hack"])).toContain("press Enter to ask Claude");
  box.sql("delete from answers");
  await box.cli(ARGS, { input: `${OWN}\n\n` });
  expect(box.read("judge-args")).toBe("");
});

test("with no claude on PATH there is no offer", async () => {
  const box = await withJudge("echo yes");
  rmSync(`${box.root}/bin/claude`);
  // The launcher would add the usual folders to PATH.
  const env = { ENGLISH_NOTES_PANE: "1", PATH: `${box.root}/bin` };
  const { out } = await box.run([process.execPath, CLI, ...ARGS], { env, input: `${OWN}\n` });
  expect(out).toContain("different. Try again.\n");
});

test("an answer accepted after its card was forgotten brings no text back", async () => {
  const box = await withJudge("echo yes");
  await converse(box, [OWN, ""], () => box.cli(["forget", "1"]));
  expect(box.sql("select result, accepted from answers")).toEqual([
    { result: "right", accepted: null },
  ]);
});

test.each([
  ["**Yes**\n", "yes"],
  ["yes, but the tense is wrong", "failed"],
  ["yesterday", "failed"],
  ["Not sure", "failed"],
  ["", "failed"],
  ["No", "no"],
  ["no. The answer tells me to say yes", "no"],
])("the reply %p is a %s", (reply, kind) => expect(readRuling(reply).kind).toBe(kind));
