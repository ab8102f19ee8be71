// Checks that the hooks are registered, allowed and working.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { SENTINEL } from "../../../hooks/lib/english/sentinel.ts";
import { causeOf } from "../../../hooks/lib/errors.ts";
import { absolutePath, databasePath, logPath, tilde } from "../../../hooks/lib/paths.ts";
import { openDatabase } from "../../../hooks/lib/store/database.ts";
import { isFields } from "../../../hooks/lib/text/fields.ts";
import { clientVersion, HOOKS, LOG_HOOK, unknownEvents } from "../install/client.ts";
import { DATABASE_ASSIGNMENT, isOnlyOurs } from "../install/hook-command.ts";
import { LINKS, type Link, pathOf, STOP_LINK, works } from "../install/links.ts";
import {
  allSettingsPaths,
  managedPaths,
  type Registered,
  readSettings,
  registeredHooks,
  settingsPath,
} from "../install/settings.ts";
import { hasCorrections } from "../queries/reports.ts";
import { type Finding, failure, ok, RUN_SETUP, warning } from "./finding.ts";

const BARE_PATH = "/usr/bin:/bin";

const hooksOn = (event: string): Registered[] => registeredHooks().filter((hook) => hook.event === event);

export function checkHooks(): Finding {
  if (hooksOn("Stop").some(({ command }) => !command.includes(LOG_HOOK))) {
    return failure("the shell version's hook is still registered", RUN_SETUP);
  }
  const unknown = unknownEvents(clientVersion());
  for (const { event, orElse } of HOOKS.filter(({ event }) => !unknown.includes(event))) {
    const found = hooksOn(event);
    const report = event === "Stop" ? failure : warning;
    // Setup never changes a command that does more than run our script.
    const usersOwn = found.filter(({ command }) => !isOnlyOurs(command));
    const byHand = `edit your own command in ${tilde(settingsPath())}`;
    if (!found.length && orElse) return report(`no ${event} hook in ${tilde(settingsPath())}, so ${orElse}`, RUN_SETUP);
    if (found.length > 1) {
      return warning(`the ${event} hook is registered more than once`, usersOwn.length > 1 ? byHand : RUN_SETUP);
    }
    if (found[0]?.hook.async) {
      return warning(`the ${event} hook is async, so claude -p kills it`, usersOwn.length ? byHand : RUN_SETUP);
    }
  }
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

  const other = registeredHooks()
    .map(databaseOf)
    .find((path) => path !== databasePath());
  if (!other) return ok("hooks are enabled");
  const fix = "use the same ENGLISH_NOTES_DB for every hook, and export it in your shell";
  return warning(`a hook uses ${tilde(other)}, which eng-stats does not read`, fix);
}

/** The command's own ENGLISH_NOTES_DB wins over the one in the settings, and that one over the shell's. */
function databaseOf({ command }: Registered): string {
  const [assignment] = DATABASE_ASSIGNMENT.exec(command) ?? [];
  const { env } = readSettings();
  const named = assignment
    ? Bun.spawnSync(["/bin/sh", "-c", `${assignment}; printf %s "$ENGLISH_NOTES_DB"`]).stdout.toString()
    : isFields(env) && env.ENGLISH_NOTES_DB;
  return named ? absolutePath(String(named)) : databasePath();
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

/** Why the Stop hook cannot run, as far as a look at the files can tell. Nothing if it was never set up. */
export function whyCaptureStopped(): string | undefined {
  try {
    const commands = hooksOn("Stop").map(({ command }) => command);
    if (!commands.length) return works(STOP_LINK) ? "no Stop hook is registered" : undefined;
    const isNeeded = ({ inHome }: Link): boolean =>
      commands.some((command) => command.includes(".claude/hooks/") && command.includes(basename(inHome)));
    const lost = LINKS.find((link) => isNeeded(link) && !works(link));
    if (lost) return `${tilde(pathOf(lost))} is missing or broken`;
    const { status, detail } = checkSettings();
    return status === "fail" ? detail : undefined;
  } catch (error) {
    return causeOf(error);
  }
}
