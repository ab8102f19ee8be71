import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

const LOCAL = ".claude/english-rules.local.md";
const byId = async (box) =>
  Object.fromEntries((await box.json(["rules"])).map((rule) => [rule.rule_id, rule]));

test("a proposed id becomes the user's own rule", async () => {
  const box = sandbox();
  await box.say(
    withNotes({ wrong: "in the feira", rule_id: "novel:Feira_Word", category: undefined }),
  );
  expect(await box.json(["rule", "novel"])).toMatchObject([{ proposed: "feira-word" }]);
  box.write(LOCAL, "\ufeff## vocabulary\r\n- feira-word: feira → market (translate it)\r\n");
  await box.cli(["retag", "feira-word", "--from", "feira-word"]);
  await box.say(withNotes({ wrong: "to the feira", rule_id: "feira-word" }));
  expect((await byId(box))["feira-word"]).toEqual({
    rule_id: "feira-word",
    category: "vocabulary",
    rule: "feira → market (translate it)",
    hits: 2,
    own: true,
  });
  expect(await box.cli(["rules"])).toMatch(
    /^vocabulary\n(.+\n)+ +2 {2}feira-word \(yours\): .*english-rules.local.md/ms,
  );
});

test("a reworded rule keeps its category, and the others stay", async () => {
  const box = sandbox();
  const bundled = await byId(box);
  box.write(LOCAL, "## mine\n- make-vs-do: fazer → make or do\n");
  const reworded = { ...bundled["make-vs-do"], rule: "fazer → make or do", own: true };
  expect(await byId(box)).toEqual({ ...bundled, "make-vs-do": reworded });
  expect(Object.values(bundled).filter(({ own, hits }) => own || hits)).toEqual([]);
});

test("the user's own whole file still replaces the bundled one", async () => {
  const box = sandbox();
  box.write(".claude/english-rules.md", "## grammar\n- used-to: a → b\n- mine: c → d\n");
  box.write(LOCAL, "- more: e → f\n");
  const listed = (await box.json(["rules"])).map(({ rule_id, own }) => [rule_id, own]);
  expect(listed).toEqual([
    ["used-to", false],
    ["mine", true],
    ["more", true],
  ]);
});
