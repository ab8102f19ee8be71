// Our own files: where each one is, how it is written, and the log of what went wrong.

import {
  appendFileSync,
  chmodSync,
  closeSync,
  existsSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { maskSecrets } from "./secrets.ts";

export const PACKAGE_ROOT: string = resolve(import.meta.dir, "../..");

export const home = (): string => process.env.HOME || homedir();

/** Values from settings.json meet no shell, so their `~` is still there. */
export const absolutePath = (path: string, base = "."): string =>
  path.startsWith("~/") ? join(home(), path.slice(2)) : resolve(base, path);

/** Where Claude Code keeps its settings, CLAUDE.md and transcripts. */
export const configDir = (): string => absolutePath(process.env.CLAUDE_CONFIG_DIR || "~/.claude");

// One learner has one history, so our own files ignore CLAUDE_CONFIG_DIR.
export const databasePath = (): string =>
  absolutePath(process.env.ENGLISH_NOTES_DB || "~/.claude/english-notes.db");
export const backupPath = (): string => `${databasePath()}-backup`;
export const logPath = (): string => absolutePath("~/.claude/english-notes.log");
export const pausesPath = (): string => absolutePath("~/.claude/english-notes.pauses.json");
export const pausedTurnsPath = (): string => absolutePath("~/.claude/english-notes.paused-turns");
export const transcriptsFolder = (): string => join(configDir(), "projects");

/** Setup saves a file of the user's under this ending, before it edits that file. */
export const COPY_ENDING = ".before-english-notes";

export const isLink = (path: string): boolean =>
  existsSync(`${dirname(path)}/.`) &&
  lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;

export const readIfPresent = (path: string, encoding: BufferEncoding = "utf8"): string =>
  existsSync(path) ? readFileSync(path, encoding) : "";

export function setMode(path: string, mode: number): void {
  try {
    chmodSync(path, mode);
  } catch {
    // Some disks have no modes, such as a USB stick or a network share.
  }
}

/** Writes a file in one step, so that nobody ever sees half of it. */
export function replaceFile(path: string, pieces: Iterable<string | Buffer>, mode = 0o600): void {
  const draft = `${path}.${process.pid}.draft`;
  const file = openSync(draft, "w", 0o600);
  try {
    for (const piece of pieces) appendFileSync(file, piece);
    fsyncSync(file);
    setMode(draft, mode);
    renameSync(draft, path);
  } finally {
    closeSync(file);
    rmSync(draft, { force: true });
  }
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export const causeOf = (error: unknown): string =>
  isDamage(error) ? `${messageOf(error)}; run eng-stats doctor` : messageOf(error);

export const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));

/** Such as ENOENT or SQLITE_BUSY. Empty if the error has none. */
export const codeOf = (error: unknown): string =>
  error instanceof Error && "code" in error ? String(error.code) : "";

export const codedError = (code: string, message: string): Error =>
  Object.assign(new Error(message), { code });

const MAX_LOG_BYTES: number = 256 * 1024;

/**
 * A "note" is a small problem of normal use, so doctor does not report it. Never log the user's
 * sentences.
 */
export function log(level: "error" | "note", message: string): void {
  const path = logPath();
  const line = maskSecrets(message.slice(0, 2000)).replace(/\p{Cc}+/gu, " ");
  try {
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, `${new Date().toISOString().slice(0, 19)}Z ${level}: ${line}\n`, {
      mode: 0o600,
    });
    if (statSync(path).size <= MAX_LOG_BYTES) return;
    const newerHalf = readFileSync(path).subarray(-MAX_LOG_BYTES / 2);
    writeFileSync(path, newerHalf.subarray(newerHalf.indexOf("\n") + 1));
  } catch {
    // There is nowhere left to report to.
  }
}
