// Checks of what setup installs.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { loadRules, rulesPath } from "../../../hooks/lib/english/rules.ts";
import { SENTINEL } from "../../../hooks/lib/english/sentinel.ts";
import { causeOf } from "../../../hooks/lib/errors.ts";
import { absolutePath, databasePath, logPath, tilde } from "../../../hooks/lib/paths.ts";
import { openDatabase } from "../../../hooks/lib/store/database.ts";
import { hasCorrections } from "../../../hooks/lib/store/reports.ts";
import { isFields } from "../../../hooks/lib/text/fields.ts";
import manifest from "../../../package.json";
import { claudeMdPath, IMPORT_LINE, loadInstructions } from "../install/claude-md.ts";
import { DATABASE_ASSIGNMENT } from "../install/hook-command.ts";
import { isFolded, LINKS } from "../install/links.ts";
import { hooksOn, LOG_HOOK, readSettings, settingsPath } from "../install/settings.ts";
import { plural } from "../terminal/style.ts";
import { type Finding, failure, ok, RUN_SETUP, warning } from "./finding.ts";

export function checkLinks(): Finding {
  const missing = LINKS.filter(({ path }) => !existsSync(path));
  const folded = LINKS.find(isFolded);
  const restow = "move your files out, then stow again with --no-folding";
  if (folded) return warning(`${tilde(dirname(folded.path))} is inside the repository`, restow);
  if (!missing.length) return ok(`all ${LINKS.length} are in place`);
  const report = missing.some(({ essential }) => essential) ? failure : warning;
  return report(`missing or broken: ${missing.map(({ path }) => tilde(path)).join(", ")}`, RUN_SETUP);
}

export function checkBun(): Finding {
  const needed = manifest.engines.bun;
  return Bun.semver.satisfies(Bun.version, needed)
    ? ok(Bun.version)
    : failure(`${Bun.version} is not ${needed}`, "run bun upgrade");
}

export const checkPath = (): Finding =>
  Bun.which("eng-stats")
    ? ok("eng-stats is on PATH")
    : warning("eng-stats is not on PATH", 'add export PATH="$HOME/.local/bin:$PATH" to your shell profile');

export function checkHooks(): Finding {
  const [stop, sessionEnd] = [hooksOn("Stop"), hooksOn("SessionEnd")];
  if (stop.some(({ command }) => !command.includes(LOG_HOOK))) {
    return failure("the shell version's hook is still registered", RUN_SETUP);
  }
  if (!stop.length) return failure(`no Stop hook in ${tilde(settingsPath())}`, RUN_SETUP);
  if (stop.length > 1 || sessionEnd.length > 1) return warning("the hook is registered more than once", RUN_SETUP);
  if (stop[0]?.hook.async) return warning("the Stop hook is async, so claude -p kills it", RUN_SETUP);
  if (!sessionEnd.length) return warning("no SessionEnd hook, so an interrupted last turn is missed", RUN_SETUP);
  return ok(`registered once; the JSON comment is ${hooksOn("MessageDisplay").length ? "hidden" : "visible"}`);
}

const MANAGED_FOLDERS = ["/etc/claude-code", "/Library/Application Support/ClaudeCode"];

export function checkSettings(): Finding {
  const managed = MANAGED_FOLDERS.map((folder) => join(folder, "managed-settings.json"));
  // The first file that has the key wins.
  const paths = [...managed, resolve(".claude/settings.local.json"), resolve(".claude/settings.json"), settingsPath()];
  const decisive = paths.find((path) => "disableAllHooks" in readSettings(path));
  if (decisive && readSettings(decisive).disableAllHooks)
    return failure("hooks are disabled", `remove disableAllHooks from ${tilde(decisive)}`);
  const policy = managed.find((path) => readSettings(path).allowManagedHooksOnly);
  if (policy) return failure("only managed hooks may run", `ask the owner of ${policy} about allowManagedHooksOnly`);

  const { env } = readSettings(settingsPath());
  const hookDatabase = isFields(env) && env.ENGLISH_NOTES_DB;
  if (typeof hookDatabase === "string" && absolutePath(hookDatabase) !== databasePath()) {
    const fix = "export the same ENGLISH_NOTES_DB in your shell";
    return warning(`the hook writes to ${hookDatabase}, which eng-stats does not read`, fix);
  }
  return ok("hooks are enabled");
}

export function checkContract(): Finding {
  const { written, visible, imports } = loadInstructions();
  if (visible.includes(SENTINEL)) return ok("reaches the model");
  const useImport = `replace it with the line ${IMPORT_LINE}`;
  if (written.includes(SENTINEL))
    return failure("its example is an HTML comment outside a code fence, which Claude Code strips", useImport);
  if (imports.some((path) => path.endsWith(".snippet")))
    return failure("Claude Code silently ignores an import that ends in .snippet", useImport);
  return failure(`${tilde(claudeMdPath())} does not load it`, RUN_SETUP);
}

export function checkTaxonomy(): Finding {
  const { size } = loadRules();
  return size
    ? ok(plural(size, "rule"))
    : warning(`no rules in ${tilde(rulesPath())}`, 'write each as "- rule-id: wrong → right (why)"');
}

export function checkRules(): Finding {
  const visible = loadInstructions().visible.toLowerCase().replaceAll("_", "-");
  const unseen = [...loadRules().keys()].filter((id) => !visible.includes(id));
  if (!unseen.length) return ok("reach the model");
  return warning(
    `${plural(unseen.length, "rule")} never shown to the model, such as ${unseen[0]}`,
    "make sure that the contract has the line @~/.claude/english-rules.md",
  );
}

/** Runs the registered command as Claude Code would, on a sample turn and a scratch database. */
export function checkCapture(): Finding {
  const hook = hooksOn("Stop").find(({ command }) => command.includes(LOG_HOOK));
  if (!hook) return failure("there is no hook to try", RUN_SETUP);
  const scratch = mkdtempSync(join(tmpdir(), "english-notes-"));
  try {
    const database = join(scratch, "sample.db");
    const reply = `${SENTINEL}\n[{"wrong":"I setted up","correct":"I set up"}]\n-->`;
    const run = Bun.spawnSync(["/bin/sh", "-c", hook.command.replace(DATABASE_ASSIGNMENT, "")], {
      cwd: scratch,
      env: { ...process.env, ENGLISH_NOTES_DB: database },
      stdin: Buffer.from(JSON.stringify({ prompt_id: "sample", last_assistant_message: reply })),
      timeout: 10_000,
    });
    if (run.exitCode !== 0)
      throw new Error(`it failed (${run.exitCode ?? "timed out"}): ${run.stderr.toString().trim().slice(0, 200)}`);
    using db = openDatabase({ path: database });
    if (!hasCorrections(db)) throw new Error("it stored nothing");
    return ok("the registered command stored a sample turn");
  } catch (error) {
    return failure(`ran the registered command, but ${causeOf(error)}`, `${RUN_SETUP}, and read ${tilde(logPath())}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
