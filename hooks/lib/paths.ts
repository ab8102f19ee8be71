// Every hook run loads this, so it does without node:path, and without node:fs unless a variable is set.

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
