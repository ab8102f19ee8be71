import { expect, test } from "bun:test";
import { mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { managedPaths } from "#lib/claude/settings.ts";
import { whyBlocked } from "../../bin/cli/install/registration.ts";
import { installed, ROOT, sandbox } from "../support/sandbox.ts";
import { comment, daysAgo, withNotes } from "../support/transcripts.ts";

const LOCAL_RULES = ".claude/english-rules.local.md";
const OLD_CONTRACT = `Unless English Notes are off, end with:\n\`\`\`\n${comment("[]")}\n\`\`\`\n`;

async function healthy() {
  const box = await installed();
  box.env.PATH += `:${box.home}/.local/bin`;
  await box.say(withNotes("real"));
  return box;
}

const editSettings = (edit) => (box) => {
  const settings = JSON.parse(box.read(".claude/settings.json"));
  edit(settings);
  box.write(".claude/settings.json", JSON.stringify(settings));
};
const excluding = (pattern) => (box) =>
  box.write(
    `${box.project}/.claude/settings.local.json`,
    JSON.stringify({ claudeMdExcludes: [pattern] }),
  );
const claudeMd = (text) => (box) => box.write(".claude/CLAUDE.md", text);

test("a healthy install passes every check, and the sample turn stays out of the user's data", async () => {
  const box = await healthy();
  expect((await box.json(["doctor"])).filter(({ status }) => status !== "ok")).toEqual([]);
  expect(await box.cli(["doctor"])).toMatch(/^ok +capture/m);
  expect(box.wrongs()).toEqual(["real"]);
});

test.each([
  [
    "links",
    "fail",
    /log-english-notes/,
    (box) => rmSync(box.path(".claude/hooks/log-english-notes.ts")),
  ],
  [
    "links",
    "warn",
    /inside the repository/,
    (box) => {
      rmSync(box.path(".local"), { recursive: true });
      symlinkSync(`${ROOT}/stow/claude-code/.local`, box.path(".local"));
    },
  ],
  ["hooks", "fail", /no Stop hook/, editSettings(({ hooks }) => delete hooks.Stop)],
  ["hooks", "warn", /more than once/, editSettings(({ hooks }) => hooks.Stop.push(hooks.Stop[0]))],
  [
    "hooks",
    "warn",
    /UserPromptSubmit hook is registered more/,
    editSettings(({ hooks }) => hooks.UserPromptSubmit.push(hooks.UserPromptSubmit[0])),
  ],
  [
    "settings",
    "warn",
    /~\/other db/,
    editSettings(
      ({
        hooks: {
          Stop: [
            {
              hooks: [hook],
            },
          ],
        },
      }) => Object.assign(hook, { command: `ENGLISH_NOTES_DB="$HOME/other db" ${hook.command}` }),
    ),
  ],
  ["hooks", "warn", /your focus/, editSettings(({ hooks }) => delete hooks.SessionStart)],
  ["hooks", "warn", /a pause/, editSettings(({ hooks }) => delete hooks.UserPromptSubmit)],
  [
    "pauses",
    "warn",
    /paused in acme until/,
    (box) => box.cli(["pause", "2h", "--project", "acme"]),
  ],
  ["contract", "warn", /old pasted copy/, claudeMd(OLD_CONTRACT)],
  ["contract", "warn", /old pasted copy/, claudeMd(`${OLD_CONTRACT}@~/.claude/english-notes.md\n`)],
  [
    "taxonomy",
    "warn",
    /local.md: line 2/,
    (box) => box.write(LOCAL_RULES, "- mine: a → b\n- no id → here\n"),
  ],
  [
    "taxonomy",
    "warn",
    /no rules in .*local/,
    (box) => box.write(LOCAL_RULES, Buffer.from("\ufeff- mine: a → b", "utf16le")),
  ],
  ["hooks", "fail", /not valid/, (box) => box.write(".claude/settings.json", "{")],
  [
    "settings",
    "fail",
    /disabled/,
    editSettings((settings) => Object.assign(settings, { disableAllHooks: true })),
  ],
  [
    "settings",
    "warn",
    /does not read/,
    editSettings((settings) =>
      Object.assign(settings, { env: { ENGLISH_NOTES_DB: "/elsewhere.db" } }),
    ),
  ],
  [
    "capture",
    "fail",
    /127/,
    editSettings(({ hooks }) =>
      Object.assign(hooks.Stop[0].hooks[0], { command: "/gone/bun log-english-notes.ts" }),
    ),
  ],
  ["contract", "fail", /\.snippet/, claudeMd(`@${ROOT}/CLAUDE.md.snippet`)],
  ["contract", "fail", /strips/, claudeMd(`End with:\n${comment("[]")}`)],
  [
    "contract",
    "fail",
    /does not load/,
    claudeMd("```\n@~/.claude/english-notes.md\n```\n<!--\n@~/.claude/english-notes.md\n-->"),
  ],
  [
    "contract",
    "fail",
    /does not load/,
    (box) => {
      claudeMd("")(box);
      mkdirSync(box.path(".claude/rules"));
      symlinkSync(`${ROOT}/CLAUDE.md.snippet`, box.path(".claude/rules/english.md"));
    },
  ],
  ["client", "fail", /2.1.199 is too old/, (box) => box.installClient("2.1.199")],
  ["contract", "fail", /claudeMdExcludes/, excluding("**/english-notes.md")],
  ["contract", "fail", /claudeMdExcludes/, excluding("**/CLAUDE.md")],
  ["rules", "warn", /never shown/, excluding("**/english-rules.md")],
  [
    "capture",
    "warn",
    /bare PATH/,
    (box) => {
      symlinkSync(process.execPath, `${box.root}/bin/my-bun`);
      editSettings(({ hooks }) =>
        Object.assign(hooks.Stop[0].hooks[0], {
          command: "my-bun ~/.claude/hooks/log-english-notes.ts",
        }),
      )(box);
    },
  ],
  [
    "taxonomy",
    "warn",
    /english-rules.md: line 3$/,
    (box) => {
      rmSync(box.path(".claude/english-rules.md"));
      box.write(
        ".claude/english-rules.md",
        "## grammar\n- used-to: a → b\n- be agree is wrong → I agree\n",
      );
    },
  ],
  ["rules", "warn", /never shown/, claudeMd(`\`\`\`\n${comment("[]")}\n\`\`\``)],
  [
    "taxonomy",
    "warn",
    /no rules/,
    (box) => {
      rmSync(box.path(".claude/english-rules.md"));
      box.write(".claude/english-rules.md", "oops");
    },
  ],
  ["database", "fail", /not a database/, (box) => box.write(box.db, "junk".repeat(999))],
  [
    "search index",
    "fail",
    /does not match/,
    (box) => box.sql("insert into notes_fts(notes_fts) values ('delete-all')"),
  ],
  ["log", "warn", /not JSON/, (box) => box.hook("nonsense")],
  [
    "last turn",
    "warn",
    /^20/,
    (box) => box.sql("update turns set ts = ?", daysAgo(60).toISOString()),
  ],
  [
    "waiting",
    "warn",
    /^2 mistakes/,
    async (box) => {
      const [{ user_version }] = box.sql("pragma user_version");
      box.sql("pragma user_version = 99");
      await box.say(withNotes("a", "b"));
      box.sql(`pragma user_version = ${user_version}`);
    },
  ],
])("%s: %s, %p", async (check, status, detail, sabotage) => {
  const box = await healthy();
  await sabotage(box);
  const { code, out } = await box.attempt(["doctor", "--json"]);
  expect(JSON.parse(out)).toContainEqual({
    check,
    status,
    detail: expect.stringMatching(detail),
    fix: expect.any(String),
  });
  expect(code).toBe(status === "fail" ? 1 : 0);
});

test("doctor leaves a damaged file as it is, and advises no write to it", async () => {
  const box = await healthy();
  const [{ start, end }] =
    box.sql(`select (rootpage - 1) * page_size as start, rootpage * page_size as end
    from sqlite_master, pragma_page_size where name = 'notes'`);
  const damaged = readFileSync(box.db).fill(0xff, start, end);
  box.write(box.db, damaged);
  const { code, out } = await box.attempt(["doctor"]);
  expect(code).toBe(1);
  expect(out).toMatch(/^fail +database .*run these commands/m);
  expect(out).toMatch(/^warn +search index +not checked/m);
  expect(readFileSync(box.db)).toEqual(damaged);
});

test("a damaged database is not taken for a locked one because of its path", async () => {
  const box = sandbox("unlocked-newer");
  box.write(box.db, "junk".repeat(999));
  expect((await box.attempt(["doctor"])).out).toMatch(/^fail +database .*run these commands/m);
});

test.each([
  ["managed-settings.json", { allowManagedHooksOnly: true }, "fail"],
  ["managed-settings.d/10-it.json", { allowManagedHooksOnly: true }, "fail"],
  ["managed-settings.json", { strictPluginOnlyCustomization: ["mcp", "hooks"] }, "fail"],
  ["managed-settings.d/10-it.json", { strictPluginOnlyCustomization: true }, "fail"],
  ["managed-settings.json", { strictPluginOnlyCustomization: ["mcp"] }, "ok"],
])("the policy in %s, %j, is a %s", (name, policy, status) => {
  const box = sandbox();
  box.write(name, JSON.stringify(policy));
  expect(whyBlocked([], managedPaths([box.home])) ? "fail" : "ok").toBe(status);
});

test("a pause does not fail the sample turn", async () => {
  const box = await healthy();
  await box.cli(["pause"]);
  expect((await box.json(["doctor"])).filter(({ status }) => status !== "ok")).toMatchObject([
    { check: "pauses" },
  ]);
});

test("a pasted contract with nothing on slips of the finger is old", async () => {
  const box = await installed();
  const current = box.read(".claude/english-notes.md");
  const older = current.replace(/^- A slip of the finger.*\n/m, "").replace("no alternatives", "");
  const statuses = [];
  for (const contract of [current, older]) {
    box.write(".claude/CLAUDE.md", contract);
    statuses.push((await box.finding("contract")).status);
  }
  expect(statuses).toEqual(["ok", "warn"]);
});
