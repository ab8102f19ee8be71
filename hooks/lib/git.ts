// Many people keep ~/.claude in git. Our files hold their sentences, and setup's copies may hold
// their tokens. These are the ignore lines that keep git from seeing them.
import { accessSync, appendFileSync, constants, existsSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import {
  absolutePath,
  COPY_ENDING,
  configDir,
  databasePath,
  isLink,
  readIfPresent,
} from "./files.ts";
import { ancestorsOf, realPath } from "./project.ts";

export const repositoryAround = (folder: string): string | undefined =>
  ancestorsOf(realPath(folder)).find((top) => existsSync(join(top, ".git")));

const literal = (path: string): string => path.replace(/[\\*?[]/g, "\\$&");

/** The patterns of our private files, for each folder that has some. */
export function privatePatterns(): Map<string, string[]> {
  const patterns = new Map<string, string[]>();
  const add = (path: string, names: string[]): void => {
    const folder = realPath(path);
    patterns.set(folder, [...new Set([...(patterns.get(folder) ?? []), ...names])]);
  };
  // If the database is a link, its backup is beside the link.
  for (const path of [databasePath(), realPath(databasePath())]) {
    const name = literal(basename(path));
    add(dirname(path), [name, `${name}-*`]);
  }
  add(absolutePath("~/.claude"), [
    "english-notes.log",
    "english-notes.pause*",
    "english-notes.pending-*",
  ]);
  add(configDir(), [`*${COPY_ENDING}`]);
  return patterns;
}

/** The lines that git prints. None if it fails, or is not installed. */
export function git(cwd: string, ...args: string[]): string[] {
  if (!Bun.which("git") || !existsSync(cwd)) return [];
  const { stdout } = Bun.spawnSync(["git", "-c", "core.quotePath=false", ...args], { cwd });
  return stdout.toString().split("\n").filter(Boolean);
}

/**
 * A .gitignore beside the files works for a bare repository too, and for a later `git init`. But
 * git does not read one that is a link. The list's patterns start from `base`.
 */
export function ignoreListFor(folder: string): { path: string; base: string } | undefined {
  const gitignore = join(folder, ".gitignore");
  if (!isLink(gitignore) && !isReadOnly(gitignore)) return { path: gitignore, base: folder };
  const base = repositoryAround(folder);
  if (!base) return undefined;
  const [exclude = ".git/info/exclude"] = git(base, "rev-parse", "--git-path", "info/exclude");
  const path = resolve(base, exclude);
  return existsSync(join(path, "../../HEAD")) ? { path, base } : undefined;
}

function isReadOnly(path: string): boolean {
  if (!existsSync(path)) return false;
  try {
    accessSync(path, constants.W_OK);
    // Root may write to any file, but the mode still says what the user wants.
    return !(statSync(path).mode & 0o200);
  } catch {
    return true;
  }
}

/** For each ignore list that lacks some of our lines, the text to append. */
export function missingIgnores(isWanted = (_folder: string): boolean => true): Map<string, string> {
  const missing = new Map<string, string>();
  for (const [folder, patterns] of privatePatterns()) {
    const list = isWanted(folder) && ignoreListFor(folder);
    if (!list) continue;
    const present = readIfPresent(list.path)
      .split("\n")
      .map((line) => line.trim());
    // A later line such as !*.json can undo ours.
    const inForce = present.slice(present.findLastIndex((line) => line.startsWith("!")) + 1);
    const prefix = join("/", literal(relative(list.base, folder)), "/");
    const wanted = patterns.map((pattern) => prefix + pattern);
    const lines = wanted.filter((line) => !inForce.includes(line));
    const before = missing.get(list.path) ?? (present.at(-1) ? "\n" : "");
    if (lines.length) missing.set(list.path, `${before}${lines.join("\n")}\n`);
  }
  return missing;
}

/** Stow alone runs no setup. A database in another folder is left to setup. */
export function ignoreBeside(database: string): void {
  const folder = realPath(dirname(database));
  if (folder !== realPath(absolutePath("~/.claude"))) return;
  const missing = missingIgnores((other) => other === folder);
  for (const [path, text] of missing) appendFileSync(path, text);
}
