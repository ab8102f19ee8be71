// The shell command that Claude Code runs for each hook, and how we tell our commands from the user's.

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

const SILENCER = /[12&]?> ?\/dev\/null|2>&1|(?:\|\||;) *(?:true|:|exit 0) *$/g;
const SHELL_WORD = /(?:"[^"]*"|'[^']*'|[^\s;&|<>])+|\S/g;
const RUNS_A_SCRIPT = /(?:^|\/)(?:bun|bun\.exe|sh|bash|run-english-notes\.sh)$|^run$|^--cwd=\/$/;

/** Whether the command only runs our script. If it does anything more, it is not ours to replace. */
export function isOnlyOurs(command: string): boolean {
  const bare = command.replace(DATABASE_ASSIGNMENT, "").trim();
  if (INLINE_LAUNCHER.test(bare)) return true;
  const words = (bare.replace(SILENCER, "").match(SHELL_WORD) ?? []).map((word) => word.replace(/["']/g, ""));
  const last = words.pop() ?? "";
  return SCRIPT.test(last) && words.every((word) => RUNS_A_SCRIPT.test(word));
}
