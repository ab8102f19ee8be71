// Our place in the user's home: where each file is, and the log.
// Every hook run loads this, so it does without node:path, and without node:fs unless a variable is set.
import { maskSecrets } from "./text.ts";

/** Loading node:fs costs half a Bun start. The hook's usual path uses Bun.file, and only rare ones call this. */
export const fs = (): typeof import("node:fs") => require("node:fs");

export const home: string = process.env.HOME || require("node:os").homedir();
export const packageRoot: string = import.meta.dir.slice(0, -"/hooks/lib".length);

/** One learner has one history, so our own files ignore CLAUDE_CONFIG_DIR. */
export const claudeHome: string = `${home.endsWith("/") ? home : `${home}/`}.claude`;
export const logPath: string = `${claudeHome}/english-notes.log`;
export const databasePath: string = pathVariable("ENGLISH_NOTES_DB") ?? `${claudeHome}/english-notes.db`;

/** Named after the database, so a scratch one never takes what waits. /tmp is for a full or read-only home. */
const pendingName = `english-notes.pending-${Bun.hash.crc32(databasePath)}`;
export const pendingFolders: string[] = [`${claudeHome}/${pendingName}`, `/tmp/${pendingName}`];

/** Something rarely waits, and the code that handles it needs node:fs. */
export const mayHavePending = (): boolean => pendingFolders.some((folder) => Bun.file(folder).size);

/** The rules that the contract imports, which the user may have edited. Before setup, the packaged ones. */
export async function findTaxonomy(): Promise<string> {
  const ownPath = `${claudeHome}/english-rules.md`;
  return (await Bun.file(ownPath).exists()) ? ownPath : `${packageRoot}/english-rules.md`;
}

export const configDir = (): string => pathVariable("CLAUDE_CONFIG_DIR") ?? claudeHome;

/** Claude Code sets this for every hook, and a .env file cannot override what is set. */
export const projectDir: string | undefined = process.env.CLAUDE_PROJECT_DIR || undefined;

/** Values from settings.json meet no shell, so their `~` is still there. */
export function absolutePath(path: string, base = "."): string {
  return require("node:path").resolve(base, path.startsWith("~/") ? home + path.slice(1) : path);
}

function pathVariable(name: string): string | undefined {
  const value = process.env[name];
  return value && isInherited(name) ? absolutePath(value) : undefined;
}

/** Bun adds the open project's .env to the environment, and that must not steer us. */
function isInherited(name: string): boolean {
  const { readdirSync, readFileSync } = fs();
  try {
    return `\0${readFileSync("/proc/self/environ", "latin1")}`.includes(`\0${name}=`);
  } catch {
    // Without /proc there is no telling who set it, so distrust any variable that a .env file names.
    const files = readdirSync(".", { withFileTypes: true }).filter((entry) => !entry.isDirectory());
    const dotenvs = files.filter((entry) => /^\.env(\.(development|production|test))?(\.local)?$/.test(entry.name));
    return !dotenvs.some((entry) => readFileSync(entry.name, "utf8").includes(name));
  }
}

export const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
export const codeOf = (error: unknown): string => String((error as { code?: unknown } | null)?.code ?? "");

export const MAX_LOG_BYTES: number = 256 * 1024;

/** A "note" is a mishap that normal use brings, so doctor does not report it. Never log the user's sentences. */
export function log(level: "error" | "note", message: string): void {
  const line = maskSecrets(message.slice(0, 2000)).replace(/\p{Cc}+/gu, " ");
  try {
    const { appendFileSync, mkdirSync, readFileSync, statSync, writeFileSync } = fs();
    mkdirSync(claudeHome, { recursive: true });
    appendFileSync(logPath, `${new Date().toISOString().slice(0, 19)}Z ${level}: ${line}\n`, { mode: 0o600 });
    if (statSync(logPath).size <= MAX_LOG_BYTES) return;
    const newerHalf = readFileSync(logPath).subarray(-MAX_LOG_BYTES / 2);
    writeFileSync(logPath, newerHalf.subarray(newerHalf.indexOf("\n") + 1));
  } catch {
    // There is nowhere left to report to.
  }
}
