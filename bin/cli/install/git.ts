// Many people keep ~/.claude in git. Our files hold their sentences, and setup's copies may hold
// their tokens. So git must not see them.
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { absolutePath, configDir, databasePath } from "#lib/files.ts";
import { realPath } from "#lib/project.ts";
import { addLines, type Change, COPY_ENDING, isLink } from "./change.ts";

const PURPOSE = "It keeps your private files out of git.";

export function repositoryAround(folder: string): string | undefined {
  const real = realPath(folder);
  if (existsSync(join(real, ".git"))) return real;
  return real === dirname(real) ? undefined : repositoryAround(dirname(real));
}

const literal = (path: string): string => path.replace(/[\\*?[]/g, "\\$&");

/** The patterns of our private files, for each folder that has some. */
function privatePatterns(): Map<string, string[]> {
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
function git(cwd: string, ...args: string[]): string[] {
  if (!Bun.which("git") || !existsSync(cwd)) return [];
  const { stdout } = Bun.spawnSync(["git", "-c", "core.quotePath=false", ...args], { cwd });
  return stdout.toString().split("\n").filter(Boolean);
}

/** A .gitignore beside the files works for a bare repository too, and for a later `git init`. */
export function planIgnore(): Change[] {
  const lists = new Map<string, string[]>();
  for (const [folder, patterns] of privatePatterns()) {
    const list = ignoreListFor(folder);
    if (!list) continue;
    const prefix = join("/", literal(relative(list.base, folder)), "/");
    const lines = patterns.map((pattern) => prefix + pattern);
    lists.set(list.path, [...(lists.get(list.path) ?? []), ...lines]);
  }
  return [...lists].flatMap(([path, lines]) => addLines(path, lines, PURPOSE));
}

/** Each .gitignore that cannot take our lines, and has no repository around it that can. */
export function unusableIgnores(): string[] {
  const uncovered = [...privatePatterns().keys()].filter((folder) => !ignoreListFor(folder));
  return uncovered.map((folder) => join(folder, ".gitignore"));
}

/** The list's patterns start from `base`. Git does not read a .gitignore that is a link. */
function ignoreListFor(folder: string): { path: string; base: string } | undefined {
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

/** Our private files that git tracks, or that `git add` would stage. */
export function seenByGit(how: "tracked" | "not ignored"): string[] {
  const flags = how === "tracked" ? ["--cached"] : ["--others", "--exclude-standard"];
  const inRepositories = [...privatePatterns()].filter(([folder]) => repositoryAround(folder));
  return inRepositories.flatMap(([folder, patterns]) => {
    const here = patterns.map((pattern) => `:(glob)${pattern}`);
    const inside = here.map((pattern) => `${pattern}/**`);
    const files = git(folder, "ls-files", ...flags, "--", ...here, ...inside);
    return files.map((file) => join(folder, file));
  });
}
