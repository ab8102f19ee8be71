// `export FILE`, and the limits of export and import.
import { expect, test } from "bun:test";
import { lstatSync, mkdirSync, readFileSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { CLI, ROOT, sandbox } from "../support/sandbox.ts";
import { makeShellDatabase } from "../support/shell-database.ts";
import { withNotes } from "../support/transcripts.ts";

test("export FILE keeps what the file held, through a link, for the user alone", async () => {
  const [box, fresh] = [sandbox(), sandbox()];
  box.write("real.jsonl", "");
  symlinkSync("real.jsonl", box.path("mine.jsonl"));
  await box.say(withNotes("precious"));
  await fresh.say(withNotes("newer"));
  for (const machine of [box, fresh]) await machine.cli(["export", box.path("mine.jsonl")]);
  expect([box.read("real.jsonl"), fresh.wrongs()]).toEqual([
    await fresh.cli(["export"]),
    ["newer", "precious"],
  ]);
  expect(statSync(box.path("real.jsonl")).mode & 0o777).toBe(0o600);
  expect(lstatSync(box.path("mine.jsonl")).isSymbolicLink()).toBe(true);

  const before = box.read("real.jsonl");
  box.write(box.db, "not a database ".repeat(500));
  expect([(await box.attempt(["export", "~/mine.jsonl"])).code, box.read("real.jsonl")]).toEqual([
    1,
    before,
  ]);
});

test.each([
  [["~/letter.txt"], 1, "Move it away, or choose another name"],
  [["~/.claude"], 1, "is not a file"],
  [["/dev/stdout"], 1, "give no name"],
  [["~/usb.jsonl"], 1, "a link to nothing"],
  [["~/no/mine.jsonl"], 1, "no such folder"],
  [["~/letter.txt", "--format", "csv"], 2, "only to stdout"],
])("export %j is refused", async (args, code, message) => {
  const box = sandbox();
  box.write("letter.txt", "Dear all\n");
  symlinkSync("/unmounted/mine.jsonl", box.path("usb.jsonl"));
  expect(await box.attempt(["export", ...args])).toMatchObject({
    code,
    err: expect.stringContaining(message),
  });
  expect(box.read("letter.txt")).toBe("Dear all\n");
});

test("after the documented sync, no machine's file has forgotten text", async () => {
  const [first, second] = [sandbox(), sandbox()];
  const blocks = readFileSync(`${ROOT}/docs/data.md`, "utf8").match(/(?<=```sh\n).*?(?=```)/gs);
  const script = blocks.find((block) => block.includes("$(hostname)"));
  mkdirSync(first.path("Sync/english"), { recursive: true });
  symlinkSync(first.path("Sync"), second.path("Sync"));
  const sync = (box, name) =>
    box.run(["sh", "-ec", script.replaceAll("$(hostname)", name)], {
      env: { PATH: `${ROOT}/bin:${box.env.PATH}` },
    });
  await first.say(withNotes("zebra", "kept"));
  for (const round of ["share", "forget"]) {
    if (round === "forget") await first.cli(["forget", "1"]);
    await sync(first, "first");
    await sync(second, "second");
  }
  expect(second.wrongs()).toEqual(["kept"]);
  expect((await first.run(["grep", "-rl", "zebra", first.path("Sync")])).out).toBe("");
});

test.each(["jsonl", "csv"])(
  "a %s export that waits for its reader holds no lock",
  async (format) => {
    const box = sandbox();
    makeShellDatabase(
      box.db,
      Array.from({ length: 3000 }, (_, n) => ({ wrong: `slip ${n}` })),
    );
    // The reader takes one byte, and then waits until our stdin closes.
    const script = 'exec 3<&0; "$0" export --format "$1" | { head -c 1; cat <&3; }';
    const pager = box.spawn(["sh", "-c", script, CLI, format]);
    await pager.stdout.getReader().read();
    await box.say(withNotes("meanwhile"));
    expect([box.wrongs().at(-1), box.log()]).toEqual(["meanwhile", ""]);
    await pager.stdin.end();
    await pager.exited;
  },
);

test.each([
  ['{"type":"user"}\n', "line 1: not the header"],
  ['{"format":"english-notes","version":3}\n', "line 2: over 16777216 bytes"],
])("a huge file that starts with %p is refused", async (start, message) => {
  const box = sandbox();
  box.write("huge.jsonl", start);
  truncateSync(box.path("huge.jsonl"), 1500e6);
  expect(await box.attempt(["import", box.path("huge.jsonl")])).toMatchObject({
    code: 1,
    err: expect.stringContaining(`huge.jsonl: ${message}`),
  });
});

test("an export of many chunks comes through a pipe whole", async () => {
  const [box, other] = [sandbox(), sandbox()];
  makeShellDatabase(
    box.db,
    Array.from({ length: 2000 }, (_, n) => ({ wrong: `ação ${n} ${"é".repeat(200)}` })),
  );
  const pipe = '"$0" export | HOME="$1" "$0" import -';
  expect((await box.run(["sh", "-c", pipe, CLI, other.home])).err).toBe("");
  expect(other.wrongs().sort()).toEqual(box.wrongs().sort());
});

test("an import past the size limit is refused", async () => {
  const blanks = "for n in $(seq 5100); do printf '%99999s\\n' ''; done";
  const { code, err } = await sandbox().run(["bash", "-c", `${blanks} | "$0" import -`, CLI]);
  expect([code, err]).toEqual([1, expect.stringContaining("over 500 MB")]);
});
