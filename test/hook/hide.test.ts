import { expect, test } from "bun:test";
import { extractCorrections } from "../support/notes.ts";
import { installed, ROOT, sandbox } from "../support/sandbox.ts";
import { comment, correction, withNotes } from "../support/transcripts.ts";

const run = (box, input) =>
  box.run([process.execPath, `${ROOT}/hooks/hide-english-notes.ts`], { input });

/** What the user sees when a reply arrives in these batches. */
async function shown(batches) {
  const box = sandbox();
  const show = async (delta, index) => {
    const { out } = await run(
      box,
      JSON.stringify({ delta, index, final: index === batches.length - 1 }),
    );
    return out ? JSON.parse(out).hookSpecificOutput.displayContent : delta;
  };
  return (await Promise.all(batches.map(show))).join("");
}

test("the comment is hidden however its lines are batched", async () => {
  const reply = `\`\`\`sh\nls\n\`\`\`\n${withNotes("A --> B")}`;
  const lines = reply.split(/(?<=\n)/);
  const splits = lines
    .slice(1)
    .map((_, at) => [lines.slice(0, at + 1).join(""), lines.slice(at + 1).join("")]);
  for (const batches of [[reply], lines, ...splits]) {
    expect((await shown(batches)).trimEnd(), JSON.stringify(batches)).toBe(
      reply.slice(0, reply.indexOf("<!--")).trimEnd(),
    );
  }
});

test.each([
  { wrong: "a", correct: "b", rule_id: "used-to" },
  { practice: "used-to", right: false },
  { practice: "used-to" },
])("%j is hidden line by line", async (item) => {
  expect(await shown(`Done.\n${comment(JSON.stringify([item]))}`.split(/(?<=\n)/))).toBe("Done.\n");
});

test("a reply with only the comment leaves no blank gap", async () => {
  const reply = `Done.\n\n${comment(JSON.stringify([correction({ wrong: "teh", rule_id: "spelling" })]))}`;
  const at = reply.indexOf("[");
  expect([await shown([reply]), await shown([reply.slice(0, at), reply.slice(at)])]).toEqual([
    "Done.\n",
    "Done.\n",
  ]);
});

test("other layouts are hidden within a batch, and text after them stays", async () => {
  const note = correction("a");
  expect(await shown([`A\n<!-- english-notes ${JSON.stringify([note])} -->\nB`])).toBe("A\nB");
  expect(await shown([`A\n${comment(JSON.stringify([note], null, 2))}\nB`])).toBe("A\nB");
});

test.each([
  ["<!-- english-notes [JSON] --> The table is gone.\n", " The table is gone.\n"],
  ["Done. <!--English_Notes: [JSON]-->", "Done. "],
  ['<!-- english-notes\n[JSON]\n-->\n"Quoted" and\n[a link](x)', '"Quoted" and\n[a link](x)'],
  ["<!-- english-notes -->\n[JSON]\n<!-- /english-notes -->\nBye", "Bye"],
  ["```\nls\n\n<!-- english-notes\n[JSON]\n-->", "```\nls\n"],
])("of %j, just what the reader takes is hidden", async (template, expected) => {
  const reply = template.replace("JSON", JSON.stringify(correction("a")));
  expect([await shown([reply]), extractCorrections(reply).length]).toEqual([expected, 1]);
});

test.each([
  [["<!-- a note\nto self\n-->"]],
  [["graph\n", "-->\n", "A --> B\n-->"]],
  [[`Like this:\n\`\`\`\n${withNotes("quoted")}\n\`\`\``]],
  [["It looks for `<!-- english-notes` in my reply."]],
  [["<!-- english-notes-config -->"]],
  [["<!-- english-notes is the tool's name -->\n", "<!-- english-notes.md: to do -->\n", "Bye"]],
  [["<!-- english-notes [see the README] -->"]],
  [["Data:\n", '{"wrong":"a","correct":"b","rule_id":"c"}\n', "Bye"]],
  [["Data:\n", '[{"wrong":3,"correct":7,"rule_id":"c","pt_calque":0,"score":1}]\n', "Bye"]],
  [["Data:\n", `${JSON.stringify([correction("a")])}\nThat is the line.`]],
  [['<!-- english-notes\n[{"wrong":"cut\nReal text, A --> B']],
  [["```json\n", '[{"wrong":"teh","correct":"the"}]\n', "```"]],
])("nothing else is hidden: %j", async (batches) => {
  expect(await shown(batches)).toBe(batches.join(""));
});

test("the launcher starts Bun only for a batch that may hold a part of the comment", async () => {
  const box = await installed();
  const show = async (delta) =>
    (await box.registered("MessageDisplay", { delta, index: 1, final: true })).out;
  const json = (item) => `${JSON.stringify([item])}\n-->`;
  for (const delta of [
    "-->",
    json({ practice: "a" }),
    json({ wrong: "$(exit) `x` \\ EOF", correct: "b" }),
  ]) {
    expect(await show(delta), delta).toContain('"displayContent":""');
  }
  box.write("spy/bun", "#!/bin/sh\necho started\n");
  await box.run([
    "sh",
    "-c",
    "chmod +x ~/spy/bun; ln -sf ~/spy/bun ~/.local/state/english-notes/bun",
  ]);
  const batches = [
    "It was wrong.\n",
    "<!-- english-notes\n",
    '[{"wrong":"a"}]\n',
    '[{"practice":"a"}]\n',
  ];
  expect(await Promise.all(batches.map(show))).toEqual(["", ...Array(3).fill("started\n")]);
});

test.each(["", "{", "null", '{"delta":7}'])("the payload %j gets no answer", async (input) => {
  expect(await run(sandbox(), input)).toEqual({ code: 0, out: "", err: "" });
});

test("the display hook leaves an SDK editor's reply alone, and still hides under claude -p", async () => {
  const box = await installed();
  const answers = ["sdk-ts", "sdk-py", "sdk-cli"].map((CLAUDE_CODE_ENTRYPOINT) =>
    box.registered(
      "MessageDisplay",
      { delta: withNotes("a"), final: true },
      { env: { CLAUDE_CODE_ENTRYPOINT } },
    ),
  );
  expect((await Promise.all(answers)).map(({ out }) => Boolean(out))).toEqual([false, false, true]);
});
