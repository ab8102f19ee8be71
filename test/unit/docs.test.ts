import { expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, sandbox, TIMEOUT_MS } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

setDefaultTimeout(TIMEOUT_MS);

const read = (page) => readFileSync(join(ROOT, page), "utf8");

test("the command reference is --help", async () => {
  expect(read("docs/commands.md")).toContain(`\`\`\`text\n${await sandbox().cli(["--help"])}\`\`\``);
});

test("links between pages lead somewhere", () => {
  const pages = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)];
  const targets = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\(([^)#]+)/g)].map(([, link]) => join(ROOT, dirname(page), link)),
  );
  expect(targets.length).toBeGreaterThan(5);
  expect(targets.filter((target) => !existsSync(target))).toEqual([]);
});

test("the README's settings entry captures", async () => {
  const box = sandbox();
  await box.cli(["setup"]);
  const { command } = JSON.parse(/```json\n(.*?)```/s.exec(read("README.md"))[1]).hooks.Stop[0].hooks[0];
  await box.run(["sh", "-c", command], { input: JSON.stringify(box.session().turn(withNotes("by hand"))) });
  expect(box.wrongs()).toEqual(["by hand"]);
});

test("the demo shows its reports, labelled as samples", async () => {
  const box = sandbox();
  const { code, out } = await box.run([process.execPath, "run", "demo"], { cwd: ROOT });
  expect([code, existsSync(box.db)]).toEqual([0, false]);
  expect(out).toMatch(
    /eng-stats status +# sample data\n.*Beaten.*Watch out:.*Verdict: better.*To study.*Hint:.*Again.*4 questions left.*3 questions left/s,
  );
});
