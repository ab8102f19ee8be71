// What every test file shares: a scratch HOME, and the timeout.
import { afterAll, setDefaultTimeout } from "bun:test";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { removeSandboxes } from "./sandbox.ts";

// Tests that import the source must not see the real home either.
const home = mkdtempSync(`${tmpdir()}/english-notes-test-`);
process.env.HOME = home;
delete process.env.ENGLISH_NOTES_DB;
delete process.env.CLAUDE_CONFIG_DIR;

/** Tests share the cores, so this only ends one that hangs. The long simulations need more. */
const TIMEOUT_MS = process.env.LEARNERS ? 3_600_000 : 120_000;

// Bun resets the timeout for each file, so it is set as each one loads.
Bun.plugin({
  name: "timeout",
  setup(build) {
    build.onLoad({ filter: /\.test\.ts$/ }, ({ path }) => {
      setDefaultTimeout(TIMEOUT_MS);
      return { contents: readFileSync(path, "utf8"), loader: "ts" };
    });
  },
});

// On a busy machine, deleting hundreds of folders takes longer than the default limit.
setDefaultTimeout(TIMEOUT_MS);
afterAll(() => {
  removeSandboxes();
  rmSync(home, { recursive: true, force: true });
});
