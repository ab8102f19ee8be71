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

async function openPane(options) {
  const box = await installed();
  await box.say(withNotes(HACK));
  const client = await startClient(box, options);
  expect(await client.run("drill")).toEqual({});
  await client.until(() => client.screen().includes("1/10  this is a gambiarra"));
  return { box, client };
}

test("the pane is the terminal's drill, with styles for colours, and a second try", async () => {
  const { box, client } = await openPane();
  expect(client.commands).toMatchObject([{ name: "drill", immediate: true }]);
  expect(client.draw()).toContainEqual({ type: "Text", color: "yellow", children: "gambiarra" });
  await client.type("this is a trick\nhack", "Clue: this is a h___");
  expect(client.pinned()).toBe("1/10  this is a gambiarra");
  await client.type("hack", "2/10");
  expect(client.draw()).toContainEqual({ type: "Text", color: "green", children: "hack" });
  expect([client.screen().includes("\x1b"), box.results()]).toEqual([false, ["hinted"]]);
  expect(client.pinned()).toMatch(/^ {2}\+ this is a hack\n2\/10 .*$/);
  expect(client.field().label).toContain("Esc closes");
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
    { passedOn: { command: "drill", args: "" } },
    1,
  ]);
});

test.each([{ holdsProcesses: false }, { isPlaced: false }])(
  "a client with %j sends the user to the terminal, and keeps no process",
  async (options) => {
    const client = await startClient(await installed(), options);
    expect(await client.run("drill")).toEqual({
      text: expect.stringContaining("run eng-stats drill"),
      isTextDisplayOnly: true,
    });
    expect([client.isOpen(), client.children.filter(({ child }) => !child.killed)]).toEqual([
      false,
      [],
    ]);
  },
);

test("it takes a number, and keeps the last answer in view at the end", async () => {
  const { client } = await openPane();
  await client.run("drill", " 1 ");
  await client.until(() => client.screen().includes("1/1  this"));
  await client.type("hack", "9 questions left");
  expect([client.pinned(), client.children[0].child.killed]).toEqual(["  + this is a hack", true]);
  await client.run("drill", "no-such-rule");
  await client.until(() => client.screen().includes('unknown rule "no-such-rule"'));
});

test("an error of the client is told, and the drill goes on", async () => {
  const { client } = await openPane({ modelFails: true });
  await client.type("this is a workaround", "press Enter");
  await client.type("", "could not be asked: Error: refused");
  await client.type("hack", "2/10");
  await client.escape();
});

test("behind another pane, it leaves the prompt alone", async () => {
  const { client } = await openPane({ isShown: false });
  expect(await client.emit("prompt.edit", {})).toEqual({ passedOn: {} });
  await client.escape();
});

test("a line is sent only while the drill waits for one", async () => {
  const { box, client } = await openPane();
  await client.until(() => client.field().onSubmit("hack") ?? client.sent.length);
  client.field().onSubmit("typed too early");
  await client.until(() => client.screen().includes("2/10"));
  expect([client.sent, box.results()]).toEqual([["hack\n"], ["right"]]);
  await client.escape();
});

test("it takes the keys back after a resize, and no key reaches the prompt while it is open", async () => {
  const { client } = await openPane();
  for (const _ of [1, 2]) client.draw({ isFocused: false });
  expect([client.opens.length, client.children.length, client.isOpen()]).toEqual([2, 1, true]);
  const typed = { inputText: "a" };
  expect(await client.emit("prompt.edit", typed)).toEqual({ text: "", cursor: 0 });
  await client.escape();
  expect(await client.emit("prompt.edit", typed)).toEqual({ passedOn: typed });
});

test("it closes when a permission prompt has the keys, and its process ends", async () => {
  const { client } = await openPane();
  client.draw({ isFocused: false, isPromptCovered: true });
  await client.children[0].child.exited;
  await client.until(() => !client.isOpen());
  expect([client.opens.length, await client.emit("prompt.edit", {})]).toEqual([
    1,
    { passedOn: {} },
  ]);
});

test("when the mod is loaded again, its pane gets a new drill", async () => {
  const client = await startClient(await installed(), { pane: { id: "english-drill" } });
  await client.until(() => client.screen().includes("1/10"));
  expect(client.focuses).toEqual([{ requestId: "english-drill", key: client.field().key }]);
  await client.escape();
});

test("our comment is hidden, unless it is quoted or the user wants to see it", async () => {
  const box = await installed();
  const shown = async (text) =>
    (await startClient(box)).emit("ui.render", { component: "AssistantMessage", props: { text } })
      .passedOn.props.text;
  const quoted = `\`\`\`\n${withNotes("a")}\n\`\`\``;
  expect(await shown(withNotes("a"))).toEndWith("because");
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
