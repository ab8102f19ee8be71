// Feeds invented conversations through the real hook, in a temporary HOME, and shows what the
// learner gets.
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { poisson, seededRandom } from "./support/random.ts";
import { CLI, removeSandboxes, sandbox } from "./support/sandbox.ts";
import { bullet, daysAgo, withNotes } from "./support/transcripts.ts";

// Earlier ones are drawn more often.
const SAMPLES = [
  [
    "preposition-plus-gerund",
    "run it before to merge",
    "run it before merging",
    true,
    "a preposition takes -ing",
  ],
  [
    "missing-subject",
    "Is possible to cache it?",
    "Is it possible to cache it?",
    true,
    "English needs a subject.",
  ],
  [
    "doubt-vs-question",
    "I have a doubt about hooks",
    "I have a question about hooks",
    true,
    "doubt is disbelief",
  ],
  [
    "preposition-plus-gerund",
    "without to restart the server",
    "without restarting the server",
    true,
    "a preposition takes -ing",
  ],
  [
    "make-vs-do",
    "I did a mistake in the config",
    "I made a mistake in the config",
    true,
    "mistakes are made",
  ],
  [
    "missing-subject",
    "I think is too slow",
    "I think it is too slow",
    true,
    "every clause needs a subject",
  ],
  [
    "dependent-preposition",
    "it depends of the cache",
    "it depends on the cache",
    true,
    "depend takes on",
  ],
  ["make-vs-do", "can you make a review?", "can you do a review?", true, "tasks are done"],
  [
    "irregular-verb",
    "I setted up the database",
    "I set up the database",
    false,
    "set is irregular",
  ],
  [
    "spelling",
    "we never recieve the event",
    "we never receive the event",
    false,
    "e before i after c",
  ],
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

const announce = (line) => console.log(`\n$ eng-stats ${line}`);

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

/** Asks for a clue, and then answers. A pipe does not echo what is typed, so this prints it. */
async function showDrill() {
  announce("drill 1");
  const drill = box.spawn([CLI, "drill", "1"]);
  let toType = null;
  for await (const line of createInterface({ input: Readable.fromWeb(drill.stdout) })) {
    const card = SAMPLES.find(({ wrong }) => line === `1/1  ${wrong}`);
    if (card) toType = ["?", card.correct];
    const typed = line === ">" ? toType.shift() : undefined;
    if (toType && line) console.log(`${line} ${typed ?? ""}`.trimEnd());
    if (line === "Right.") toType = null;
    if (typed) drill.stdin.write(`${typed}\n`);
  }
}

try {
  console.log("Everything below is sample data, fed through the real hook in a temporary HOME.");
  console.log(
    `\n> ${SAMPLES[1].wrong}\n\nYes, for one minute.\n\n## English Notes\n${bullet(SAMPLES[1])}`,
  );
  const chats = ["sample-api", "sample-shop"].map((name) =>
    box.session(undefined, `/samples/${name}`),
  );
  for (let day = DAYS; day >= 0; day--) {
    // One rule stops coming back, so that there is an old habit to show.
    const current = SAMPLES.filter(({ rule_id }) => day > 95 || rule_id !== "doubt-vs-question");
    for (let prompt = 14; prompt > 0; prompt--) {
      const drawn = Array.from(
        { length: poisson(random, 0.12 + (0.5 * day) / DAYS) },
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
  for (const line of ["top 2", "by-month --since 3w", "status"]) await show(line);
  await showDrill();
} finally {
  removeSandboxes();
}
