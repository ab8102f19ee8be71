// Where a conversation was started: the project's name, and its folder on this machine.
import { readFileSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { home } from "./files.ts";
import { maskSecrets } from "./secrets.ts";
import { label } from "./text.ts";
import type { Place } from "./turn.ts";

/** What `--project` names. A path has a folder too, and its last name as `project`. */
export type Scope = Pick<Place, "project" | "folder">;

const CLAUDE_WORKTREE = /[/\\]\.claude[/\\]worktrees[/\\].*/;
/** A git worktree has a file named .git, which points into its main checkout. */
const GIT_LINK = /^gitdir: (.+?)(?:\/\.git)?\/worktrees\/[^/]+$/;

export function placeOf(root: unknown): Place {
  if (typeof root !== "string" || !root) return { project: null };
  // A worktree that Claude Code made has the name of the project that holds it.
  const project = lastName(root.replace(CLAUDE_WORKTREE, ""));
  if (!isAbsolute(root)) return { project };
  const folder = realPath(root);
  const mainFolder = inMainCheckout(folder);
  return { project, folder: storable(folder), main_folder: mainFolder && storable(mainFolder) };
}

export const lastName = (path: string): string | null =>
  label(maskSecrets(path.split(/[/\\]/).findLast(Boolean) ?? path));

/** An accent has two forms in Unicode, and macOS often writes the other one. */
const storable = (path: string): string | null => label(maskSecrets(path).normalize());
export const isSameProject = (a: string | null, b: string | null): boolean =>
  a?.normalize() === b?.normalize();

/** Follows links. The folder itself may be gone. */
export function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return join(realPath(dirname(path)), basename(path));
  }
}

/** For a folder in a git worktree, the same folder in the main checkout. */
function inMainCheckout(folder: string): string | null {
  for (let top = folder; top !== dirname(top); top = dirname(top)) {
    const checkout = checkoutOf(top);
    if (checkout) return join(realPath(resolve(top, checkout)), relative(top, folder));
  }
  return null;
}

function checkoutOf(worktree: string): string | undefined {
  try {
    return GIT_LINK.exec(readFileSync(join(worktree, ".git"), "utf8").trim())?.[1];
  } catch {
    // In any other folder, .git is missing or is a folder.
    return undefined;
  }
}

/** Whether a pause of this scope covers the place. A name stands for every folder of that name below the home. */
export function isWithin(place: Place, { project, folder }: Scope): boolean {
  if (project === null) return true;
  const paths = [place.folder, place.main_folder].filter((path) => typeof path === "string");
  if (folder && paths.length) return paths.some((path) => `${path}/`.startsWith(join(folder, "/")));
  const names = paths.flatMap((path) => relative(realPath(home()).normalize(), path).split("/"));
  return [place.project, ...names].some((name) => isSameProject(name, project));
}
