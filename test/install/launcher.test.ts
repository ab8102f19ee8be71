// The hooks and eng-stats find a Bun that works.

import { expect, test } from "bun:test";
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { CLI, installed, sandbox } from "../support/sandbox.ts";
import { withNotes } from "../support/transcripts.ts";

test("eng-stats needs only sh, and finds the Bun that ran setup", async () => {
  const box = await installed();
  expect(readFileSync(CLI, "utf8")).toStartWith("#!/bin/sh\n");
  expect(await box.json(["top"], { env: { PATH: "/nowhere" } })).toEqual([]);
});

test.each([".local/share/mise", ".asdf"])(
  "under a bare PATH, the launcher finds the Bun that %s upgraded to",
  async (manager) => {
    const box = sandbox();
    await box.cli(["setup"]);
    rmSync(box.path(".local/state/english-notes/bun"));
    symlinkSync(
      box.path(`${manager}/installs/bun/1.3.0/bin/bun`),
      box.path(".local/state/english-notes/bun"),
    );
    const upgraded = box.path(`${manager}/installs/bun/1.4.0/bin/bun`);
    box.write(upgraded, `#!/bin/sh\n: > ~/used\nexec "${process.execPath}" "$@"`);
    chmodSync(upgraded, 0o755);
    await box.registered("Stop", box.session().turn(withNotes("upgraded")), {
      env: { PATH: "/nowhere" },
    });
    expect([box.wrongs(), existsSync(box.path("used"))]).toEqual([["upgraded"], true]);
  },
);

test("under a bare PATH, the launcher finds the Bun that ran setup", async () => {
  const box = sandbox();
  await box.cli(["setup"]);
  await box.registered("Stop", box.session().turn(withNotes("found")), {
    env: { PATH: "/nowhere" },
  });
  expect(box.wrongs()).toEqual(["found"]);
});

test("eng-stats prefers the Bun that ran setup to a shim on PATH", async () => {
  const box = await installed();
  box.write("shims/bun", "#!/bin/sh\nexit 126\n");
  chmodSync(box.path("shims/bun"), 0o755);
  const env = { PATH: `${box.path("shims")}:${box.env.PATH}` };
  expect(await box.cli(["pause"], { env })).toContain("paused");
});

test("a project's BUN_OPTIONS stops neither a hook nor eng-stats", async () => {
  const box = await installed();
  const env = { BUN_OPTIONS: "--preload=./tracing.ts" };
  await box.registered("Stop", box.session().turn(withNotes("stored")), { env });
  expect(await box.json(["recent"], { env })).toMatchObject([{ wrong: "stored" }]);
});

test.each([
  [["--cwd=/"], undefined],
  [["--smol"], expect.arrayContaining(["--smol"])],
])("our hook with the args %j is registered once", async (flags, args) => {
  const box = sandbox();
  const hook = {
    type: "command",
    command: "bun",
    args: [...flags, box.path(".claude/hooks/log-english-notes.ts")],
  };
  box.write(".claude/settings.json", JSON.stringify({ hooks: { Stop: [{ hooks: [hook] }] } }));
  await box.cli(["setup"]);
  const hooks = JSON.parse(box.read(".claude/settings.json")).hooks.Stop.flatMap(
    ({ hooks }) => hooks,
  );
  expect(hooks.map((one) => one.args)).toEqual([args]);
});
