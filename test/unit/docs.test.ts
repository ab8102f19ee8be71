import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
const read = (page) => readFileSync(join(ROOT, page), "utf8");

test("the command reference is --help", async () => {
  expect(read("docs/commands.md")).toContain(
    `\`\`\`text\n${await sandbox().cli(["--help"])}\`\`\``,
  );
});

test("no sh block has a comment, which zsh takes for arguments", () => {
  const blocks = pages.flatMap((page) => read(page).match(/```sh\n.*?```/gs) ?? []);
  expect(blocks.length).toBeGreaterThan(5);
  expect(blocks.filter((block) => /\s#/.test(block))).toEqual([]);
});

test("links between pages lead somewhere", () => {
  const targets = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\(([^)#]+)/g)].map(([, link]) => join(ROOT, dirname(page), link)),
  );
  expect(targets.length).toBeGreaterThan(5);
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});

test("the README's settings entry captures despite the project's bunfig.toml, and setup replaces it", async () => {
  const box = sandbox();
  await box.cli(["setup"]);
  const { command } = JSON.parse(/```json\n(.*?)```/s.exec(read("README.md"))[1]).hooks.Stop[0]
    .hooks[0];
  box.write(`${box.project}/bunfig.toml`, 'preload = ["./missing.ts"]\n');
  await box.run(["sh", "-c", command], {
    input: JSON.stringify(box.session().turn(withNotes("by hand"))),
  });
  expect(box.notes()).toMatchObject([{ wrong: "by hand", project: "shop" }]);
  box.write(
    ".claude/settings.json",
    JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } }),
  );
  await box.cli(["setup"]);
  expect(box.read(".claude/settings.json")).not.toContain(command);
});

test("the demo fits two screens, and is labelled as samples", async () => {
  const box = sandbox();
  const { code, out } = await box.run([process.execPath, "run", "demo"], { cwd: ROOT });
  expect([code, existsSync(box.db)]).toEqual([0, false]);
  expect(out).toMatch(
    /sample data.*English Notes.*eng-stats top.*by-month.*Claude noted.*Not seen for.*Clue:.*Right/s,
  );
  expect(out.split("\n").length).toBeLessThanOrEqual(48);
});
