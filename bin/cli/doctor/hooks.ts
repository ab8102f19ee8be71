// Checks that the hooks are registered, allowed and working.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SENTINEL } from "../../../hooks/lib/english/sentinel.ts";
import { absolutePath, databasePath, logPath, tilde } from "../../../hooks/lib/paths.ts";
import { openDatabase } from "../../../hooks/lib/store/database.ts";
import { hasCorrections } from "../../../hooks/lib/store/reports.ts";
import { isFields } from "../../../hooks/lib/text/fields.ts";
import { LOG_HOOK } from "../install/client.ts";
import { DATABASE_ASSIGNMENT } from "../install/hook-command.ts";
import {
  allSettingsPaths,
  managedPaths,
  type Registered,
  readSettings,
  registeredHooks,
  settingsPath,
} from "../install/settings.ts";
import { type Finding, failure, ok, RUN_SETUP, warning } from "./finding.ts";

const BARE_PATH = "/usr/bin:/bin";

const hooksOn = (event: string): Registered[] => registeredHooks().filter((hook) => hook.event === event);

export function checkHooks(): Finding {
  const [stop, sessionEnd] = [hooksOn("Stop"), hooksOn("SessionEnd")];
  if (stop.some(({ command }) => !command.includes(LOG_HOOK))) {
    return failure("the shell version's hook is still registered", RUN_SETUP);
  }
  if (!stop.length) return failure(`no Stop hook in ${tilde(settingsPath())}`, RUN_SETUP);
  if (stop.length > 1 || sessionEnd.length > 1) return warning("the hook is registered more than once", RUN_SETUP);
  if (stop[0]?.hook.async) return warning("the Stop hook is async, so claude -p kills it", RUN_SETUP);
  if (!sessionEnd.length) return warning("no SessionEnd hook, so an interrupted last turn is missed", RUN_SETUP);
  if (!hooksOn("SessionStart").length)
    return warning("no SessionStart hook, so Claude never hears your focus", RUN_SETUP);
  if (!hooksOn("UserPromptSubmit").length)
    return warning("no UserPromptSubmit hook, so Claude never hears of a pause", RUN_SETUP);
  return ok(`registered once; the JSON comment is ${hooksOn("MessageDisplay").length ? "hidden" : "visible"}`);
}

/** The first of the files that has this key, if its value there turns our hooks off. */
function blockedBy(paths: string[], key: string): string | undefined {
  const path = paths.find((path) => key in readSettings(path));
  const value = path && readSettings(path)[key];
  return (Array.isArray(value) ? value.includes("hooks") : value) ? path : undefined;
}

export function checkSettings(managed: string[] = managedPaths()): Finding {
  const disabling = blockedBy(allSettingsPaths(), "disableAllHooks");
  if (disabling) return failure("hooks are disabled", `remove disableAllHooks from ${tilde(disabling)}`);
  for (const key of ["allowManagedHooksOnly", "strictPluginOnlyCustomization"]) {
    const policy = blockedBy(managed, key);
    if (policy) return failure("a managed policy blocks your hooks", `ask the owner of ${policy} about ${key}`);
  }

  const { env } = readSettings();
  const hookDatabase = isFields(env) && env.ENGLISH_NOTES_DB;
  if (typeof hookDatabase === "string" && absolutePath(hookDatabase) !== databasePath()) {
    const fix = "export the same ENGLISH_NOTES_DB in your shell";
    return warning(`the hook writes to ${hookDatabase}, which eng-stats does not read`, fix);
  }
  return ok("hooks are enabled");
}

export function checkCapture(): Finding {
  const command = hooksOn("Stop").find(({ command }) => command.includes(LOG_HOOK))?.command;
  if (!command) return failure("there is no hook to try", RUN_SETUP);
  if (!tryCapture(command, BARE_PATH)) return ok("the registered command stored a sample turn");
  const problem = tryCapture(command, process.env.PATH);
  if (!problem) return warning("the registered command needs your PATH, but hooks often get a bare PATH", RUN_SETUP);
  return failure(`ran the registered command, but ${problem}`, `${RUN_SETUP}, and read ${tilde(logPath())}`);
}

/** Runs the command as Claude Code would, on a sample turn and a scratch database. Returns what went wrong. */
function tryCapture(command: string, PATH: string | undefined): string | undefined {
  const scratch = mkdtempSync(join(tmpdir(), "english-notes-"));
  try {
    const path = join(scratch, "sample.db");
    const reply = `${SENTINEL}\n[{"wrong":"I setted up","correct":"I set up"}]\n-->`;
    // The turn is from long ago, so that a pause does not drop it.
    const transcript_path = join(scratch, "sample.jsonl");
    writeFileSync(transcript_path, '{"type":"user","turnPromptId":"sample","timestamp":"2020-01-01T00:00:00Z"}\n');
    const { exitCode, stderr } = Bun.spawnSync(["/bin/sh", "-c", command.replace(DATABASE_ASSIGNMENT, "")], {
      cwd: scratch,
      env: { ...process.env, PATH, ENGLISH_NOTES_DB: path },
      stdin: Buffer.from(JSON.stringify({ prompt_id: "sample", transcript_path, last_assistant_message: reply })),
      timeout: 10_000,
    });
    if (exitCode !== 0) return `it failed (${exitCode ?? "timed out"}): ${stderr.toString().trim().slice(0, 200)}`;
    using db = openDatabase({ path });
    return hasCorrections(db) ? undefined : "it stored nothing";
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
