// Feeds invented conversations through the real hook, in a temporary HOME, and shows what the learner gets.
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { readLesson } from "../bin/cli/study/lessons.ts";
import { poisson, seededRandom } from "./support/random.ts";
import { CLI, removeSandboxes, sandbox } from "./support/sandbox.ts";
import { comment, daysAgo, withNotes } from "./support/transcripts.ts";

// Earlier ones are drawn more often.
const SAMPLES = [
  ["preposition-plus-gerund", "run it before to merge", "run it before merging", true, "a preposition takes -ing"],
  ["missing-subject", "Is possible to cache it?", "Is it possible to cache it?", true, "English needs a subject"],
  [
    "preposition-plus-gerund",
    "without to restart the server",
    "without restarting the server",
    true,
    "a preposition takes -ing",
  ],
  ["make-vs-do", "I did a mistake in the config", "I made a mistake in the config", true, "mistakes are made"],
  ["missing-subject", "I think is too slow", "I think it is too slow", true, "every clause needs a subject"],
  ["dependent-preposition", "it depends of the cache", "it depends on the cache", true, "depend takes on"],
  ["make-vs-do", "can you make a review?", "can you do a review?", true, "tasks are done"],
  ["irregular-verb", "I setted up the database", "I set up the database", false, "set is irregular"],
  ["doubt-vs-question", "I have a doubt about hooks", "I have a question about hooks", true, "doubt is disbelief"],
  ["spelling", "we never recieve the event", "we never receive the event", false, "e before i after c"],
].map(([rule_id, wrong, correct, pt_calque, explanation]) => ({
  rule_id,
  wrong,
  correct,
  pt_calque,
  explanation,
  category: undefined,
}));

const CLEAN = "Please look at the failing test and tell me what you would change first.";
const DAYS = 150;

const box = sandbox();
const random = seededRandom("demo");

const announce = (line) => console.log(`\n$ eng-stats ${line}    # sample data`);

async function show(line) {
  const { TZ, TERM, NO_COLOR } = process.env;
  announce(line);
  const command = box.spawn([CLI, ...line.split(" ")], {
    stdout: "inherit",
    stderr: "inherit",
    env: { TZ, TERM, NO_COLOR },
  });
  if (await command.exited) process.exitCode = 1;
}

/** Answers each question as it comes. A pipe does not echo what is typed, so this prints it. */
async function showDrill() {
  announce("drill 6");
  const answers = new Map(SAMPLES.map(({ wrong, correct }) => [wrong, correct]));
  for (const rule of new Set(SAMPLES.map(({ rule_id }) => rule_id))) {
    for (const { wrong, corrects } of readLesson(rule)?.sentences ?? [])
      answers.set(wrong, corrects[0] === wrong ? "ok" : corrects[0]);
  }
  const drill = box.spawn([CLI, "drill", "6"]);
  let toType = [];
  for await (const line of createInterface({ input: Readable.fromWeb(drill.stdout) })) {
    const [, label, sentence] = /^(\d+\/\d+|Again) {2}(.+)/.exec(line) ?? [];
    // The learner takes a hint on the second question, and gives up on the fourth.
    if (label)
      toType = { "2/6": ["?", answers.get(sentence)], "4/6": ["?", "?", ""] }[label] ?? [answers.get(sentence)];
    const typed = line === ">" || line === "Missed." ? toType.shift() : undefined;
    console.log(`${line} ${typed ?? ""}`.trimEnd());
    if (typed !== undefined) drill.stdin.write(`${typed}\n`);
  }
}

try {
  console.log("Everything below is sample data, fed through the real hook in a temporary HOME.");
  const chats = ["sample-api", "sample-shop"].map((name) => box.session(undefined, `/samples/${name}`));
  for (let day = DAYS; day >= 0; day -= day > 14 ? 3 : 1) {
    // One rule stops coming back, so that there is a win to show.
    const current = SAMPLES.filter(({ rule_id }) => day > 75 || rule_id !== "doubt-vs-question");
    for (let prompt = 16; prompt > 0; prompt--) {
      const drawn = Array.from(
        { length: poisson(random, 0.2 + (0.5 * day) / DAYS) },
        () => current[Math.floor(random() ** 1.6 * current.length)],
      );
      const text = [CLEAN, ...drawn.map(({ wrong }) => wrong)].join(" ");
      chats[day % 2].turn(drawn.length ? withNotes(...drawn) : "Done.", {
        prompt: text,
        at: daysAgo(day + prompt / 100),
      });
    }
  }
  for (const chat of chats) await box.hook(chat.end);
  for (const line of ["status", "explain", "progress", "top 5", "calques 2", "by-month"]) await show(line);
  await showDrill();
  console.log("\nA judged answer in the quiz of /english counts too:");
  await box.say(`Right!\n\n${comment('[{"practice":"missing-subject","right":true}]')}`, { prompt: "It is raining" });
  await show("status --short");
} finally {
  removeSandboxes();
}
