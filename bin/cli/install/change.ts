// Changes to the user's own files. They are planned first, and then made all together or not at all.
import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { causeOf, codeOf, replaceFile } from "#lib/files.ts";
import { tilde } from "../terminal.ts";

export interface Change {
  /** One line each; the first says what happens. */
  lines: string[];
  /** Puts the reverse of each step on `undo`. Absent where the lines only explain why something stays. */
  apply?: (undo: DisposableStack) => void;
  /** What the user can do if we cannot write the file. */
  byHand?: string;
}

const REASONS: Record<string, string> = {
  EACCES: "it is read-only, or its folder is",
  EPERM: "it is read-only, or its folder is",
  EROFS: "it is on a read-only disk",
  EBUSY: "it is mounted as a single file, so it cannot be replaced safely",
  ENOSPC: "the disk is full",
  EDQUOT: "your disk quota is full",
};

export function applyAll(changes: Change[]): void {
  using undo = new DisposableStack();
  for (const { lines, apply } of changes) {
    try {
      apply?.(undo);
    } catch (error) {
      throw new Error(
        `could not ${lines[0]}: ${REASONS[codeOf(error)] ?? causeOf(error)}; nothing was changed`,
      );
    }
  }
  // All went well, so nothing is undone.
  undo.move();
}

export const isLink = (path: string): boolean =>
  fs.existsSync(`${dirname(path)}/.`) &&
  fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;

export function assertUtf8(path: string): void {
  if (!fs.existsSync(path) || isUtf8(fs.readFileSync(path))) return;
  throw new Error(
    `${tilde(path)} is not UTF-8. Save it as UTF-8 and run setup again; nothing was changed`,
  );
}

export function makeFolder(path: string, undo: DisposableStack): void {
  if (fs.existsSync(path)) return;
  makeFolder(dirname(path), undo);
  fs.mkdirSync(path);
  undo.defer(() => fs.rmdirSync(path));
}

/** The file at the end of any chain of links, even if it does not exist yet. */
function finalTarget(path: string, hops = 0): string {
  if (hops > 40) throw new Error(`${path}: too many levels of symbolic links`);
  return isLink(path)
    ? finalTarget(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)), hops + 1)
    : path;
}

/** Replaces a file's content in one step, through links, keeping its mode and a copy of what it first held. */
export function rewrite(path: string, content: Buffer, details: string[], byHand?: string): Change {
  const target = finalTarget(path);
  const backup = `${path}.before-english-notes`;
  const old = fs.existsSync(target) ? fs.readFileSync(target) : undefined;
  const mode = old ? fs.statSync(target).mode : 0o666 & ~process.umask();
  const needsBackup = old && !fs.existsSync(backup);
  // A file with no backup was made by setup. If it is empty again, delete it.
  const goes = needsBackup && !isLink(path) && /^(\{\})?$/.test(content.toString().trim());
  const apply = (undo: DisposableStack): void => {
    // A rename would replace even a read-only file.
    if (!(mode & 0o200)) throw new Error("it is read-only");
    makeFolder(dirname(target), undo);
    if (needsBackup && !goes) {
      replaceFile(backup, old, mode);
      undo.defer(() => fs.rmSync(backup));
    }
    if (goes) fs.rmSync(target);
    else replaceFile(target, content, mode);
    undo.defer(() => (old ? replaceFile(target, old, mode) : fs.rmSync(target)));
  };
  if (goes) return { lines: [`remove ${tilde(path)}`], apply, byHand };
  const saved = needsBackup ? [`backup: ${tilde(backup)}`] : [];
  return {
    lines: [`${old ? "edit" : "create"} ${tilde(path)}`, ...details, ...saved],
    apply,
    byHand,
  };
}
