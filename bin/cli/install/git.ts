// Setup's ignore lines, and doctor's check that git sees none of our private files.
import { join } from "node:path";
import { git, ignoreListFor, missingIgnores, privatePatterns, repositoryAround } from "#lib/git.ts";
import { tilde } from "../terminal.ts";
import { append, type Change } from "./change.ts";
import { type Finding, ok, RUN_SETUP, warning } from "./finding.ts";

export function planIgnore(): Change[] {
  const purpose = "It keeps your private files out of git.";
  return [...missingIgnores()].map(([path, text]) => append(path, text, purpose));
}

export function checkGit(): Finding {
  const [tracked] = seenByGit("--cached");
  const untrack = "run git rm --cached on it; old commits still have its text";
  if (tracked) return warning(`git tracks ${tilde(tracked)}`, untrack);

  const [exposed] = seenByGit("--others", "--exclude-standard");
  if (exposed) {
    const fix = missingIgnores().size ? RUN_SETUP : "add its name to the end of your .gitignore";
    return warning(`git does not ignore ${tilde(exposed)}`, fix);
  }
  // In a repository, git has just answered. But it cannot be asked about a bare one.
  if (missingIgnores((folder) => !repositoryAround(folder)).size) {
    return warning("no .gitignore covers your private files", RUN_SETUP);
  }
  const uncovered = [...privatePatterns().keys()].find((folder) => !ignoreListFor(folder));
  if (!uncovered) return ok("sees none of your private files");
  const risk = "a bare repository, such as yadm's, can take your private files";
  const fix = `make it a normal, writable file, then ${RUN_SETUP}`;
  return warning(`${tilde(uncovered)}/.gitignore is a link or read-only, so ${risk}`, fix);
}

/** Our private files that `git ls-files` lists with these flags. */
function seenByGit(...flags: string[]): string[] {
  const inRepositories = [...privatePatterns()].filter(([folder]) => repositoryAround(folder));
  return inRepositories.flatMap(([folder, patterns]) => {
    const here = patterns.map((pattern) => `:(glob)${pattern}`);
    const inside = here.map((pattern) => `${pattern}/**`);
    const files = git(folder, "ls-files", ...flags, "--", ...here, ...inside);
    return files.map((file) => join(folder, file));
  });
}
