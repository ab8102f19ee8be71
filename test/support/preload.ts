// Tests that import the source must not see the real home either.
import { afterAll, setDefaultTimeout } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { removeSandboxes, TIMEOUT_MS } from "./sandbox.ts";

const home = mkdtempSync(`${tmpdir()}/english-notes-test-`);
process.env.HOME = home;
delete process.env.ENGLISH_NOTES_DB;
delete process.env.CLAUDE_CONFIG_DIR;

// On a busy machine, deleting hundreds of folders takes longer than the default limit.
setDefaultTimeout(TIMEOUT_MS);
afterAll(() => {
  removeSandboxes();
  rmSync(home, { recursive: true, force: true });
});
