// The replies here are model-written.
import { expect, test } from "bun:test";
import { extractCorrections } from "../support/notes.ts";
import { bullet, comment, correction, withNotes } from "../support/transcripts.ts";

const note = correction({ wrong: "do a mistake", correct: "make a mistake" });
const json = JSON.stringify(note);
const section = `## English Notes\n${bullet(note)}`;
const README = "```markdown\n# App\n```bash\nnpm i\n```\nThe end.\n```";
const prefixed = (prefix, text) => text.replace(/^/gm, prefix);

test.each([
  ["on one line", `Done. <!--english-notes [${json}]-->`],
  ["pretty-printed", comment(JSON.stringify([note], null, 4))],
  ["a lone object", comment(json)],
  ["a wrapper", comment(`{"notes":[${json}]}`)],
  ["trailing commas", comment(`[${json.replace("}", ",}")},]`)],
  ["junk items", comment(`[\nnull,\n{"why":"fine"},\n${json}\n]`)],
  ["a fence inside", comment(`\`\`\`json\n[${json}]\n\`\`\``)],
  ["a sentinel split over lines", `<!--\nenglish-notes\n[${json}]\n-->`],
  ["a pair of comments", `<!-- english-notes -->\n[${json}]\n<!-- /english-notes -->`],
  ["no closing sentinel", `<!-- english-notes\n[${json}]\n\nAnything else?`],
  ["cut off", `<!-- english-notes\n[${json},{"wrong":"hal`],
  [
    "bottomless nesting",
    comment(json.replace("}", `,"extra":${"[".repeat(99_999)}${"]".repeat(99_999)}}`)),
  ],
  ["CRLF", withNotes(note).replaceAll("\n", "\r\n")],
  [
    "other key names",
    comment('{"Original":"do a mistake","fix":"make a mistake","ruleId":"Make_VS_Do"}'),
  ],
  [
    "--> in a string",
    comment(JSON.stringify([{ ...note, explanation: 'do --> make, not "}" or \\' }])),
  ],
  ["after a quoted example", `\`\`\`\n${withNotes("example")}\n\`\`\`\n${withNotes(note)}`],
  ["after a fence in a list", `1. \`\`\`sh\n   ls\n   \`\`\`\n\n${withNotes(note)}`],
  ["after a README with a block inside", `${README}\n\n${withNotes(note)}`],
  [
    "after a README and a quoted example",
    `${README}\n\`\`\`\n${withNotes("example")}\n\`\`\`\n${withNotes(note)}`,
  ],
  [
    "after a fence that opens behind prose",
    `Run: \`\`\`bash\nls\n\`\`\`\n\`\`\`\n${withNotes("example")}\n\`\`\`\n${withNotes(note)}`,
  ],
  ["after a fence that never closes", `~~~sh\nls\n\n${withNotes(note)}`],
  [
    "with a fence inside, after one that never closes",
    `\`\`\`\nls\n${comment(`\`\`\`json\n[${json}]\n\`\`\``)}`,
  ],
  [
    "an item with no fix",
    `${section}\n${comment('[{"wrong":"do a mistake","rule_id":"make-vs-do"}]')}`,
  ],
  [
    "an item with no mistake",
    `${section}\n${comment('[{"correct":"make a mistake","rule_id":"make-vs-do"}]')}`,
  ],
  ["after a mention", `I add a <!-- english-notes marker.\n\n${withNotes(note)}`],
])("reads JSON: %s", (_, reply) => {
  expect(extractCorrections(reply)).toMatchObject([
    { wrong: note.wrong, correct: note.correct, rule_id: "make-vs-do" },
  ]);
});

test.each([
  ["no comment", section],
  ["a half item about other words", `${section}\n${comment('[{"wrong":"something else"}]')}`],
  ["broken JSON", `${section}\n${comment('[{"wrong":"do a "mistake","correct":"x"}]')}`],
  ["the comment in a fence", `${section}\n\`\`\`\n${comment(json)}\n\`\`\``],
  [
    "a bold heading and curly quotes",
    "**English notes:**\n1. “do a mistake” -> “make a mistake”: because",
  ],
  ["emphasis alone", "### 📝 English Notes\n* ~~do a mistake~~ → **make a mistake** — because"],
  [
    "a label and inner bold",
    '## English Notes\n- **Verb:** *"do a mistake"* → *"**make** a mistake"*. because',
  ],
  ["a later section", `${section}\n## Changes\n${bullet(correction("other"))}`],
])("falls back to bullets: %s", (_, reply) => {
  expect(extractCorrections(reply)).toMatchObject([
    { wrong: note.wrong, correct: note.correct, rule_id: "novel", explanation: "because" },
  ]);
});

test("a bullet that the JSON leaves out is stored, and one that quotes more is not stored twice", () => {
  const bullets = [
    correction({ wrong: "I always do a mistake", correct: "I always make a mistake" }),
    correction("second"),
  ].map(bullet);
  expect(
    extractCorrections(`## English Notes\n${bullets.join("\n")}\n${comment(json)}`),
  ).toMatchObject([
    { wrong: note.wrong, rule_id: "make-vs-do" },
    { wrong: "second", rule_id: "novel" },
  ]);
});

test("one broken object costs only its own rule", () => {
  const reply = `${section}\n${bullet(correction("second"))}\n${comment(`${json}\n{"wrong":"second","correct":oops}`)}`;
  expect(extractCorrections(reply).map(({ rule_id }) => rule_id)).toEqual(["make-vs-do", "novel"]);
});

test.each([
  ["a fence", `\`\`\`md\n${withNotes(note)}\n\`\`\``],
  ["a longer fence around a fence", `\`\`\`\`\n\`\`\`\n${withNotes(note)}\n\`\`\`\n\`\`\`\``],
  ["a tilde fence", `~~~\n${withNotes(note)}\n~~~`],
  ["inline code", `It looks for \`<!-- english-notes [${json}] -->\`.`],
  ["inline code over lines", `\`${comment(json)}\``],
  [
    "a bullet in inline code",
    `## English Notes\n- \`"do a mistake" → "make a mistake"\` is the form`,
  ],
  ["a block quote", prefixed("> ", withNotes(note))],
  ["indented code", prefixed("    ", withNotes(note))],
  ["dots", withNotes({ wrong: "...", correct: "…" })],
  ["a template", withNotes({ wrong: "<what I wrote>", correct: "<the fix>" })],
  ["no change", withNotes({ wrong: "all  fine", correct: "all fine " })],
  ["an empty list", comment("[]")],
  ["praise", '## English Notes\n- None. *"Could you check?"* is natural.'],
  ["another comment", `<!-- english-notes-config\n[${json}]\n-->`],
  ["other people's text", `## Changes\n${bullet(note)}`],
])("stores nothing from %s", (_, reply) => {
  expect(extractCorrections(reply)).toEqual([]);
});

test("optional fields have defaults, and string booleans count", () => {
  const read = (fields) =>
    extractCorrections(comment(JSON.stringify({ wrong: "a", correct: "b", ...fields })))[0];
  expect(read({})).toMatchObject({
    rule_id: "novel",
    category: null,
    pt_calque: 0,
    explanation: "",
  });
  expect(read({ rule_id: "used to" })).toMatchObject({ rule_id: "used-to", category: "grammar" });
  expect(["True", "false", null, 1].map((pt_calque) => read({ pt_calque }).pt_calque)).toEqual([
    1, 0, 0, 1,
  ]);
});

test.each([
  "<!-- english-notes\n",
  '<!-- english-notes [{"a\n',
  "<!-- english-notes [",
  "`` ` ",
  "```\n",
])("thousands of unclosed %j neither throw nor hide what follows", (mark) => {
  expect(extractCorrections(`${mark.repeat(400)}\n${withNotes(note)}`)).toMatchObject([
    { wrong: note.wrong },
  ]);
  expect(extractCorrections(mark.repeat(50_000))).toEqual([]);
});
