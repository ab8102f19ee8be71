// Many people keep ~/.claude in git. Our files hold their sentences, so git must not see them.
import { existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { absolutePath, databasePath, readIfPresent } from "#lib/files.ts";
import { realPath } from "#lib/project.ts";
import { tilde } from "../terminal.ts";
import { type Change, rewrite } from "./change.ts";

export function repositoryAround(folder: string): string | undefined {
  const real = realPath(folder);
  if (existsSync(join(real, ".git"))) return real;
  return real === dirname(real) ? undefined : repositoryAround(dirname(real));
}

/** For each repository that holds private files of ours, their patterns. */
function privatePatterns(): [repository: string, patterns: string[]][] {
  const groups = [
    { start: realPath(databasePath()), endings: ["", "-*"] },
    {
      start: realPath(absolutePath("~/.claude/english-notes.")),
      endings: ["log", "pause*", "pending-*"],
    },
  ];
  const byRepository = Map.groupBy(groups, ({ start }) => repositoryAround(dirname(start)));
  return [...byRepository].flatMap(([repository, inside]) => {
    if (!repository) return [];
    const literal = (path: string): string =>
      relative(repository, path).replace(/[\\*?[]/g, "\\$&");
    return [
      [
        repository,
        inside.flatMap(({ start, endings }) => endings.map((ending) => literal(start) + ending)),
      ],
    ];
  });
}

/** The lines that git prints. None if it fails, or is not installed. */
function git(repository: string, ...args: string[]): string[] {
  if (!Bun.which("git")) return [];
  const { stdout } = Bun.spawnSync(["git", "-c", "core.quotePath=false", ...args], {
    cwd: repository,
  });
  return stdout.toString().split("\n").filter(Boolean);
}

/** We use the repository's own list. A .gitignore is often a link, and git does not read one that is. */
export function planIgnore(): Change[] {
  return privatePatterns().flatMap(([repository, patterns]) => {
    const [list = ".git/info/exclude"] = git(repository, "rev-parse", "--git-path", "info/exclude");
    const path = resolve(repository, list);
    // Latin-1 keeps every byte as it is.
    const old = Buffer.from(readIfPresent(path, "latin1"), "latin1");
    const lines = patterns
      .map((pattern) => `/${pattern}`)
      .filter((line) => !old.includes(`\n${line}\n`));
    if (!lines.length || !existsSync(join(path, "../../HEAD"))) return [];
    const added = `\n${lines.join("\n")}\n`;
    const details = lines.map((line) => `+ ${line}`);
    return rewrite(
      path,
      Buffer.concat([old, Buffer.from(added)]),
      details,
      `Add this to ${tilde(path)}:${added}`,
    );
  });
}

/** Our private files that git tracks, or that `git add` would stage. */
export function seenByGit(how: "tracked" | "not ignored"): string[] {
  const flags = how === "tracked" ? ["--cached"] : ["--others", "--exclude-standard"];
  return privatePatterns().flatMap(([repository, patterns]) =>
    git(repository, "ls-files", ...flags, "--", ...patterns).map((file) => join(repository, file)),
  );
}
