// The notes never stop in silence, a pause or a forget holds, and only the user's own writing counts.
import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { appendFileSync, chmodSync, readFileSync, rmSync } from "node:fs";
import { CLI, installed, ROOT, sandbox } from "../support/sandbox.ts";
import {
  bullet,
  comment,
  correction,
  daysAgo,
  promptLine,
  replyLine,
  withNotes,
} from "../support/transcripts.ts";

const PAUSES = ".claude/english-notes.pauses.json";
const SDK = { CLAUDE_CODE_ENTRYPOINT: "sdk-ts", CLAUDE_CODE_SESSION_ATTENDED: "0" };

test("five recent prompts that all look like a script's make status and doctor name the switch", async () => {
  const box = await installed();
  const named = async (command) => (await box.cli([command])).includes("ENGLISH_NOTES=on");
  const chat = box.session();
  chat.turn("Done.", { at: daysAgo(9) });
  for (const _ of [1, 2, 3, 4]) chat.turn("Done.", { entrypoint: "sdk-ts" });
  await box.hook(chat.end, { env: SDK });
  expect(await named("status")).toBe(false);
  await box.hook(chat.turn("Done.", { entrypoint: "sdk-ts" }), { env: SDK });
  expect([await named("status"), await named("doctor")]).toEqual([true, true]);
  await box.say("Done.");
  expect(await named("status")).toBe(false);
});

test("the display hook leaves an SDK editor's reply alone, and still hides under claude -p", async () => {
  const box = await installed();
  const answers = ["sdk-ts", "sdk-py", "sdk-cli"].map((CLAUDE_CODE_ENTRYPOINT) =>
    box.registered(
      "MessageDisplay",
      { delta: withNotes("a"), final: true },
      { env: { CLAUDE_CODE_ENTRYPOINT } },
    ),
  );
  expect((await Promise.all(answers)).map(({ out }) => Boolean(out))).toEqual([false, false, true]);
});

const turnLinksIntoCopies = (box) =>
  box.run(["sh", "-c", "cp -RL .claude copy && rm -r .claude && mv copy .claude"], {
    cwd: box.home,
  });

test.each([
  ["the launcher is gone", (box) => rmSync(box.path(".claude/hooks/run-english-notes.sh"))],
  ["the script is gone", (box) => rmSync(box.path(".claude/hooks/log-english-notes.ts"))],
  [
    "the command names a clone that is gone",
    (box) =>
      box.write(
        ".claude/settings.json",
        box.read(".claude/settings.json").replace(/\/bin\/sh \S+ log-/, "bun /gone/hooks/log-"),
      ),
  ],
  ["the settings lost the hooks", (box) => box.write(".claude/settings.json", "{}")],
  ["the links became copies", turnLinksIntoCopies],
])("status says that capture has stopped when %s, and setup repairs it", async (_, sabotage) => {
  const box = await installed();
  await sabotage(box);
  expect(await box.cli(["status"])).toMatch(/^Capture has stopped: .*Run eng-stats doctor/);
  expect(await box.cli(["status", "--short"])).toStartWith("notes stopped");
  await box.cli(["setup"]);
  expect((await box.json(["status"])).warnings).toEqual([]);
});

test("setup keeps a copy that differs from our file, and names the cause", async () => {
  const box = await installed();
  await turnLinksIntoCopies(box);
  appendFileSync(box.path(".claude/hooks/log-english-notes.ts"), "// mine\n");
  const { code, out } = await box.attempt(["setup"]);
  expect([code, box.read(".claude/hooks/log-english-notes.ts")]).toEqual([
    1,
    expect.stringContaining("// mine"),
  ]);
  expect(out).toContain("log-english-notes.ts (a copy, not a link). Fix: move the copies");
});

test("eng-stats finds the Bun that ran setup when PATH has none", async () => {
  const box = await installed();
  const { out } = await box.run([box.path(".local/bin/eng-stats"), "--version"], {
    env: { PATH: "/nowhere" },
  });
  expect(out.trim()).toBe(JSON.parse(readFileSync(`${ROOT}/package.json`, "utf8")).version);
});

// Root ignores a folder's mode, so it needs a read-only mount.
const isRoot = process.getuid() === 0;
const canMount = isRoot && Bun.which("unshare") && Bun.spawnSync(["unshare", "-m", "true"]).success;

test.skipIf(isRoot && !canMount)(
  "in a read-only folder, reports work and a change is refused",
  async () => {
    const box = sandbox();
    await box.say(withNotes("kept"));
    const mount =
      'mount --bind ~/.claude ~/.claude && mount -o remount,bind,ro ~/.claude && exec "$0" "$@"';
    const run = (...args) =>
      box.run([...(isRoot ? ["unshare", "-m", "sh", "-c", mount] : []), CLI, ...args]);
    chmodSync(box.path(".claude"), 0o500);
    const [recent, exported, forget] = [
      await run("recent"),
      await run("export"),
      await run("forget", "1"),
    ];
    chmodSync(box.path(".claude"), 0o700);
    for (const read of [recent, exported])
      expect(read).toEqual({ code: 0, out: expect.stringContaining("kept"), err: "" });
    expect([forget.code, forget.err, box.wrongs()]).toEqual([
      1,
      expect.stringContaining("readonly"),
      ["kept"],
    ]);
  },
);

test.each(["Stop", "UserPromptSubmit"])(
  "a turn that %s saw in a pause stays out of backfill and forks",
  async (event) => {
    const box = await installed();
    const chat = box.session();
    await box.cli(["pause", "--project", "acme"]);
    const payload = chat.turn(withNotes("private"));
    await box.registered(
      event,
      { ...payload, hook_event_name: event },
      { env: { CLAUDE_PROJECT_DIR: "/code/acme" } },
    );
    const fork = box.session(undefined, "/code/elsewhere");
    fork.add(
      promptLine("Hi", { id: payload.prompt_id, promptId: "new" }),
      replyLine(withNotes("private")),
    );
    await box.hook(fork.turn(withNotes("public")));
    await box.cli(["backfill"]);
    expect(box.wrongs()).toEqual(["public"]);
    expect(await box.cli(["export"])).not.toContain("forgotten");
  },
);

test("backfill keeps a paused turn out of a fork that no hook saw", async () => {
  const box = sandbox();
  await box.cli(["pause", "--project", "acme"]);
  const { prompt_id } = box.session("first", "/code/acme").turn(withNotes("private"));
  await Bun.sleep(20);
  box
    .session("second")
    .add(promptLine("Hi", { id: prompt_id, promptId: "new" }), replyLine(withNotes("private")));
  await box.cli(["backfill"]);
  expect(box.wrongs()).toEqual([]);
});

test("pauses that are given at the same moment all hold", async () => {
  const box = sandbox();
  await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map((n) => box.cli(["pause", "--project", `p${n}`])));
  expect((await box.json(["status"])).paused.length).toBe(8);
});

test("a project matches in either Unicode form, and by its path, in every command", async () => {
  const box = sandbox();
  const [composed, decomposed] = ["NFC", "NFD"].map((form) => "ação".normalize(form));
  await box.say(withNotes("one"), { project: `/code/${composed}` });
  await box.say(withNotes("two"), { project: `/code/${decomposed}` });
  await box.say(withNotes("here"));
  await box.cli(["pause", "--project", composed]);
  await box.say(withNotes("paused"), { project: `/code/${decomposed}` });
  expect((await box.json(["recent", "--project", decomposed])).length).toBe(2);
  expect(await box.json(["recent", "--project", "."])).toMatchObject([{ wrong: "here" }]);
  expect(await box.cli(["resume", "--project", decomposed])).toContain("on again");
  for (const project of [composed, "."]) await box.cli(["forget", "--project", project]);
  expect(box.wrongs()).toEqual([]);
});

test.each([
  { from: 1, until: null },
  { project: null, from: 1 },
  { project: null, from: 1, until: "soon" },
  { project: 7, from: 1, until: null },
])("the pause %j is a damaged file", async (pause) => {
  const box = sandbox();
  box.write(PAUSES, JSON.stringify([pause]));
  await box.say(withNotes("maybe private"));
  expect([box.wrongs(), (await box.attempt(["status"])).err]).toEqual([
    [],
    expect.stringContaining("repair it"),
  ]);
});

test("pause succeeds, with a warning, when settings.json is invalid", async () => {
  const box = sandbox();
  box.write(".claude/settings.json", "{");
  expect(await box.attempt(["pause"])).toMatchObject({
    code: 0,
    err: expect.stringContaining("not valid"),
  });
});

/** Starts a drill, and returns once it waits for the first answer. */
async function openDrill(box) {
  const drill = box.spawn([CLI, "drill", "1"]);
  let out = "";
  for await (const chunk of drill.stdout.values({ preventCancel: true })) {
    out += Buffer.from(chunk);
    if (out.includes("\n>")) break;
  }
  return drill;
}

test("an answer accepted in an open drill does not bring forgotten text back", async () => {
  const box = sandbox();
  await box.say(withNotes({ wrong: "zebra did a merger", correct: "zebra made a merger" }));
  const drill = await openDrill(box);
  await box.cli(["forget", "1"]);
  drill.stdin.write("zebra went through a merger\ny\n");
  await drill.stdin.end();
  expect(await drill.exited).toBe(0);
  expect(await box.cli(["export"])).not.toContain("zebra");
});

test("a drill keeps its answer while another command holds the lock", async () => {
  const box = sandbox();
  await box.say(withNotes("slip"));
  const drill = await openDrill(box);
  using lock = new Database(box.db);
  lock.run("begin immediate");
  drill.stdin.write("slip fixed\n");
  await drill.stdin.end();
  await Bun.sleep(2200);
  lock.run("rollback");
  expect([await drill.exited, box.sql("select result from answers")]).toEqual([
    0,
    [{ result: "right" }],
  ]);
});

const BULLET = `## English Notes\n${bullet(correction({ wrong: "zebra do it", correct: "zebra does it" }))}`;
const JSON_TWIN = comment(
  JSON.stringify([correction({ wrong: "the zebra do it now", correct: "the zebra does it now" })]),
);

test.each([
  ["bullet", BULLET, [JSON_TWIN, BULLET]],
  ["JSON", `${BULLET}\n\n${JSON_TWIN}`, [BULLET]],
])(
  "a correction forgotten in the words of its %s does not return in the other's",
  async (_, seen, written) => {
    const box = sandbox();
    const chat = box.session();
    await box.hook(chat.turn(seen, { flushed: false }));
    await box.cli(["forget", "1"]);
    chat.add(...written.map((text) => replyLine(text)));
    await box.cli(["backfill"]);
    expect(box.wrongs()).toEqual([]);
  },
);

test("a prompt with no reply is not in the rate, and the turn after it keeps only its own notes", async () => {
  const box = sandbox();
  const chat = box.session();
  chat.turn(withNotes("first"));
  chat.turn("", { flushed: false });
  chat.turn("API Error", { model: "<synthetic>" });
  await box.hook(chat.turn(withNotes("second"), { flushed: false }));
  await box.cli(["backfill"]);
  expect([box.wrongs(), await box.wordsInRate()]).toEqual([["first", "second"], 8]);
});

test("a scheduled firing stores nothing, whether or not its reply is in the transcript", async () => {
  const box = sandbox();
  const chat = box.session();
  await box.hook(chat.turn(withNotes("typed once")));
  for (const flushed of [true, false]) {
    await box.hook(
      chat.turn(withNotes("typed once"), { flushed, isMeta: true, turnOrigin: "scheduled" }),
    );
  }
  await box.cli(["backfill"]);
  expect([box.wrongs(), await box.wordsInRate()]).toEqual([["typed once"], 4]);
});

test("huge prompts and notes are read whole", async () => {
  const box = sandbox();
  const wrong = Array.from({ length: 1400 }, (_, n) => `word${n % 97}`).join(" ");
  const notes = [1, 2, 3, 4, 5].map((n) => ({
    wrong,
    correct: wrong.replace(`word${n} `, `fix${n} `),
  }));
  await box.say(withNotes(...notes), { prompt: `Please check this\n${"~".repeat(160_000)}\`` });
  expect(await box.wordsInRate()).toBe(3);
  expect((await box.json(["explain"])).examples).toMatchObject([
    { correct: expect.stringContaining("fix1 fix2 fix3 fix4 fix5") },
  ]);
});
