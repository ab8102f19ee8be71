// Feeds invented conversations through the real hook, in a temporary HOME, and shows what the learner gets.
import { poisson, seededRandom } from "./support/random.ts";
import { CLI, removeSandboxes, sandbox } from "./support/sandbox.ts";
import { daysAgo, withNotes } from "./support/transcripts.ts";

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

/** A pipe does not echo what is typed, so the answers are put back after their prompts. */
async function showDrill(answers) {
  announce("drill 3");
  const out = await box.cli(["drill", "3"], { input: `${answers.join("\n")}\n` });
  console.log(out.replace(/^>$/gm, () => `> ${answers.shift()}`).trimEnd());
}

try {
  console.log("Everything below is sample data, fed through the real hook in a temporary HOME.");
  for (let day = DAYS; day >= 0; day -= day > 14 ? 3 : 1) {
    const chat = box.session(undefined, `/samples/${day % 2 ? "sample-api" : "sample-shop"}`);
    // One rule stops coming back, so that there is a win to show.
    const current = SAMPLES.filter(({ rule_id }) => day > 45 || rule_id !== "doubt-vs-question");
    const stops = Array.from({ length: 16 }, () => {
      const drawn = Array.from(
        { length: poisson(random, 0.2 + (0.5 * day) / DAYS) },
        () => current[Math.floor(random() ** 1.6 * current.length)],
      );
      const prompt = [CLEAN, ...drawn.map(({ wrong }) => wrong)].join(" ");
      return chat.turn(drawn.length ? withNotes(...drawn) : "Done.", { prompt, at: daysAgo(day + random() / 4) });
    });
    await box.hook(stops.at(-1));
  }
  for (const line of ["status", "explain", "progress", "top 5", "calques 2", "by-month"]) await show(line);
  await showDrill(["before merging", "Is possible cache it?", "?", "before running", "is it possible to cache it"]);
} finally {
  removeSandboxes();
}
