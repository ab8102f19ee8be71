import type { Correction } from "./correction.ts";
import { maskSecrets } from "./text.ts";

/** What is kept of every prompt, clean or not. Never its text. */
export interface TurnRow {
  id: string;
  ts: string;
  session_id: string | null;
  project: string | null;
  model: string | null;
  /** English words typed; null if the prompt was never seen. */
  words: number | null;
  /** Whether the contract was in force; null if nothing says. */
  coached: 0 | 1 | null;
}

/** One prompt and what Claude answered to it. */
export interface Turn extends TurnRow {
  /** The replies that may hold notes, until they are read into `corrections`. */
  replies: string[];
  corrections?: Correction[];
  /** What Stop payloads call this turn, where that is not its id. */
  alias?: string;
  /** A fork copied it, so it first happened in another session. */
  copied?: boolean;
  /** The payload named no turn, so `id` is a guess until the transcript shows the reply. */
  guessed?: boolean;
}

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const mayHoldNotes = (reply: string): boolean => /english[-_ ]note|notas de ingl/i.test(reply);

/** The stored form of a time: UTC, as SQLite's datetime() writes it. */
export const timestamp = (ms: number): string => new Date(ms).toISOString().slice(0, 19).replace("T", " ");

/** A short identifying string from Claude Code, fit to store. */
export const label = (value: unknown): string | null =>
  typeof value === "string" && value ? value.slice(0, 1000).toWellFormed() : null;

/** The root's basename. A worktree belongs to the project that holds it. */
export function projectName(root: unknown): string | null {
  if (typeof root !== "string") return null;
  return label(
    maskSecrets(/([^/\\]+)(?:[/\\]\.claude[/\\]worktrees[/\\].*|[/\\]*)$/.exec(root.slice(-1000))?.[1] ?? root),
  );
}
