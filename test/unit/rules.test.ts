import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { parseRules } from "#lib/english/rules-file.ts";
import { extractCorrections } from "../support/notes.ts";
import { ROOT, sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

const [rules, contract] = ["english-rules.md", "CLAUDE.md.snippet"].map((name) =>
  readFileSync(`${ROOT}/${name}`, "utf8"),
);

const SHELL_IDS =
  `preposition-plus-gerund explain-to-object make-changes-to make-vs-do capitalize-languages-nationalities
  this-these-agreement embedded-question-no-inversion past-participle-after-have then-vs-than latter-vs-later secure-vs-security
  missing-article preposition-on-vs-in used-to gerund-as-subject all-the-noun-order question-inversion-modals some-vs-a-singular
  search-vs-research-vs-look-into nationalities-job-adjectives-order turn-it-public-not-to-public double-consonant-before-ing
  misunderstand-prefix-glued third-person-singular-s less-vs-fewer-countable spelling`.split(/\s+/);

test("every line of the taxonomy is a rule with an example, and the shell version's ids remain", () => {
  const taxonomy = new Map(parseRules(rules).rules.map((rule) => [rule.id, rule]));
  expect(parseRules(rules).unread).toEqual([]);
  expect(taxonomy.size).toBe(rules.match(/^- /gm).length);
  expect(
    [...taxonomy.values()].filter(({ text, category }) => !category || !/. → ./.test(text)),
  ).toEqual([]);
  expect(SHELL_IDS.filter((id) => !taxonomy.has(id))).toEqual([]);
});

test("the contract fits its budget, and its fenced example is what the hook reads", () => {
  expect(rules.length + contract.length).toBeLessThanOrEqual(6500);
  expect(extractCorrections(contract)).toEqual([]);
  expect(extractCorrections(contract.split("```")[1])).toMatchObject([
    {
      wrong: "I setted up the app",
      rule_id: "irregular-verb",
      category: "grammar",
      explanation: "`set` never takes -ed.",
    },
  ]);
});

test.each([
  ["the bundled file", undefined, ["novel", "make-vs-do", "spelling"]],
  [
    "the user's file",
    "\ufeff## mine\r\n- my-rule: a → b (c)\r\n",
    ["my-rule", "novel", "spelling"],
  ],
  [
    "the shell layout",
    "## Grammar\n### my-rule\n- **wrong:** a\n- **note:** make-vs-do: no\n",
    ["my-rule", "novel", "spelling"],
  ],
  [
    "a remark in the shell layout",
    "### my-rule\n- make-vs-do: **not** this\n",
    ["my-rule", "novel", "spelling"],
  ],
  ["a file with no rules", "oops", ["my-rule", "make-vs-do", "spelling"]],
  ["an empty file", "", ["my-rule", "make-vs-do", "spelling"]],
])("ids are checked against %s", async (name, content, expected) => {
  const box = sandbox();
  if (content !== undefined) box.write(".claude/english-rules.md", content);
  await box.say(
    withNotes(
      ...["My_Rule", "make-vs-do", "spelling"].map((rule_id) => ({ wrong: rule_id, rule_id })),
    ),
  );
  expect(box.notes().map(({ rule_id }) => rule_id)).toEqual(expected);
  expect(JSON.parse(box.notes()[0].raw).rule_id).toBe("My_Rule");
  expect(box.log().includes("no rules")).toBe(/no rules|empty/.test(name));
});

test.each([
  "- be-agree:I am agree → I agree",
  "- be-agree : I am agree → I agree",
  "-be-agree: I am agree → I agree",
  "1. be-agree: I am agree → I agree",
  "  * **be-agree**: I am agree → I agree",
  "- `Be_Agree` — I am agree → I agree",
  "be-agree: I am agree → I agree",
  "### verbs\n- be-agree: I am agree → I agree",
  "### My verbs\n- **be-agree:** I am agree → I agree",
  "### state-verbs\n- be-agree: I am agree → I agree",
])("%j is a rule of its category", (line) => {
  expect(parseRules(`## grammar\n${line}\n`)).toEqual({
    rules: [{ id: "be-agree", category: "grammar", text: "I am agree → I agree" }],
    unread: [],
  });
});

test.each([
  "- be agree: a → b",
  "- be-agree a → b",
  "I am agree → I agree",
  "| be-agree | a → b |",
  "- be-agree",
])("%j is named by its line number", (line) => {
  expect(parseRules(`# Mine\nSome words of mine: read them.\n${line}`)).toEqual({
    rules: [],
    unread: [3],
  });
});

test("a subheading drops no rule, even one with no hyphen and no example", () => {
  expect(parseRules("## grammar\n### marks\n- punctuation: use commas").rules).toMatchObject([
    { id: "punctuation" },
  ]);
});

test("the shell version's rules read as sentences, and its list of categories is not rules", () => {
  const rule =
    "### age-with-be\n- **name:** Age takes be\n- **category:** grammar\n- **pt_calque:** true\n- **note:** Say I am 30.";
  const categories = "## Categories\n- `grammar` — the shape of a sentence\n- be-agree: a → b";
  expect(parseRules(`## Rules\n${rule}\n${categories}`)).toEqual({
    rules: [
      { id: "age-with-be", category: "grammar", text: "Age takes be. Say I am 30." },
      { id: "be-agree", category: null, text: "a → b" },
    ],
    unread: [],
  });
});
