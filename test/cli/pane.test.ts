// /drill, in a stand-in for Claude Code.

import { expect, test } from "bun:test";
import { unlinkSync } from "node:fs";
import { startClient } from "../support/client.ts";
import { installed } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

const HACK = {
  wrong: "this is a gambiarra",
  correct: "this is a hack",
  rule_id: "portuguese-word",
};

async function openPane() {
  const box = await installed();
  await box.say(withNotes(HACK));
  const client = await startClient(box);
  expect(await client.run("drill")).toEqual({});
  await client.until(() => client.screen().includes("1/10  this is a gambiarra"));
  return { box, client };
}

test("the pane is the terminal's drill, with styles for colours, and a second try", async () => {
  const { box, client } = await openPane();
  expect(client.commands).toMatchObject([{ name: "drill", immediate: true }]);
  expect(client.draw()).toContainEqual({ type: "Text", color: "yellow", children: "gambiarra" });
  await client.type("this is a trick\nhack", "Clue: this is a h___");
  await client.type("hack", "2/10");
  expect(client.draw()).toContainEqual({ type: "Text", color: "green", children: "hack" });
  expect([client.screen().includes("\x1b"), box.results()]).toEqual([false, ["hinted"]]);
  const pinned = client.draw()[0].children.filter(({ flexShrink }) => flexShrink === 0);
  expect(JSON.stringify(pinned)).toMatch(/2\/10.*"Input"/);
  await client.escape();
});

test("Esc ends the process, and /drill goes on with what is left of today", async () => {
  const { box, client } = await openPane();
  await client.type("hack", "2/10");
  await box.say(withNotes("no lock is held"));
  await client.escape();
  expect([client.children[0].child.signalCode, box.notes().length]).toEqual(["SIGTERM", 2]);
  await client.run("drill");
  await client.until(() => client.screen().includes("1/9  no lock is held"));
  await client.type("/quit", "9 questions left");
  await client.until(() => client.field().label.includes("Esc"));
  await client.escape();
});

test("it asks through the conversation's own model, and needs no claude", async () => {
  const { box, client } = await openPane();
  box.installJudge("echo no");
  await client.type("this is a workaround", "press Enter");
  await client.type("", "2/10");
  expect(client.requests).toEqual([
    {
      model: "its-model",
      effort: "low",
      timeoutMs: 30_000,
      system: expect.stringContaining("You mark"),
      prompt: expect.stringContaining("a workaround"),
    },
  ]);
  expect([box.results(), box.read("judge-args")]).toEqual([["right"], ""]);
  expect(client.screen()).not.toContain("stored_fix");
  await client.escape();
});

test("the user's own /drill stays theirs", async () => {
  const client = await startClient(await installed(), { commands: [{ name: "drill" }] });
  expect([await client.run("drill"), client.commands.length]).toEqual([
    { passedOn: { command: "drill" } },
    1,
  ]);
});

test("a client that cannot hold a process sends the user to the terminal", async () => {
  const client = await startClient(await installed(), { holdsProcesses: false });
  await client.run("drill");
  expect([client.isOpen(), client.toasts]).toEqual([
    false,
    [expect.stringContaining("run eng-stats drill")],
  ]);
});

test("our comment is hidden, unless it is quoted or the user wants to see it", async () => {
  const box = await installed();
  const shown = async (text) =>
    (await startClient(box)).emit("ui.render", { component: "AssistantMessage", props: { text } })
      .passedOn.props.text;
  const quoted = `\`\`\`\n${withNotes("a")}\n\`\`\``;
  expect(await shown(withNotes("a"))).toEndWith("because\n");
  expect(await shown(quoted)).toBe(quoted);
  await box.cli(["setup", "--show-payload"]);
  expect(await shown(withNotes("a"))).toBe(withNotes("a"));
});

const policy = (settings) => (box) =>
  box.write(".claude/remote-settings.json", JSON.stringify(settings));

test.each([
  ["needs Claude Code 2.1.336", (box) => box.installClient("2.1.335")],
  ["not linked", (box) => unlinkSync(box.path(".claude/skills/english-drill"))],
  ["of your own", (box) => box.write(".claude/commands/drill.md", "A fire drill")],
  ["strictKnownMarketplaces", policy({ strictKnownMarketplaces: [] })],
  ["enabledPlugins", policy({ enabledPlugins: { "english-drill@skills-dir": false } })],
])("doctor says %p, and status sends the user to the terminal", async (detail, sabotage) => {
  const box = await installed();
  expect(await box.cli(["status"])).toContain("Type /drill");
  sabotage(box);
  expect((await box.json(["doctor"])).find(({ check }) => check === "pane").detail).toContain(
    detail,
  );
  expect(await box.cli(["status"])).toContain("In a terminal, run eng-stats drill");
});
