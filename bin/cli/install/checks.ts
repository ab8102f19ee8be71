// Checks that the hooks can run: the links and programs, then the settings, then a sample turn.

import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import {
  clientVersion,
  isOlder,
  OLDEST_CLIENT,
  UPDATE_CLIENT,
  whyNoPane,
} from "#lib/claude/client.ts";
import { allSettingsPaths, settingIn, settingsPath } from "#lib/claude/settings.ts";
import { SENTINEL } from "#lib/english/comment.ts";
import { absolutePath, databasePath, logPath } from "#lib/files.ts";
import { migrate } from "#lib/store/schema.ts";
import { connect } from "#lib/store/sql.ts";
import manifest from "../../../package.json";
import { hasCorrections } from "../queries/reports.ts";
import { tilde } from "../terminal.ts";
import { type Finding, failure, ok, RUN_SETUP, warning } from "./finding.ts";
import { checkGit } from "./git.ts";
import { DATABASE_ASSIGNMENT, HOOKS, isOnlyOurs, LOG_HOOK } from "./hooks.ts";
import { isFolded, isUsersOwn, LINKS, pathOf, works } from "./links.ts";
import { faultIn, hooksOn, whyBlocked } from "./registration.ts";

export const INSTALL_CHECKS = {
  links: checkLinks,
  bun: checkBun,
  path: checkPath,
  client: checkClient,
  hooks: checkHooks,
  settings: checkSettings,
  git: checkGit,
  pane: checkPane,
};

function checkLinks(): Finding {
  const folded = LINKS.find(isFolded);
  const restow = "move your files out, then stow again with --no-folding";
  if (folded) return warning(`${tilde(dirname(pathOf(folded)))} is inside the repository`, restow);
  const broken = LINKS.filter((link) => !works(pathOf(link)));
  if (!broken.length) return ok(`all ${LINKS.length} are in place`);
  const report = broken.some(({ essential }) => essential) ? failure : warning;
  const describe = (path: string): string =>
    tilde(path) + (existsSync(path) ? " (a copy, not a link)" : "");
  const fix = broken.some(isUsersOwn)
    ? `move the copies and dead links away, then ${RUN_SETUP}`
    : RUN_SETUP;
  return report(`missing or broken: ${broken.map(pathOf).map(describe).join(", ")}`, fix);
}

export function checkBun(): Finding {
  const needed = manifest.engines.bun;
  if (Bun.semver.satisfies(Bun.version, needed)) return ok(Bun.version);
  return failure(
    `Bun ${Bun.version} is too old; english-notes needs ${needed.replace(">=", "")} or later`,
    "run bun upgrade",
  );
}

export function checkClient(): Finding {
  const version = clientVersion();
  if (!version) return ok("no claude on PATH, so its version was not checked");
  if (!isOlder(version, OLDEST_CLIENT)) return ok(`Claude Code ${version}`);
  const problem = `Claude Code ${version} is too old; english-notes needs ${OLDEST_CLIENT} or later`;
  return failure(problem, UPDATE_CLIENT);
}

function checkPane(): Finding {
  const obstacle = whyNoPane();
  if (!obstacle) return ok("/drill opens the drill in Claude Code");
  const detail = `${obstacle.detail}, so use eng-stats drill in a terminal`;
  return obstacle.fix ? warning(detail, obstacle.fix) : ok(detail);
}

function checkPath(): Finding {
  if (Bun.which("eng-stats")) return ok("eng-stats is on PATH");
  return warning(
    "eng-stats is not on PATH",
    'add export PATH="$HOME/.local/bin:$PATH" to your shell profile',
  );
}

const BARE_PATH = "/usr/bin:/bin";

function checkHooks(): Finding {
  if (hooksOn("Stop").some(({ command }) => !command.includes(LOG_HOOK))) {
    return failure("the shell version's hook is still registered", RUN_SETUP);
  }
  const comment = hooksOn("MessageDisplay").length ? "hidden" : "visible";
  return (
    HOOKS.map(faultOfHook).find(Boolean) ?? ok(`registered once; the JSON comment is ${comment}`)
  );
}

function faultOfHook({ event, orElse }: (typeof HOOKS)[number]): Finding | undefined {
  const found = hooksOn(event);
  if (!found.length && orElse) {
    const report = event === "Stop" ? failure : warning;
    return report(`no ${event} hook in ${tilde(settingsPath())}, so ${orElse}`, RUN_SETUP);
  }
  // Setup never changes a command that does more than run our script.
  const usersOwn = found.filter(({ command }) => !isOnlyOurs(command));
  const byHand = `edit your own command in ${tilde(settingsPath())}`;
  if (found.length > 1) {
    const fix = usersOwn.length > 1 ? byHand : RUN_SETUP;
    return warning(`the ${event} hook is registered more than once`, fix);
  }
  if (!found[0]?.hook.async) return undefined;
  const fix = usersOwn.length ? byHand : RUN_SETUP;
  return warning(`the ${event} hook is async, so claude -p kills it`, fix);
}

function checkSettings(): Finding {
  const paths = allSettingsPaths();
  const block = whyBlocked(paths);
  if (block) return failure(block.detail, block.fix);
  const broken = paths.map(faultIn).find(Boolean);
  const databases = hooksOn().map(({ command }) => databaseOf(command));
  const other = databases.find((path) => path !== databasePath());
  if (!other) {
    return broken
      ? warning(broken, "repair that file; Claude Code skips it")
      : ok("hooks are enabled");
  }
  const fix = "use the same ENGLISH_NOTES_DB for every hook, and export it in your shell";
  return warning(`a hook uses ${tilde(other)}, which eng-stats does not read`, fix);
}

/**
 * The command's own ENGLISH_NOTES_DB wins over the one in the settings, and that one over the
 * shell's.
 */
function databaseOf(command: string): string {
  const [assignment] = DATABASE_ASSIGNMENT.exec(command) ?? [];
  const script = `${assignment}; printf %s "$ENGLISH_NOTES_DB"`;
  const named = assignment
    ? Bun.spawnSync(["/bin/sh", "-c", script]).stdout.toString()
    : settingIn(settingsPath(), "env", "ENGLISH_NOTES_DB");
  return named ? absolutePath(String(named)) : databasePath();
}

export function checkCapture(): Finding {
  const command = hooksOn("Stop").find(({ command }) => command.includes(LOG_HOOK))?.command;
  if (!command) return failure("there is no hook to try", RUN_SETUP);
  if (!tryCapture(command, BARE_PATH)) return ok("the registered command stored a sample turn");
  const problem = tryCapture(command, process.env.PATH);
  if (!problem) {
    return warning(
      "the registered command needs your PATH, but hooks often get a bare PATH",
      RUN_SETUP,
    );
  }
  return failure(
    `ran the registered command, but ${problem}`,
    `${RUN_SETUP}, and read ${tilde(logPath())}`,
  );
}

/**
 * Runs the command as Claude Code would, on a sample turn and a scratch database. Returns what went
 * wrong.
 */
function tryCapture(command: string, PATH: string | undefined): string | undefined {
  const scratch = mkdtempSync(join(tmpdir(), "english-notes-"));
  try {
    const path = join(scratch, "sample.db");
    const reply = `${SENTINEL}\n[{"wrong":"I setted up","correct":"I set up"}]\n-->`;
    // The turn is from long ago, so that a pause does not drop it.
    const transcript_path = join(scratch, "sample.jsonl");
    writeFileSync(
      transcript_path,
      '{"type":"user","turnPromptId":"sample","timestamp":"2020-01-01T00:00:00Z"}\n',
    );
    const { exitCode, stderr } = Bun.spawnSync(
      ["/bin/sh", "-c", command.replace(DATABASE_ASSIGNMENT, "")],
      {
        cwd: scratch,
        env: { ...process.env, PATH, ENGLISH_NOTES_DB: path },
        stdin: Buffer.from(
          JSON.stringify({ prompt_id: "sample", transcript_path, last_assistant_message: reply }),
        ),
        timeout: 10_000,
      },
    );
    if (exitCode !== 0) {
      return `it failed (${exitCode ?? "timed out"}): ${stderr.toString().trim().slice(0, 200)}`;
    }
    using db = connect(path);
    migrate(db);
    return hasCorrections(db) ? undefined : "it stored nothing";
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
