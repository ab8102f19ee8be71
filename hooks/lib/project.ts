// A project: its name, its folder on this machine, and what a name or a path covers.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { home } from "./files.ts";
import { keyMask } from "./frozen-mask.ts";
import { label } from "./text.ts";
import type { Place } from "./turn.ts";

/** What `--project` names. A path has a folder too, and its last name as `project`. */
export interface Scope extends Pick<Place, "project" | "folder"> {
  /** What the folder keeps when it is renamed. Only a pause has it. */
  inode?: string;
}

const CLAUDE_WORKTREE = /[/\\]\.claude[/\\]worktrees[/\\].*/;
/** A git worktree has a file named .git, which points into its main checkout. */
const GIT_LINK = /^gitdir: (.+?)(?:\/\.git)?\/worktrees\/[^/]+$/;

/** A backfill asks for the same few folders at every turn. */
const places = new Map<string, Place>();

export function placeOf(root: string | null): Place {
  if (!root) return { project: null };
  const place = places.get(root) ?? findPlace(root);
  places.set(root, place);
  return place;
}

function findPlace(root: string): Place {
  // A worktree that Claude Code made has the name of the project that holds it.
  const project = lastName(root.replace(CLAUDE_WORKTREE, ""));
  if (!isAbsolute(root)) return { project };
  const folder = realPath(root);
  const mainFolder = inMainCheckout(folder);
  return { project, folder: storable(folder), main_folder: mainFolder && storable(mainFolder) };
}

export const lastName = (path: string): string | null =>
  label(keyMask(path.split(/[/\\]/).findLast(Boolean) ?? path));

/** An accent has two forms in Unicode, and macOS often writes the other one. */
const storable = (path: string): string | null => label(keyMask(path).normalize());
const isSameProject = (a: string | null, b: string | null): boolean =>
  a?.normalize() === b?.normalize();

/** Follows links. The folder itself may be gone. */
export function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return join(realPath(dirname(path)), basename(path));
  }
}

/** The folder itself comes first. */
export function ancestorsOf(folder: string): string[] {
  return folder === dirname(folder) ? [folder] : [folder, ...ancestorsOf(dirname(folder))];
}

/** For a folder in a git worktree, the same folder in the main checkout. */
function inMainCheckout(folder: string): string | null {
  for (const top of ancestorsOf(folder)) {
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

export function isInside(path: string, folder: string): boolean {
  return `${path}/`.startsWith(join(folder, "/"));
}

/** A stored path has its accents in one Unicode form, and the disk may have the other. */
const onDisk = (folder: string): string | undefined =>
  [folder, folder.normalize("NFD")].find(existsSync);

/** Whether the scope is a path that no longer exists. It may have been moved. */
export const isGone = ({ folder }: Scope): boolean => (folder ? !onDisk(folder) : false);

/** With the birth time, because a disk gives a deleted folder's inode to a new one. */
export function inodeOf(folder: string | null | undefined): string | undefined {
  const path = folder && onDisk(folder);
  if (!path) return undefined;
  const { ino, birthtimeNs } = statSync(path, { bigint: true });
  return birthtimeNs ? `${ino}@${birthtimeNs}` : undefined;
}

const pathsOf = ({ folder, main_folder }: Place): string[] =>
  [folder, main_folder].filter((path) => typeof path === "string");

/** The folders of this name that the place is in. The home and those above it do not count. */
export function foldersNamed(place: Place, name: string | null): string[] {
  const top = realPath(home()).normalize();
  const folders = pathsOf(place).flatMap(ancestorsOf);
  return folders.filter(
    (folder) => !isInside(top, folder) && isSameProject(basename(folder), name),
  );
}

/** A name stands for every folder of that name, with all that is under it. */
export const isUnderName = (place: Place, name: string | null): boolean =>
  isSameProject(place.project, name) || foldersNamed(place, name).length > 0;

/** Whether a pause of this scope covers the place. */
export function isWithin(place: Place, scope: Scope): boolean {
  const { project, folder, inode } = scope;
  if (project === null) return true;
  const paths = pathsOf(place);
  if (!folder || !paths.length) return isUnderName(place, project);
  // The folder may have moved, and left a link behind.
  const target = placeOf(folder).folder ?? folder;
  if (paths.some((path) => isInside(path, folder) || isInside(path, target))) return true;
  if (inode && paths.flatMap(ancestorsOf).some((path) => inodeOf(path) === inode)) return true;
  // On another disk, a moved folder has a new inode.
  return isGone(scope) && isUnderName(place, basename(folder));
}

export function isSameScope(a: Scope, b: Scope): boolean {
  if (!a.folder || !b.folder) return !a.folder && !b.folder && isSameProject(a.project, b.project);
  const isRenamed = a.inode !== undefined && a.inode === b.inode;
  return isRenamed || placeOf(a.folder).folder === placeOf(b.folder).folder;
}
