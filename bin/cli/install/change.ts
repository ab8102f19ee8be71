// Changes to the user's own files: planned first, so that --dry-run can show them and a fault stops them all.
import { copyFileSync, existsSync, lstatSync, mkdirSync, readlinkSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { replaceFile } from "../../../hooks/lib/files.ts";
import { tilde } from "../../../hooks/lib/paths.ts";

export interface Change {
  /** One line each; the first says what happens. */
  lines: string[];
  /** Absent where the lines only explain why something stays. */
  apply?: () => void;
}

export const isLink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;

/** The file at the end of any chain of links, even if it does not exist yet. */
function finalTarget(path: string, hops = 0): string {
  if (hops > 40) throw new Error(`${path}: too many levels of symbolic links`);
  return isLink(path) ? finalTarget(resolve(realpathSync(dirname(path)), readlinkSync(path)), hops + 1) : path;
}

/** Replaces a file's content in one step, through links, keeping its mode and a copy of what it first held. */
export function rewrite(path: string, content: Buffer, lines: string[]): Change {
  const target = finalTarget(path);
  const backup = `${path}.before-english-notes`;
  const exists = existsSync(target);
  const needsBackup = exists && !existsSync(backup);
  // With no backup, setup made the file; emptied again, it can go.
  if (needsBackup && !isLink(path) && /^(\{\})?$/.test(content.toString().trim())) {
    return { lines: [`remove ${tilde(path)}`], apply: () => rmSync(path) };
  }
  const apply = (): void => {
    mkdirSync(dirname(target), { recursive: true });
    if (needsBackup) copyFileSync(target, backup);
    replaceFile(target, content, exists ? statSync(target).mode : 0o666 & ~process.umask());
  };
  const title = `${exists ? "edit" : "create"} ${tilde(path)}${needsBackup ? ` (backup: ${tilde(backup)})` : ""}`;
  return { lines: [title, ...lines], apply };
}
