import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { isTeachable } from "#lib/english/rules.ts";
import { parseRules } from "#lib/english/rules-file.ts";
import { grade } from "../../bin/cli/study/grading.ts";
import { isAlreadyRight, readLesson } from "../../bin/cli/study/lessons.ts";
import { readJsonl } from "../support/jsonl.ts";
import { ROOT } from "../support/sandbox.ts";

const rules = new Map(
  parseRules(readFileSync(`${ROOT}/english-rules.md`, "utf8")).rules.map((rule) => [rule.id, rule]),
);
const teachable = [...rules.keys()].filter((id) => isTeachable(id, rules));
const sentences = teachable.flatMap((id) => readLesson(id)?.sentences ?? []);

const LISTS = ["false-friend", "verb-with-two-meanings", "literal-phrase"];

test("there is a lesson for each teachable rule and no other, and no sentence is used twice", () => {
  expect(readdirSync(`${ROOT}/bin/lessons`).sort()).toEqual(
    teachable.map((id) => `${id}.md`).sort(),
  );
  expect(new Set(sentences.map(({ wrong }) => wrong)).size).toBe(sentences.length);
});

test.each(teachable)(
  "%s is short and whole, and the grader tells its answers from its mistakes",
  (id) => {
    const { title, text, sentences } = readLesson(id);
    expect(title).toMatch(/^.{10,60}$/);
    expect(text.split(/\s+/).length).toBeLessThan(LISTS.includes(id) ? 220 : 150);
    expect(sentences.length).toBeGreaterThanOrEqual(12);
    expect(sentences.filter(isAlreadyRight).length * 6).toBeGreaterThanOrEqual(sentences.length);
    expect(sentences.filter(({ reason }) => !reason)).toEqual([]);
    for (const sentence of sentences) {
      expect(grade(sentence.wrong, sentence).kind, sentence.wrong).toBe(
        isAlreadyRight(sentence) ? "right" : "unchanged",
      );
      for (const answer of sentence.corrects)
        expect(grade(answer, sentence).kind, answer).toBe("right");
    }
  },
);

// The file has [sentence, answer] pairs from a model that saw only the sentences, shuffled.
test("95% of the blind answers are accepted", () => {
  const blind = new Map(readJsonl(ROOT, "test/fixtures/blind-answers.jsonl"));
  const accepted = sentences.filter(
    (sentence) => grade(blind.get(sentence.wrong) ?? "", sentence).kind === "right",
  );
  expect(accepted.length / sentences.length).toBeGreaterThanOrEqual(0.95);
});
