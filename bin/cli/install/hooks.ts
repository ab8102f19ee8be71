// Our hooks: the one list that setup and doctor share, the command that runs each, and how we tell it from the user's.
import { absolutePath } from "#lib/files.ts";

export const LOG_HOOK = "log-english-notes.ts";
const GUIDE_HOOK = "guide-english-notes.ts";

/** Timeouts are in seconds. `since` is the first Claude Code that knows the event. `orElse` is what its lack costs. */
export const HOOKS = [
  { event: "Stop", script: LOG_HOOK, timeout: 10, since: "1.0.38", orElse: "nothing is stored" },
  {
    event: "SessionEnd",
    script: LOG_HOOK,
    timeout: 5,
    since: "1.0.85",
    orElse: "an interrupted last turn is missed",
  },
  {
    event: "SessionStart",
    script: GUIDE_HOOK,
    timeout: 5,
    since: "1.0.62",
    orElse: "Claude never hears your focus",
  },
  {
    event: "UserPromptSubmit",
    script: GUIDE_HOOK,
    timeout: 5,
    since: "1.0.54",
    orElse: "Claude misses a pause",
  },
  { event: "MessageDisplay", script: "hide-english-notes.ts", timeout: 3, since: "2.1.152" },
];

/** Undefined if there is no `claude` on PATH, or it does not say. */
export function clientVersion(): string | undefined {
  // Through sh, a missing or broken `claude` gives no output instead of an exception.
  const { stdout } = Bun.spawnSync(["/bin/sh", "-c", "exec claude --version"], { timeout: 10_000 });
  return /\d+\.\d+\.\d+/.exec(stdout.toString())?.[0];
}

/** Before 2.1.101, one of these in settings.json makes Claude Code ignore the whole file. */
export const unknownEvents = (version: string | undefined): string[] =>
  HOOKS.filter(({ since }) => version && Bun.semver.order(version, since) < 0).map(
    ({ event }) => event,
  );

/** A command may name its own database. */
export const DATABASE_ASSIGNMENT = /\bENGLISH_NOTES_DB=(?:"[^"]*"|'[^']*'|[^\s"'])+ +/;

/** `previous` is the command being replaced. `sh` exits 2 if its file is missing, which would block the user. */
export function hookCommand(script: string, previous = ""): string {
  const database = DATABASE_ASSIGNMENT.exec(previous)?.[0] ?? "";
  return `${database}/bin/sh ~/.claude/hooks/run-english-notes.sh ${script} 2>/dev/null || true`;
}

const SCRIPT = /(?<![\w-])(?:log|hide|guide)-english-notes\.(?:ts|sh)\b/;

/** Ours, or the shell version's. */
export const scriptIn = (command: string): string | undefined => SCRIPT.exec(command)?.[0];

/** Version 0.1 wrote the search for Bun into the command itself. */
const INLINE_LAUNCHER =
  /^for bun in [^;]+; do command -v "\$bun" >\/dev\/null && break; done; \{ "\$bun" --cwd=\/ [\w~./-]+ \|\| \[ -n "[^"]*" \] \|\| echo "[^"]*" >>[\w~./-]+; \} 2>\/dev\/null; exit 0$/;

const LEAVES_PROJECT = /^\s*cd \/ *&&/;
const SILENCER = /[12&]?> ?\/dev\/null|2>&1|(?:\|\||;) *(?:true|:|exit 0) *$/g;
const SHELL_WORD = /(?:"[^"]*"|'[^']*'|[^\s;&|<>])+|\S/g;
const RUNS_A_SCRIPT = /(?:^|\/)(?:bun|bun\.exe|sh|bash|run-english-notes\.sh)$|^run$|^--cwd=\/$/;

const wordsOf = (command: string): string[] =>
  (command.replace(SILENCER, "").match(SHELL_WORD) ?? []).map((word) => word.replace(/["']/g, ""));

/** Whether the command only runs our script. If it does anything more, it is not ours to replace. */
export function isOnlyOurs(command: string): boolean {
  const bare = command.replace(DATABASE_ASSIGNMENT, "").replace(LEAVES_PROJECT, "").trim();
  const words = wordsOf(bare);
  const last = words.pop() ?? "";
  return (
    INLINE_LAUNCHER.test(bare) ||
    (SCRIPT.test(last) && words.every((word) => RUNS_A_SCRIPT.test(word)))
  );
}

/** The files that one of our commands runs. The launcher takes a script by its bare name. */
export const filesRunBy = (command: string): string[] =>
  wordsOf(command)
    .map((word) => word.replace(/^\$\{?HOME\}?\//, "~/"))
    .filter((word) => /^[^$]*english-notes\.(?:ts|sh)$/.test(word))
    .map((word) => absolutePath(word, absolutePath("~/.claude/hooks")));
