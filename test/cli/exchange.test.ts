import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { CLI, sandbox } from "../support/sandbox.ts";
import { makeShellDatabase } from "../support/shell-database.ts";
import { withNotes } from "../support/transcripts.ts";

const send = async (from, to) => to.cli(["import", "-"], { input: await from.cli(["export"]) });

test.each([1, 2])(
  "two machines that exchange exports end up the same, with nothing doubled or brought back (seed %d)",
  async (seed) => {
    const at = new Date("2026-02-01T00:59:00Z");
    const pick = (box, n) => box.notes().at(n % (box.notes().length || 1));
    const ACTIONS = {
      live: (box, n) =>
        box.hook(box.session("shared").turn(withNotes(`m${n}`), { id: `t${n}`, at })),
      backfill: (box, n) =>
        box.session("old").turn(withNotes(`shell${n % 2}`), { id: `s${n}`, at }) &&
        box.cli(["backfill"]),
      retag: (box, n) =>
        pick(box, n) && box.cli(["retag", ["to-vs-for", "spelling"][n % 2], `${pick(box, n).id}`]),
      drill: (box, n) => box.cli(["drill", "1"], { input: n % 2 ? "fixed\n" : "x\n" }),
      forget: (box, n, _, forgotten) => {
        const note = pick(box, n);
        if (note?.wrong.startsWith("m")) forgotten.push(note.wrong);
        return note && box.cli(["forget", `${note.id}`]);
      },
      send: (box, _, other) => send(box, other),
    };
    const step = fc.tuple(fc.constantFrom(...Object.keys(ACTIONS)), fc.nat(1), fc.nat(3));
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 10, maxLength: 12 }),
      fc.boolean(),
      async (steps, bothRanShell) => {
        const boxes = [sandbox(), sandbox()];
        for (const box of boxes.slice(0, bothRanShell ? 2 : 1))
          makeShellDatabase(box.db, [
            { wrong: "shell0" },
            { wrong: "shell0" },
            { wrong: "shell1" },
          ]);
        const forgotten = [];
        for (const [action, who, n] of steps)
          await ACTIONS[action](boxes[who], n, boxes[1 - who], forgotten);
        await send(boxes[0], boxes[1]);
        await send(boxes[1], boxes[0]);
        const [first, second] = await Promise.all(boxes.map((box) => box.cli(["export"])));
        expect(first).toBe(second);
        expect(await send(boxes[0], boxes[1])).toBe("Added 0 mistakes and 0 turns.\n");
        const said = new Set(
          steps.filter(([action]) => action === "live").map(([, , n]) => `m${n}`),
        );
        expect(
          boxes[0]
            .wrongs()
            .filter((wrong) => wrong.startsWith("m"))
            .sort(),
        ).toEqual([...said].filter((wrong) => !forgotten.includes(wrong)).sort());
      },
    );
    await fc.assert(property, { seed, numRuns: 2, endOnFailure: true });
  },
);

test("a row of the shell version and another machine's backfill of it become one", async () => {
  const [first, second] = [sandbox(), sandbox()];
  makeShellDatabase(first.db, [{ wrong: "same" }]);
  for (const box of [first, second]) {
    box.session("old").turn(withNotes("same"), { id: "turn" });
    await box.cli(["backfill"]);
  }
  await second.cli(["retag", "to-vs-for", "1"]);
  await send(second, first);
  expect(first.notes()).toMatchObject([{ id: 1, rule_id: "to-vs-for" }]);
});

test("import takes a BOM, CRLF, blank lines and joined exports", async () => {
  const [from, to] = [sandbox(), sandbox()];
  await from.say(withNotes("ação 😅"));
  const exported = await from.cli(["export"]);
  to.write(
    `${to.project}/saved.jsonl`,
    `\ufeff${exported}\n${exported}`.replaceAll("\n", "\r\n\r\n").trimEnd(),
  );
  expect(await to.cli(["import", "saved.jsonl"])).toBe("Added 1 mistake and 1 turn.\n");
  expect(await to.cli(["export"])).toBe(exported);
});

test.each([
  ["line 4: not JSON", (text) => `${text}{oops`],
  [
    'line 3: the correction\'s "wrong" is not valid',
    (text) => text.replace('"wrong":"a"', '"wrong":7'),
  ],
  [
    'line 3: the correction\'s "ts" is not valid',
    (text) => text.replace(/(turn_id.*?"ts":")/, "$1on "),
  ],
  ["line 1: not the header", (text) => text.slice(text.indexOf("\n") + 1)],
  ["line 1: written by a newer", (text) => text.replace(/"version":\d/, '"version":99')],
  ["line 1: not UTF-8", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["takes only the JSON export", () => "\ufeffid,ts,project\r\n"],
  ["may be cut short", (text) => text.slice(0, -20)],
])("a bad import changes nothing: %s", async (message, spoil) => {
  const [from, to] = [sandbox(), sandbox()];
  await from.say(withNotes("a"));
  const input = spoil(await from.cli(["export"]));
  expect(await to.attempt(["import", "-"], { input })).toEqual({
    code: 1,
    out: "",
    err: expect.stringContaining(message),
  });
  expect([to.notes(), to.sql("select * from turns")]).toEqual([[], []]);
});

test("half an export imports with a warning, and a whole one with none", async () => {
  const [from, to] = [sandbox(), sandbox()];
  await from.say(withNotes("a", "b", "c"));
  const whole = await from.cli(["export"]);
  const half = whole
    .split(/(?<=\n)/)
    .slice(0, 3)
    .join("");
  expect(await to.attempt(["import", "-"], { input: half })).toMatchObject({
    code: 0,
    err: expect.stringContaining("lacks 2 records"),
  });
  expect((await to.attempt(["import", "-"], { input: half + half })).err).toContain(
    "lacks 4 records",
  );
  expect(await to.attempt(["import", "-"], { input: whole })).toMatchObject({ code: 0, err: "" });
  expect(to.wrongs().sort()).toEqual(["a", "b", "c"]);
});

test("Anki takes a filter, and the explanation of any repeat", async () => {
  const box = sandbox();
  await box.say(withNotes("twice", { wrong: "other", rule_id: "used-to" }));
  await box.say(withNotes({ wrong: "twice", explanation: "" }));
  const deck = await box.cli(["export", "--format", "anki", "--rule", "make-vs-do"]);
  expect(deck.match(/^".*/gm)).toEqual([expect.stringContaining("twice fixed — because")]);
});

test("CSV has a BOM, quotes its text and runs no formula", async () => {
  const box = sandbox();
  await box.say(withNotes({ wrong: '=SUM(1,"2")', correct: "-ing\nação", explanation: "@me" }), {
    at: new Date("2026-01-01T12:00:00Z"),
  });
  await box.say(withNotes("filtered out"), { project: "/other" });
  const bytes = await new Response(
    box.spawn([CLI, "export", "--format", "csv", "--project", "shop"]).stdout,
  ).arrayBuffer();
  expect(Buffer.from(bytes).toString()).toBe(
    "\ufeffid,ts,project,rule_id,category,pt_calque,wrong,correct,explanation,source\r\n" +
      `1,"2026-01-01 12:00:00","shop","make-vs-do","collocation",0,"'=SUM(1,""2"")","'-ing\nação","'@me","live"\r\n`,
  );
});

test("Anki gets one note per mistake, with the same GUID on any machine", async () => {
  const [first, second] = [sandbox(), sandbox()];
  for (const box of [first, first, second])
    await box.say(withNotes({ wrong: '#1 "a"\tb', correct: "a <b>" }));
  const deck = await first.cli(["export", "--format", "anki"]);
  expect(deck.replace(/[\da-f]{32}/, "GUID")).toBe(
    '#separator:Tab\n#html:false\n#guid column:1\n#tags column:4\n#deck column:5\n#if matches:keep current\n"GUID"\t"#1 ""a"" b"\t"a <b> — because"\t"make-vs-do"\t"English Notes"\n',
  );
  expect(await second.cli(["export", "--format", "anki", "--since", "1d"])).toBe(deck);
});

test("import takes several files or none of them, and names the rules that this machine lacks", async () => {
  const [home, work, to] = [sandbox(), sandbox(), sandbox()];
  work.write(".claude/english-rules.local.md", "- feira-word: feira → market\n");
  await home.say(withNotes("at home"));
  await work.say(withNotes({ wrong: "at work", rule_id: "feira-word" }));
  to.write("home.jsonl", await home.cli(["export"]));
  to.write("work.jsonl", await work.cli(["export"]));
  to.write("bad.jsonl", "oops\n");
  const importing = (...names) =>
    to.attempt(["import", ...names.map((name) => to.path(`${name}.jsonl`))]);
  expect(await importing("home", "bad")).toMatchObject({
    code: 1,
    err: expect.stringContaining("bad.jsonl: line 1"),
  });
  expect(to.notes()).toEqual([]);
  expect((await importing("home", "work")).out).toMatch(
    /^Added 2 mistakes.*\n.*lacks these rules: feira-word\./,
  );
  expect((await importing("home")).out).not.toContain("lacks");
});
