import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { parseRules } from "../../hooks/lib/english/rules.ts";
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
  const taxonomy = parseRules(rules);
  expect(taxonomy.size).toBe(rules.match(/^- /gm).length);
  expect([...taxonomy.values()].filter(({ text, category }) => !category || !/ → .* \(.+\)$/.test(text))).toEqual([]);
  expect(SHELL_IDS.filter((id) => !taxonomy.has(id))).toEqual([]);
});

test("the contract fits its budget, and its fenced example is what the hook reads", () => {
  expect(rules.length + contract.length).toBeLessThanOrEqual(8000);
  expect(extractCorrections(contract)).toEqual([]);
  expect(extractCorrections(contract.split("```")[1])).toMatchObject([
    { wrong: "I setted up", rule_id: "irregular-verb" },
  ]);
});

test.each([
  ["the bundled file", undefined, ["novel", "make-vs-do", "spelling"]],
  ["the user's file", "\ufeff## mine\r\n- my-rule: a → b (c)\r\n", ["my-rule", "novel", "spelling"]],
  [
    "the shell layout",
    "## Grammar\n### my-rule\n- **wrong:** a\n- **note:** make-vs-do: no\n",
    ["my-rule", "novel", "spelling"],
  ],
  ["a remark in the shell layout", "### my-rule\n- make-vs-do: **not** this\n", ["my-rule", "novel", "spelling"]],
  ["a file with no rules", "oops", ["my-rule", "make-vs-do", "spelling"]],
  ["an empty file", "", ["my-rule", "make-vs-do", "spelling"]],
])("ids are checked against %s", async (name, content, expected) => {
  const box = sandbox();
  if (content !== undefined) box.write(".claude/english-rules.md", content);
  await box.say(withNotes(...["My_Rule", "make-vs-do", "spelling"].map((rule_id) => ({ wrong: rule_id, rule_id }))));
  expect(box.notes().map(({ rule_id }) => rule_id)).toEqual(expected);
  expect(JSON.parse(box.notes()[0].raw).rule_id).toBe("My_Rule");
  expect(box.log().includes("no rules")).toBe(/no rules|empty/.test(name));
});
