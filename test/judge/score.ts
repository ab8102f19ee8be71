// Scores the drill's judge on answers.jsonl, whose answers and labels are a model's.
// Usage: bun test/judge/score.ts [--live]. It reads the recorded replies, or asks your own Claude.
import { grade } from "../../bin/cli/study/grading.ts";
import { askClaude, readRuling } from "../../bin/cli/study/judge.ts";
import { readJsonl } from "../support/jsonl.ts";

const isLive = process.argv.includes("--live");

async function outcomeOf({ wrong, correct, answer, reply }) {
  if (grade(answer, { wrong, corrects: [correct] }, [], "marks").kind === "right")
    return "stored answer";
  const prompt = { waitFor: (work) => work(new AbortController().signal) };
  const ruling = isLive
    ? await askClaude(prompt, { wrong, correct }, answer)
    : readRuling(reply ?? "");
  return ruling.kind;
}

const table = {};
for (const row of readJsonl(import.meta.dir, "answers.jsonl")) {
  table[row.kind] ??= { "stored answer": 0, yes: 0, no: 0, failed: 0 };
  table[row.kind][await outcomeOf(row)]++;
}
console.table(table);
