// Whole-process times for docs/measurements.md. Name groups to run only those: hooks transcripts
// memory queries learning.
import { appendFileSync, rmSync, statSync } from "node:fs";
import { cpus } from "node:os";
import { seededRandom } from "./support/random.ts";
import { CLI, HOOK, ROOT, removeSandboxes, sandbox } from "./support/sandbox.ts";
import { makeShellDatabase } from "./support/shell-database.ts";
import {
  attachmentLine,
  daysAgo,
  replyLine,
  toLines,
  toolResultLine,
  withNotes,
} from "./support/transcripts.ts";

const MB = 1024 * 1024;
const THREE_NOTES = withNotes("I did a mistake", "make a review", "do a decision");
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Bun has reported this in both bytes and kilobytes. */
const toMegabytes = (maxRSS) => (maxRSS > 4 * MB ? maxRSS / MB : maxRSS / 1024);

async function measure(box, command, input = "") {
  const started = performance.now();
  const child = box.spawn(command, { stdin: new Blob([input]), stderr: "inherit" });
  await child.stdout.text();
  if (await child.exited) throw new Error(`${command.join(" ")} failed`);
  const ms = performance.now() - started;
  return { ms, mb: toMegabytes(child.resourceUsage().maxRSS) };
}

/** A child's peak starts from its parent's, so a small Bun stands between. */
async function peakOf(box, command, input = "") {
  const script = `const child = Bun.spawn(process.argv.slice(1), { stdin: "inherit", stdout: "ignore" });
    await child.exited;
    console.log(child.resourceUsage().maxRSS);`;
  const { out, err } = await box.run([process.execPath, "-e", script, "--", ...command], { input });
  if (err) throw new Error(`${command.join(" ")}: ${err}`);
  return toMegabytes(Number(out));
}

function show(name, figure, target, holds) {
  console.log(
    `${name.padEnd(40)}${figure.padEnd(28)}${target ? `${holds ? "within" : "OVER"} ${target}` : ""}`,
  );
  if (target && !holds) process.exitCode = 1;
}

/** Alternates the work with an empty script, so that both meet the same machine. */
async function againstEmpty(box, name, limit, command, nextInput = () => "", rounds = 51) {
  box.write("empty.ts", "");
  const [floors, times] = [[], []];
  for (let round = 0; round < rounds; round++) {
    const input = nextInput();
    floors.push((await measure(box, [process.execPath, box.path("empty.ts")])).ms);
    times.push((await measure(box, command, input)).ms);
  }
  const ratio = median(times) / median(floors);
  show(
    name,
    `${ratio.toFixed(1)}× (${median(times).toFixed(0)} ms)`,
    limit && `${limit}×`,
    ratio <= limit,
  );
}

function expectNotes(box, count) {
  const [{ stored }] = box.sql("select count(*) as stored from notes");
  if (stored !== count) throw new Error(`${stored} notes were stored, not ${count}`);
}

/**
 * Turns of about 100 kB: attachments, 12 tool calls with results of skewed size, and notes on one
 * turn in three.
 */
function growTranscript(chat, bytes) {
  const random = seededRandom(chat.id);
  const code = (size) => 'const name = "value"; // a line of source code\n'.repeat(size / 47);
  const toolCall = () => {
    const output = code(200 + random() ** 4 * 14_000);
    return [
      replyLine([{ type: "thinking", thinking: code(600) }]),
      replyLine([{ type: "tool_use", name: "Bash", input: { command: code(300) } }]),
      toolResultLine(output, { toolUseResult: { stdout: output } }),
    ];
  };
  const work = toLines([
    attachmentLine({ type: "todo", text: code(3000) }),
    replyLine("Let me look."),
    ...Array.from({ length: 12 }, toolCall).flat(),
  ]);
  let notes = 0;
  for (let turn = 0; turn === 0 || statSync(chat.file).size < bytes; turn++) {
    chat.turn("", {
      prompt: "Please find out why the build is failing and tell me what you would change.",
      flushed: false,
    });
    appendFileSync(chat.file, work);
    chat.add(replyLine(code(1200) + (turn % 3 ? "" : withNotes(`mistake ${turn}`))));
    if (turn % 3 === 0) notes++;
  }
  return notes;
}

async function hooks() {
  for (const [name, limit, reply, notes] of [
    ["hook, three notes", 10, THREE_NOTES, 3],
    ["hook, clean turn", 10, "Done.", 0],
  ]) {
    const box = sandbox();
    const chat = box.session();
    await againstEmpty(box, name, limit, HOOK, () => JSON.stringify(chat.turn(reply)));
    expectNotes(box, 51 * notes);
  }
  const box = sandbox();
  const chat = box.session();
  growTranscript(chat, 200 * MB);
  await againstEmpty(box, "hook, 200 MB transcript", 10, HOOK, () =>
    JSON.stringify(chat.turn(THREE_NOTES)),
  );
  const batch = JSON.stringify({ delta: THREE_NOTES, index: 0, final: true });
  await againstEmpty(
    box,
    "display hook",
    3,
    [process.execPath, `${ROOT}/hooks/hide-english-notes.ts`],
    () => batch,
  );
  await box.cli(["setup"]);
  const { command } = JSON.parse(box.read(".claude/settings.json")).hooks.MessageDisplay[0]
    .hooks[0];
  const plain = JSON.stringify({ delta: "I changed the handler.\n", index: 3, final: false });
  await againstEmpty(
    box,
    "display hook, batch with no comment",
    1.5,
    ["/bin/sh", "-c", command],
    () => plain,
  );
}

async function queries() {
  for (const [size, limit, rounds] of [
    [10_000, 12, 21],
    [100_000, 40, 11],
  ]) {
    const box = sandbox();
    const row = (_, n) => ({
      ts: new Date(Date.now() - (n / size) * 3 * 365 * 86_400_000)
        .toISOString()
        .slice(0, 19)
        .replace("T", " "),
      project: `project-${n % 20}`,
      wrong: `I did the mistake word${n % 1000} on try ${n}`,
      rule_id: `rule-${n % 60}`,
      pt_calque: Number(n % 7 < 2),
      explanation: "mistakes are made",
    });
    makeShellDatabase(box.db, Array.from({ length: size }, row));
    await box.cli(["count"]);
    const notes = `${size.toLocaleString("en")} notes`;
    for (const line of [
      "top",
      "calques",
      "search word7",
      "by-project",
      "by-month",
      "recent",
      "rule rule-7",
    ]) {
      await againstEmpty(
        box,
        `${line}, ${notes}`,
        limit,
        [CLI, ...line.split(" ")],
        undefined,
        rounds,
      );
    }
    await againstEmpty(
      box,
      `status --short, ${notes}`,
      25,
      [CLI, "status", "--short"],
      undefined,
      rounds,
    );
    const chat = box.session();
    await againstEmpty(box, `hook, three notes, ${notes}`, 10, HOOK, () =>
      JSON.stringify(chat.turn(THREE_NOTES)),
    );
  }
}

/** The pane's drill: from its start to the first question, and from an answer to the next. */
async function drill(box) {
  const times = { floor: [], first: [], next: [] };
  for (let round = 0; round < 11; round++) {
    times.floor.push((await measure(box, [process.execPath, box.path("empty.ts")])).ms);
    let started = performance.now();
    const child = box.spawn([CLI, "drill", "5"], {
      env: { ENGLISH_NOTES_PANE: "1", NO_COLOR: "1" },
    });
    let out = "";
    for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
      out += text;
      if (!out.endsWith("\n> ")) continue;
      const [, number] = /^(\d)\/5 /m.exec(out) ?? [];
      if (number) times[number === "1" ? "first" : "next"].push(performance.now() - started);
      child.stdin.write(out.includes("Again  ") ? "/quit\n" : "?\n");
      child.stdin.flush();
      out = "";
      started = performance.now();
    }
  }
  for (const [name, limit] of Object.entries({ first: 80, next: 5 })) {
    const ratio = median(times[name]) / median(times.floor);
    const figure = `${ratio.toFixed(1)}× (${median(times[name]).toFixed(0)} ms)`;
    show(`drill, ${name} question`, figure, `${limit}×`, ratio <= limit);
  }
}

/** Three years of heavy use: 20,000 turns, every fourth with two corrections. */
async function learning() {
  const box = sandbox();
  const chat = box.session();
  const rules = ["missing-subject", "make-vs-do", "then-vs-than", "missing-article", "used-to"];
  for (let n = 0; n < 20_000; n++) {
    const notes = ["first", "second"].map((word) => ({
      wrong: `the ${word} slip of turn ${n}`,
      rule_id: rules[n % 5],
    }));
    chat.turn(n % 4 ? "Done." : withNotes(...notes), { at: daysAgo((20_000 - n) / 18) });
  }
  await box.cli(["backfill"]);
  await againstEmpty(box, "progress, 20,000 turns", 80, [CLI, "progress"], undefined, 11);
  await againstEmpty(
    box,
    "status --short, 20,000 turns",
    50,
    [CLI, "status", "--short"],
    undefined,
    11,
  );
  await againstEmpty(box, "status, 20,000 turns", undefined, [CLI, "status"], undefined, 11);
  const noLineYet = () => box.sql("delete from lines") && "";
  const line = [CLI, "drill", "--line", "75"];
  await againstEmpty(box, "the line, 20,000 turns", 20, line, noLineYet, 21);
  await box.cli(["drill"], { input: "no idea\n".repeat(10) });
  await againstEmpty(box, "the line, with only misses left", undefined, line, noLineYet, 21);
  box.sql("delete from answers");
  await drill(box);
  const guide = [process.execPath, `${ROOT}/hooks/guide-english-notes.ts`];
  const event = (hook_event_name) => () =>
    JSON.stringify({ hook_event_name, source: "startup", prompt: "Please check the tests" });
  await againstEmpty(box, "prompt hook, 20,000 turns", 8, guide, event("UserPromptSubmit"));
  await againstEmpty(box, "session start, 20,000 turns", 50, guide, event("SessionStart"), 11);
  const firstOfTheDay = () => {
    box.sql("delete from state where name = 'reminded'");
    return event("SessionStart")();
  };
  await againstEmpty(box, "first session of a day, 20,000 turns", 50, guide, firstOfTheDay, 11);
}

/** The peak memory of every command, with 50,000 corrections in 100,000 turns. */
async function memory() {
  const box = sandbox();
  const chat = box.session();
  for (let n = 0; n < 100_000; n++) {
    const notes = ["first", "second"].map((word) => `the ${word} slip that I wrote in turn ${n}`);
    chat.turn(n % 4 ? "Done." : withNotes(...notes), { at: daysAgo((100_000 - n) / 90) });
  }
  const peaks = [];
  const run = async (name, ...command) => peaks.push([name, await peakOf(box, ...command)]);
  const cli = (line) => run(line, [CLI, ...line.split(" ")]);
  await cli("backfill");
  expectNotes(box, 50_000);
  await run("SessionEnd", HOOK, JSON.stringify(chat.end));
  const reports = "status,progress,drill,explain,calques,rule make-vs-do,search slip,doctor";
  const exports = "export,export --format csv,export --format anki,export all,export all";
  for (const line of `${reports},${exports},import all,forget 1`.split(",")) await cli(line);
  rmSync(box.db);
  await run("restore", [CLI, "count"]);
  await cli("forget --project shop");
  for (const [name, mb] of peaks)
    show(`${name}, 50,000 notes`, `${mb.toFixed(0)} MB`, "400 MB", mb < 400);
}

async function transcripts() {
  const huge = sandbox();
  const chat = huge.session();
  growTranscript(chat, 2048 * MB);
  const sights = [];
  for (let round = 0; round < 5; round++) {
    huge.sql("delete from cursors");
    sights.push(await measure(huge, HOOK, JSON.stringify(chat.turn(THREE_NOTES))));
  }
  const [ms, mb] = [median(sights.map(({ ms }) => ms)), Math.max(...sights.map(({ mb }) => mb))];
  show(
    "hook, first sight of 2 GB",
    `${ms.toFixed(0)} ms, ${mb.toFixed(0)} MB`,
    "500 ms, 150 MB",
    ms < 500 && mb < 150,
  );
  removeSandboxes();

  const box = sandbox();
  const chats = Array.from({ length: 200 }, (_, n) => box.session(`session-${n}`));
  const notes = chats.reduce(
    (sum, chat) => sum + growTranscript(chat, (1024 * MB) / chats.length),
    0,
  );
  // Real transcripts are long on disk. Left in flight, these would stall backfill's fsync calls and
  // not grep.
  Bun.spawnSync(["sync"]);
  const [greps, runs] = [[], []];
  for (let round = 0; round < 5; round++) {
    box.db = box.path(`round-${round}.db`);
    box.env.ENGLISH_NOTES_DB = box.db;
    greps.push(
      (await measure(box, ["grep", "-cF", "english-notes", ...chats.map(({ file }) => file)])).ms,
    );
    runs.push(await measure(box, [CLI, "backfill"]));
    expectNotes(box, notes);
  }
  const [time, peak] = [median(runs.map(({ ms }) => ms)), Math.max(...runs.map(({ mb }) => mb))];
  const ratio = time / median(greps);
  show(
    "backfill of 1 GB, against grep -cF",
    `${ratio.toFixed(1)}× (${time.toFixed(0)} ms), ${peak.toFixed(0)} MB`,
    "4×, 150 MB",
    ratio <= 4 && peak < 150,
  );
}

// Queries go last: building their data swells this process, and a child's peak memory starts from
// its parent's.
const GROUPS = { hooks, transcripts, memory, queries, learning };
const asked = process.argv.slice(2);
console.log(`Bun ${Bun.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const [name, run] of Object.entries(GROUPS)) {
  if (!asked.length || asked.includes(name)) await run().finally(removeSandboxes);
}
