// Where a prompt was typed. No one value says so: after /cd, CLAUDE_PROJECT_DIR is still the old
// project, and after Claude's own `cd`, the cwd is a subfolder.
import { basename, dirname } from "node:path";
import { ancestorsOf, isInside, placeOf, realPath } from "../project.ts";
import type { Folders, Place } from "../turn.ts";

export const NO_FOLDERS: Folders = { filedUnder: null, root: null, cwd: null };

/** Where Claude Code was started. It is set for every hook. */
export const startFolder = (): string | null => process.env.CLAUDE_PROJECT_DIR || null;

/** A transcript repeats its line about `/cd`, so the same folder again is no move. */
export function afterMove(folders: Folders, filedUnder: string | null): Folders {
  return filedUnder === null || filedUnder === folders.filedUnder
    ? folders
    : { filedUnder, root: filedUnder, cwd: filedUnder };
}

/** Claude's `cd` shows in the middle of a turn. A jump at a prompt is a resume from elsewhere. */
export function afterLine(folders: Folders, cwd: string | null, isPrompt: boolean): Folders {
  if (cwd === null || cwd === folders.cwd) return folders;
  const { filedUnder, root } = folders;
  if (filedUnder === null || root === null) return afterMove(folders, cwd);
  if (!isPrompt || isInside(cwd, root)) return { filedUnder, root, cwd };
  return { filedUnder, root: isInside(cwd, filedUnder) ? filedUnder : cwd, cwd };
}

/**
 * A transcript is filed under the name of its conversation's folder. Finds that one around `cwd`.
 */
export function filingFolderAround(cwd: string | null, transcript: string | null): string | null {
  if (!cwd || !transcript) return null;
  const name = basename(dirname(transcript));
  const belowRoot = ancestorsOf(cwd).slice(0, -1);
  return belowRoot.find((folder) => folder.replace(/[^a-zA-Z\d]/g, "-") === name) ?? null;
}

/** The folders at the moment of a hook, given what the transcript has shown. */
export function foldersNow(known: Folders, cwd: string | null, transcript: string | null): Folders {
  const filedUnder = filingFolderAround(cwd, transcript) ?? known.filedUnder;
  return { filedUnder, root: known.root ?? startFolder() ?? cwd, cwd };
}

/** First the project where the prompt was typed. A pause of any of the others holds too. */
export function placesOf(
  { filedUnder, root, cwd }: Folders,
  start: string | null,
): [Place, ...Place[]] {
  const around = [start, filedUnder].flatMap((path) =>
    path && cwd && isInside(cwd, path) ? path : [],
  );
  const [typedIn = root] = around.sort((a, b) => b.length - a.length);
  const isAway = cwd && typedIn && !isInside(cwd, typedIn);
  const others = [filedUnder, isAway ? cwd : null].filter((path) => path !== null);
  return [placeOf(typedIn), ...others.map(placeOf)];
}

/** For a command: the project's root while the current folder is inside it, or else that folder. */
export function currentPlace(root: string | null = startFolder()): Place {
  const cwd = process.cwd();
  return placeOf(root && isInside(cwd, realPath(root)) ? root : cwd);
}
