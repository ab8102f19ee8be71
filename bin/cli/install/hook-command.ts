// The shell command that Claude Code runs for each hook.
import { MAX_LOG_BYTES } from "../../../hooks/lib/log.ts";
import { tilde } from "../../../hooks/lib/paths.ts";

const USUAL_BUNS = ["bun", "~/.bun/bin/bun", "/opt/homebrew/bin/bun", "/usr/local/bin/bun"];
const BUN_LIST = /^for bun in (.*?); do /;

/** A hand-registered command may name its own database. */
export const DATABASE_ASSIGNMENT = /\bENGLISH_NOTES_DB=(?:"[^"]*"|'[^']*'|[^\s"'])+ +/;

export const isGenerated = (command: string): boolean => BUN_LIST.test(command);

/** One shell word, written with ~ if it is under the home folder, since people share settings between machines. */
function shellPath(path: string): string {
  const [, start = "", rest = ""] = /^(~\/)?(.*)/s.exec(tilde(path)) ?? [];
  return start + (/^[\w./@+-]+$/.test(rest) ? rest : `'${rest.replaceAll("'", "'\\''")}'`);
}

/** `previous` is the command being replaced. The Buns that other machines added to it are kept. */
export function hookCommand(script: string, previous = ""): string {
  const listed = BUN_LIST.exec(previous)?.[1] ?? USUAL_BUNS.join(" ");
  const running = shellPath(process.execPath);
  const buns = ` ${listed} `.includes(` ${running} `) ? listed : `${running} ${listed}`;
  const database = DATABASE_ASSIGNMENT.exec(previous)?.[0] ?? "";
  const log = "~/.claude/english-notes.log";
  const logIsFull = `[ -n "$(find ${log} -size +${MAX_LOG_BYTES}c)" ]`;
  const complain = `echo "$(date -u +%FT%TZ) error: could not run ${script}: Bun or the script is missing or broken" >>${log}`;
  return [
    `for bun in ${buns}; do command -v "$bun" >/dev/null && break; done`,
    // --cwd=/ keeps the open project's .env and bunfig.toml out.
    `{ ${database}"$bun" --cwd=/ ~/.claude/hooks/${script} || ${logIsFull} || ${complain}; } 2>/dev/null`,
    "exit 0",
  ].join("; ");
}
