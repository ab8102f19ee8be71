// Scores a model's replies to prompts.jsonl through the real hook. The labels are model-labelled.
// Usage: bun test/contract/score.ts. replies.jsonl has {"id", "reply"} lines, and
// card-answers.jsonl has the [wrong, answer] pairs of a model that saw only the quoted words.
import { isCatchAll, loadRules, NOVEL } from "#lib/english/rules.ts";
import { grade } from "../../bin/cli/study/grading.ts";
import { readJsonl } from "../support/jsonl.ts";
import { removeSandboxes, sandbox } from "../support/sandbox.ts";

const prompts = readJsonl(import.meta.dir, "prompts.jsonl");

/** Whole words only, since "depend" is part of its own fix. */
function spanOf(words, text) {
  const start = text.search(new RegExp(`(?<!\\w)${RegExp.escape(words)}(?!\\w)`));
  return start < 0 ? undefined : { start, end: start + words.length };
}

function touches(note, mistake, prompt) {
  const [a, b] = [spanOf(note.wrong, prompt), spanOf(mistake.text, prompt)];
  return a && b && a.start < b.end && b.start < a.end;
}

/** A fix that only adds a word at one end still holds the mistake's words. */
const stillHas = (text, { text: words, fix }) => spanOf(words, text) && !spanOf(fix, text);

function fixes(note, mistake, prompt) {
  if (!touches(note, mistake, prompt)) return false;
  const { start, end } = spanOf(note.wrong, prompt);
  return !stillHas(prompt.slice(0, start) + note.correct + prompt.slice(end), mistake);
}

async function score() {
  const box = sandbox();
  const replies = new Map(
    readJsonl(import.meta.dir, "replies.jsonl").map(({ id, reply }) => [id, reply]),
  );
  const found = {
    notes: [],
    clear: [],
    missed: [],
    false: [],
    stillWrong: [],
    sizes: [],
    unwanted: [],
    spellings: [],
  };
  for (const { id, kind, prompt, mistakes } of prompts) {
    const reply = replies.get(id);
    await box.hook(box.session().turn(reply, { prompt, id }));
    const notes = box.sql("select wrong, correct, rule_id from notes where turn_id = ?", id);
    const clear = mistakes.filter(({ clear }) => clear);
    found.notes.push(...notes);
    found.clear.push(...clear);
    found.missed.push(
      ...clear.filter((mistake) => !notes.some((note) => fixes(note, mistake, prompt))),
    );
    found.false.push(
      ...notes.filter((note) => !mistakes.some((mistake) => touches(note, mistake, prompt))),
    );
    found.stillWrong.push(
      ...notes.filter(({ correct }) => clear.some((mistake) => stillHas(correct, mistake))),
    );
    const bullets = reply.match(/^- .*/gm) ?? [];
    for (const { text, spelling } of mistakes.filter(({ spelling }) => spelling)) {
      const isAlone = mistakes.every((other) => other.spelling === spelling);
      found.spellings.push({
        spelling,
        isAlone,
        hasBullet: bullets.some((line) => spanOf(text, line)),
      });
    }
    if (kind === "clean" || kind === "portuguese") found.unwanted.push(...notes);
    if (notes.length) found.sizes.push(reply.replace(/^Done\.\s*/, "").length);
  }
  return found;
}

const { notes, clear, missed, stillWrong, sizes, unwanted, ...found } =
  await score().finally(removeSandboxes);
const answers = new Map(readJsonl(import.meta.dir, "card-answers.jsonl"));
const grades = notes.map(
  ({ wrong, correct }) => grade(answers.get(wrong) ?? "", { wrong, corrects: [correct] }).kind,
);
const count = (kind) => grades.filter((other) => other === kind).length;
const rules = loadRules();
function withBullet(isWanted) {
  const some = found.spellings.filter(isWanted);
  return `${some.filter(({ hasBullet }) => hasBullet).length} of ${some.length}`;
}
console.log({
  stored: notes.length,
  underCatchAlls: notes.filter(({ rule_id }) => isCatchAll(rule_id, rules)).length,
  novel: notes.filter(({ rule_id }) => rule_id === NOVEL).length,
  charactersPerNotedReply: Math.round(sizes.reduce((a, b) => a + b) / sizes.length),
  clearFound: `${clear.length - missed.length} of ${clear.length}`,
  missed: missed.map(({ text }) => text),
  loneSlipsWithBullet: withBullet(({ spelling, isAlone }) => spelling === "slip" && isAlone),
  otherSlipsWithBullet: withBullet(({ spelling, isAlone }) => spelling === "slip" && !isAlone),
  believedWithBullet: withBullet(({ spelling }) => spelling === "believed"),
  withAlternatives: notes.filter(
    ({ wrong, correct }) => / \/ /.test(correct) && !/ \/ /.test(wrong),
  ).length,
  onCleanOrPortuguese: unwanted.length,
  onNoLabelledMistake: found.false.map(({ wrong }) => wrong),
  stillWrong: stillWrong.map(({ correct }) => correct),
  cardsSolved: `${count("right")} right and ${count("almost")} almost right, of ${notes.length}`,
  unsolved: notes
    .filter((_, at) => grades[at] !== "right")
    .map(({ wrong, correct }) => [correct, answers.get(wrong)]),
});
