// Where each file is.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { variable } from "./environment.ts";

export const PACKAGE_ROOT: string = resolve(import.meta.dir, "../..");

export const home = (): string => process.env.HOME || homedir();

/** Values from settings.json meet no shell, so their `~` is still there. */
export const absolutePath = (path: string, base = "."): string =>
  path.startsWith("~/") ? join(home(), path.slice(2)) : resolve(base, path);

export const tilde = (path: string): string => (path.startsWith(`${home()}/`) ? `~${path.slice(home().length)}` : path);

/** Where Claude Code keeps its settings, CLAUDE.md and transcripts. */
export const configDir = (): string => absolutePath(variable("CLAUDE_CONFIG_DIR") ?? "~/.claude");

// One learner has one history, so our own files ignore CLAUDE_CONFIG_DIR.
export const databasePath = (): string => absolutePath(variable("ENGLISH_NOTES_DB") ?? "~/.claude/english-notes.db");
export const logPath = (): string => absolutePath("~/.claude/english-notes.log");
export const pausesPath = (): string => absolutePath("~/.claude/english-notes.pauses.json");
export const pausedTurnsPath = (): string => absolutePath("~/.claude/english-notes.paused-turns");
