// Makes values from outside fit to store.

const TOKEN =
  /\b(?:[spr]k[-_](?:ant|proj|live|test)[-_][\w-]{8,}|sk-[A-Za-z\d]{20}[\w-]*|(?:gh[pousr]|npm|hf|whsec)_[A-Za-z\d]{16}\w*|(?:github_pat_|glpat-|pypi-Ag|xox[a-z]-|xapp-|AIza|ya29\.)[\w-]{10,}|A[KS]IA[A-Z\d]{16}|eyJ[\w-]{8,}(?:\.[\w-]*){0,2})|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-"]*/g;
const SHORTEST_TOKEN = 14;
const URL_PASSWORD = /(:\/\/[^\s:/@"]{0,256}:)[^\s/"]{1,256}(?=@)/g;
const ASSIGNED = /((?:password|passwd|secret|token|(?:api|access|secret)_?key)=)[^\s&"\\]{6,}/gi;
const BEARER = /\b([Bb]earer )(?=[A-Za-z]{0,40}[\d._])[\w.~+/=-]{16,}/g;

/** The plain tests spare ordinary sentences the cost of compiling each pattern. */
export function maskSecrets(text: string): string {
  let masked = text.length < SHORTEST_TOKEN ? text : text.replace(TOKEN, "[secret]");
  if (masked.includes("://")) masked = masked.replace(URL_PASSWORD, "$1[secret]");
  if (masked.includes("=")) masked = masked.replace(ASSIGNED, "$1[secret]");
  if (masked.includes("earer ")) masked = masked.replace(BEARER, "$1[secret]");
  return masked;
}

export const cleanText = (text: string): string => maskSecrets(text.trim().toWellFormed());

/** What stays the same when a model repeats a sentence. */
export const comparable = (text: string): string => text.normalize().replace(/\s+/g, " ");

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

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
