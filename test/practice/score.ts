// Plays recorded /english conversations through the real hooks. One model taught, and another was
// the learner and listed its mistakes. A third saw only the marked cards, and answered them.
// Usage: bun test/practice/score.ts
import { withMistakeMarked, wordChange } from "../../bin/cli/study/clues.ts";
import { grade } from "../../bin/cli/study/grading.ts";
import { readJsonl } from "../support/jsonl.ts";
import { installed, removeSandboxes } from "../support/sandbox.ts";

async function play(turns) {
  const box = await installed();
  let chat = null;
  for (const { prompt, reply } of turns) {
    if (prompt.startsWith("/english")) chat = box.session();
    const stop = chat.turn(reply, { prompt });
    await box.registered("UserPromptSubmit", {
      ...stop,
      hook_event_name: "UserPromptSubmit",
      prompt,
    });
    await box.registered("Stop", stop);
  }
  await box.cli(["backfill"]);
  return { notes: box.notes(), wordsInRate: await box.wordsInRate() };
}

const turns = readJsonl(import.meta.dir, "turns.jsonl");
const { notes, wordsInRate } = await play(turns).finally(removeSandboxes);
const mistakes = readJsonl(import.meta.dir, "mistakes.jsonl");
const isPhrase = ({ rule_id }) => rule_id === "portuguese-word";
const fixes = ({ wrong, correct }, { text }) =>
  (wrong.includes(text) || text.includes(wrong)) && !` ${correct} `.includes(` ${text} `);
const timesKept = mistakes.map((mistake) => notes.filter((note) => fixes(note, mistake)).length);
const invented = notes.filter(
  (note) => !isPhrase(note) && !mistakes.some((one) => fixes(note, one)),
);

const answers = new Map(readJsonl(import.meta.dir, "card-answers.jsonl"));
const asked = (note) => withMistakeMarked(wordChange(note));
const isSolved = (note) =>
  grade(
    answers.get(asked(note)) ?? "",
    { wrong: note.wrong, corrects: [note.correct] },
    [],
    "marks",
  ).kind === "right";
const solved = (cards) => `${cards.filter(isSolved).length} of ${cards.length}`;
console.log({
  kept: `${timesKept.filter(Boolean).length} of ${mistakes.length}`,
  lost: mistakes.filter((_, at) => !timesKept[at]).map(({ text }) => text),
  doubled: timesKept.filter((times) => times > 1).length,
  invented: invented.map(({ wrong }) => wrong),
  wordsInRate,
  mistakeCardsSolved: solved(notes.filter((note) => !isPhrase(note))),
  phraseCardsSolved: solved(notes.filter(isPhrase)),
  unsolved: notes
    .filter((note) => !isSolved(note))
    .map((note) => [asked(note), note.correct, answers.get(asked(note))]),
});
