// Changes to the user's own files. They are planned first, and then made all together or not at
// all.
import { isUtf8 } from "node:buffer";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { COPY_ENDING, causeOf, codeOf, isLink, replaceFile } from "#lib/files.ts";
import { tilde } from "../terminal.ts";

export interface Change {
  /** One line each; the first says what happens. */
  lines: string[];
  /**
   * Puts the reverse of each step on `undo`. Absent where the lines only explain why something
   * stays.
   */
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

export function assertUtf8(path: string): void {
  if (!existsSync(path) || isUtf8(readFileSync(path))) return;
  throw new Error(
    `${tilde(path)} is not UTF-8. Save it as UTF-8 and run setup again; nothing was changed`,
  );
}

export function makeFolder(path: string, undo: DisposableStack): void {
  if (existsSync(path)) return;
  makeFolder(dirname(path), undo);
  mkdirSync(path);
  undo.defer(() => rmdirSync(path));
}

/** Where a link points, even if nothing is there. */
export function linkTarget(path: string): string {
  return resolve(realpathSync(dirname(path)), readlinkSync(path));
}

/** The file at the end of any chain of links, even if it does not exist yet. */
function finalTarget(path: string, hops = 0): string {
  if (hops > 40) throw new Error(`${path}: too many levels of symbolic links`);
  return isLink(path) ? finalTarget(linkTarget(path), hops + 1) : path;
}

/** Follows links, and keeps the file's mode. */
function replaceContent(path: string, content: Buffer | null, undo: DisposableStack): void {
  const target = finalTarget(path);
  const old = existsSync(target) ? readFileSync(target) : undefined;
  const mode = old ? statSync(target).mode : 0o666 & ~process.umask();
  // A rename would replace even a read-only file.
  if (!(mode & 0o200)) throw new Error("it is read-only");
  makeFolder(dirname(target), undo);
  if (content) replaceFile(target, [content], mode);
  else rmSync(target);
  undo.defer(() => (old ? replaceFile(target, [old], mode) : rmSync(target)));
}

const titleOf = (path: string): string => `${existsSync(path) ? "edit" : "create"} ${tilde(path)}`;

/** Replaces a file's content, and keeps a copy of what it first held. */
export function rewrite(path: string, content: Buffer, details: string[], byHand?: string): Change {
  const copy = path + COPY_ENDING;
  const needsCopy = existsSync(path) && !existsSync(copy);
  const isEmpty = /^(\{\})?$/.test(content.toString().trim());
  // A file with no copy was made by setup. If it is empty again, delete it.
  if (needsCopy && isEmpty && !isLink(path)) {
    return {
      lines: [`remove ${tilde(path)}`],
      apply: (undo) => replaceContent(path, null, undo),
      byHand,
    };
  }
  const apply = (undo: DisposableStack): void => {
    if (needsCopy) {
      replaceFile(copy, [readFileSync(path)], statSync(path).mode);
      undo.defer(() => rmSync(copy));
    }
    replaceContent(path, content, undo);
  };
  const saved = needsCopy ? [`backup: ${tilde(copy)}`] : [];
  return { lines: [titleOf(path), ...details, ...saved], apply, byHand };
}

/** Keeps every byte that the file has. */
export function append(path: string, text: string, purpose: string): Change {
  const old = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  const content = Buffer.concat([old, Buffer.from(text)]);
  const apply = (undo: DisposableStack): void => replaceContent(path, content, undo);
  const byHand = `Add this to ${tilde(path)}:\n${text.trim()}`;
  return { lines: [titleOf(path), purpose], apply, byHand };
}
