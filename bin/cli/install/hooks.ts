// Our hooks: the one list that setup and doctor share, the command that runs each, and how we tell
// it from the user's.
import { absolutePath } from "#lib/files.ts";

export const LOG_HOOK = "log-english-notes.ts";
const GUIDE_HOOK = "guide-english-notes.ts";

/** Timeouts are in seconds. `orElse` is what the lack of the hook costs. */
export const HOOKS = [
  { event: "Stop", script: LOG_HOOK, timeout: 10, orElse: "nothing is stored" },
  { event: "SessionEnd", script: LOG_HOOK, timeout: 5, orElse: "no backup is made" },
  {
    event: "SessionStart",
    script: GUIDE_HOOK,
    timeout: 5,
    orElse: "Claude never hears your focus",
  },
  { event: "UserPromptSubmit", script: GUIDE_HOOK, timeout: 5, orElse: "Claude misses a pause" },
  { event: "MessageDisplay", script: "hide-english-notes.ts", timeout: 3 },
];

/** A command may name its own database. */
export const DATABASE_ASSIGNMENT = /\bENGLISH_NOTES_DB=(?:"[^"]*"|'[^']*'|[^\s"'])+ +/;

/**
 * `previous` is the command being replaced. `sh` exits 2 if its file is missing, which would block
 * the user.
 */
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

const LEAVES_PROJECT = /^\s*cd \/ *&&(?: *BUN_OPTIONS= )?/;
const SILENCER = /[12&]?> ?\/dev\/null|2>&1|(?:\|\||;) *(?:true|:|exit 0) *$/g;
const SHELL_WORD = /(?:"[^"]*"|'[^']*'|[^\s;&|<>])+|\S/g;
const RUNS_A_SCRIPT = /(?:^|\/)(?:bun|bun\.exe|sh|bash|run-english-notes\.sh)$|^run$|^--cwd=\/$/;

const wordsOf = (command: string): string[] =>
  (command.replace(SILENCER, "").match(SHELL_WORD) ?? []).map((word) => word.replace(/["']/g, ""));

/**
 * Whether the command only runs our script. If it does anything more, it is not ours to replace.
 */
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
