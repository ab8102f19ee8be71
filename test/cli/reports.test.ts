import { expect, test } from "bun:test";
import { chmodSync, existsSync } from "node:fs";
import { CLI, sandbox } from "../support/sandbox.ts";
import { makeShellDatabase } from "../support/shell-database.ts";
import { daysAgo, withNotes } from "../support/transcripts.ts";

async function seeded() {
  const box = sandbox();
  const gerund = { rule_id: "preposition-plus-gerund", pt_calque: true };
  const first = withNotes(
    { wrong: "it's worth to try", ...gerund, explanation: "preposição" },
    { wrong: "faster then", rule_id: "then-vs-than" },
  );
  await box.say(first, { at: new Date("2026-05-10T12:00:00Z") });
  const second = withNotes(
    { wrong: "before to go", ...gerund },
    { wrong: "do a mistake", explanation: "see make-vs-do" },
    { wrong: "teh", rule_id: "spelling" },
  );
  await box.say(second, { at: new Date("2026-06-01T01:00:00Z"), project: "/code/api" });
  return box;
}

const wrongs = async (box, args, options) =>
  (await box.json(args, options)).map(({ wrong }) => wrong);

test("top: a plain table by hits, then recency, without spelling", async () => {
  const box = await seeded();
  expect(await box.cli(["top"])).toBe(`rule_id                  hits
-----------------------  ----
preposition-plus-gerund     2
make-vs-do                  1
then-vs-than                1
`);
  expect(await box.json(["top", "1"])).toEqual([
    { rule_id: "preposition-plus-gerund", hits: 2, calques: 2, last_seen: "2026-06-01 01:00:00" },
  ]);
});

test("the other reports", async () => {
  const box = await seeded();
  expect(await box.json(["calques"])).toEqual([
    {
      rule_id: "preposition-plus-gerund",
      hits: 2,
      examples: ["before to go", "it's worth to try"],
    },
  ]);
  expect(await box.json(["by-project"])).toEqual([
    { project: "api", notes: 3, calques: 1 },
    { project: "shop", notes: 2, calques: 1 },
  ]);
  expect(await box.json(["by-month"])).toEqual([
    { month: "2026-06", notes: 3, calques: 1 },
    { month: "2026-05", notes: 2, calques: 1 },
  ]);
  expect(await box.json(["recent", "1"])).toEqual([
    { ts: "2026-06-01 01:00:00", rule_id: "spelling", wrong: "teh", correct: "teh fixed", id: 5 },
  ]);
  expect(await box.cli(["rule", "Make_vs_Do"])).toMatch(
    /^ts +project +wrong +correct +explanation +id\n.*\n.*do a mistake.* 4\n$/,
  );
  expect(await box.json(["count"])).toEqual([{ source: "live", rows: 5 }]);
});

test("search takes FTS5 syntax, and anything else as plain words", async () => {
  const box = await seeded();
  const cases = {
    "it's": ["it's worth to try"],
    "make-vs-do": ["do a mistake"],
    PREPOSICAO: ["it's worth to try"],
    "worth OR go": ["before to go", "it's worth to try"],
    "mist*": ["do a mistake"],
    "to --limit 1": ["before to go"],
    "-go": ["before to go"],
    ...Object.fromEntries(['"', "(", "*id", "NOT", "';drop"].map((term) => [term, []])),
  };
  for (const [terms, expected] of Object.entries(cases))
    expect(await wrongs(box, ["search", ...terms.split(" ")]), terms).toEqual(expected);
});

test("times, months and filters follow the user's time zone", async () => {
  const box = await seeded();
  const env = { TZ: "America/Sao_Paulo" };
  expect(await box.json(["by-month"], { env })).toEqual([
    { month: "2026-05", notes: 5, calques: 2 },
  ]);
  expect(await box.json(["recent", "1"], { env })).toMatchObject([{ ts: "2026-05-31 22:00:00" }]);
  const size = async (filters, options) =>
    (await box.json(["recent", ...filters.split(" ")], options)).length;
  expect([await size("--until 2026-05"), await size("--until 2026-05", { env })]).toEqual([2, 5]);
  expect([
    await size("--since 2026-05-31 --until=2026-05-31", { env }),
    await size("--project api"),
  ]).toEqual([3, 3]);
});

test("every query takes the filters", async () => {
  const box = sandbox();
  await box.say(withNotes({ wrong: "word", pt_calque: true }), { at: daysAgo(40) });
  for (const query of [
    "top",
    "calques",
    "search word",
    "by-project",
    "by-month",
    "recent",
    "rule make-vs-do",
    "count",
  ]) {
    const size = async (filters) => (await box.json(`${query} ${filters}`.split(" "))).length;
    expect(
      await Promise.all(
        ["--since 50d --project shop", "--since 30d", "--until 50d", "--project other"].map(size),
      ),
      query,
    ).toEqual([1, 0, 0, 0]);
  }
});

test.each([
  ["tpo", 'unknown command "tpo"; did you mean top?'],
  ["top abc", 'not "abc"'],
  ["top -1", 'not "-1"'],
  ["top 1 2", 'does not take "2"'],
  ["top --jsno", "did you mean --json?"],
  ["top --weekly", "does not take --weekly"],
  ["top --since", "needs a value"],
  ["top --since 2026-02-30", 'not "2026-02-30"'],
  ["top --since 2026-03 --until 2026-01", "later than"],
  ["search", "needs <term…>"],
  ["rule make-or-do", "did you mean make-vs-do?"],
  ["constructor", "unknown command"],
])("bad usage is named: %s", async (line, message) => {
  expect(await sandbox().attempt(line.split(" "))).toEqual({
    code: 2,
    out: "",
    err: expect.stringContaining(message),
  });
});

test("with no data there is a hint, and no file is made", async () => {
  const box = sandbox();
  for (const command of ["by-month", "progress"])
    expect(await box.cli([command]), command).toStartWith("No mistakes stored yet");
  expect(await box.json(["top"])).toEqual([]);
  expect(await box.cli(["--version"])).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect(existsSync(box.db)).toBe(false);
});

test("control characters in stored text are never printed", async () => {
  const box = sandbox();
  const wrong = "red \x1b[31m \x9b2J \x07 \u202e\nend";
  await box.say(withNotes(wrong), { project: "/code/\x1b[2J" });
  for (const line of [
    "recent",
    "by-project",
    "recent --json",
    "progress",
    "drill",
    "export",
    "export --format csv",
    "export --format anki",
  ]) {
    expect(
      [...(await box.cli(line.split(" ")))].filter((char) => "\x1b\x9b\x07\u202e".includes(char)),
      line,
    ).toEqual([]);
  }
  expect(await wrongs(box, ["recent"])).toEqual([wrong]);
});

test("large output is whole in a pipe, and quiet under head", async () => {
  const box = sandbox();
  makeShellDatabase(
    box.db,
    Array.from({ length: 5000 }, (_, n) => ({ wrong: `mistake number ${n}` })),
  );
  expect(
    (await box.run(["sh", "-c", '"$0" rule used-to | (sleep 0.2; wc -l)', CLI])).out.trim(),
  ).toBe("5002");
  for (const command of ["recent 5000", "export"]) {
    expect(
      await box.run(["bash", "-o", "pipefail", "-c", `"$0" ${command} | head -1`, CLI]),
      command,
    ).toMatchObject({
      code: 0,
      err: "",
    });
  }
});

test("one long cell does not pad the other rows of a piped table", async () => {
  const box = sandbox();
  await box.say(withNotes("short", "long ".repeat(500).trim()));
  const [, , long, short] = (await box.cli(["recent"])).split("\n");
  expect(long.length).toBeGreaterThan(5000);
  expect(short).toMatch(/make-vs-do {2}short {2}short fixed {3}1$/);
});

test("after --, -h is a word to search for, and a reason keeps the dash of its first word", async () => {
  const box = sandbox();
  await box.say(
    withNotes(
      { wrong: "run ls -h", explanation: "-ing comes after it" },
      { wrong: "help", explanation: "- so" },
    ),
  );
  expect(await box.json(["search", "-ing"])).toMatchObject([{ id: 1 }]);
  expect(JSON.parse(await box.cli(["search", "--json", "--", "-h"]))).toMatchObject([{ id: 1 }]);
  expect(box.notes().map(({ explanation }) => explanation)).toEqual(["-ing comes after it", "so"]);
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

test("--rule, --since today and --since 2w filter the reports", async () => {
  const box = sandbox();
  await box.say(withNotes("old"), { at: daysAgo(15) });
  await box.say(withNotes("newer"), { at: daysAgo(13) });
  await box.say(withNotes({ wrong: "today", rule_id: "used-to" }));
  const recent = (...flags) => wrongs(box, ["recent", ...flags]);
  expect(await recent("--since", "today")).toEqual(["today"]);
  expect(await recent("--since", "2w", "--until", "today")).toEqual(["today", "newer"]);
  expect(await recent("--rule", "make-vs-do")).toEqual(["newer", "old"]);
  expect((await box.attempt(["recent", "--rule", "make-vs-d"])).err).toContain(
    "did you mean make-vs-do?",
  );
});

test("a project that matches nothing gets a suggestion, on stderr only", async () => {
  const box = sandbox();
  await box.say(withNotes("a"));
  const err = expect.stringContaining("did you mean shop?");
  expect(await box.attempt(["top", "--project", "shpo", "--json"])).toEqual({
    code: 0,
    out: "[]\n",
    err,
  });
  expect((await box.attempt(["top", "--project", "shop"])).err).toBe("");
});
