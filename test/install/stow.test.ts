import { describe, expect, test } from "bun:test";
import { lstatSync, readlinkSync } from "node:fs";
import { lacks, ROOT, sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

const stow = async (box, ...args) =>
  (await box.run([Bun.which("stow"), ...args, "claude-code"], { cwd: ROOT })).code;

const LINKS = 10;

function linksIn(box) {
  const names = [
    ...new Bun.Glob("{.claude,.local}/**").scanSync({ cwd: box.home, dot: true, onlyFiles: false }),
  ].sort();
  return names
    .filter(
      (name) => !name.startsWith(".local/state/") && lstatSync(box.path(name)).isSymbolicLink(),
    )
    .map((name) => [name, readlinkSync(box.path(name))]);
}

describe.skipIf(lacks("stow"))("stow claude-code", () => {
  test.each([false, true])(
    "makes the typed commands work, and -D undoes it (lived-in home: %p)",
    async (livedIn) => {
      const box = sandbox();
      if (livedIn) box.write(".claude/hooks/mine.sh", "mine");
      expect(await stow(box)).toBe(0);
      expect(lstatSync(box.path(".claude")).isDirectory()).toBe(true);
      const input = JSON.stringify(
        box.session().turn(withNotes("stowed"), { at: new Date("2026-04-04") }),
      );
      const script =
        'bun ~/.claude/hooks/log-english-notes.ts && PATH="$HOME/.local/bin:$PATH" eng-stats by-month';
      expect((await box.run(["sh", "-c", script], { input })).out).toEndWith(
        "2026-04      1        0\n",
      );
      expect(await stow(box, "-D")).toBe(0);
      expect([linksIn(box), box.wrongs(), box.read(".claude/hooks/mine.sh")]).toEqual([
        [],
        ["stowed"],
        livedIn ? "mine" : "",
      ]);
    },
  );

  test("and setup make the same links, in either order", async () => {
    const [first, second] = [sandbox(), sandbox()];
    await stow(first);
    await second.cli(["setup"]);
    const links = linksIn(first);
    expect(links.length).toBe(LINKS);
    expect(linksIn(second).map(([name]) => name)).toEqual(links.map(([name]) => name));
    await first.cli(["setup"]);
    expect([await stow(second), linksIn(first)]).toEqual([0, links]);
    expect([await stow(second, "-D"), linksIn(second)]).toEqual([0, []]);
  });

  test("is not stopped by a .DS_Store on both sides", async () => {
    const box = sandbox();
    const clone = box.copyOfProject();
    for (const folder of [box.home, `${clone}/stow/claude-code`]) {
      for (const name of [".DS_Store", ".claude/.DS_Store"])
        box.write(`${folder}/${name}`, "Finder");
    }
    expect((await box.run([Bun.which("stow"), "claude-code"], { cwd: clone })).code).toBe(0);
    expect(linksIn(box).length).toBe(LINKS);
  });

  test("leaves the user's own rules alone with --ignore", async () => {
    const box = sandbox();
    box.write(".claude/english-rules.md", "mine");
    expect([
      await stow(box, "--ignore=english-rules.md"),
      box.read(".claude/english-rules.md"),
      linksIn(box).length,
    ]).toEqual([0, "mine", LINKS - 1]);
  });
});
