import { LIMITS } from "./limits.ts";
import { claudeHome, fs, logPath } from "./paths.ts";
import { maskSecrets } from "./values.ts";

export const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
export const codeOf = (error: unknown): string => String((error as { code?: unknown } | null)?.code ?? "");

/** A "note" is a mishap that normal use brings, so doctor does not report it. Never log the user's sentences. */
export function log(level: "error" | "note", message: string): void {
  const line = maskSecrets(message.slice(0, 2000)).replace(/\p{Cc}+/gu, " ");
  try {
    const { appendFileSync, mkdirSync, readFileSync, statSync, writeFileSync } = fs();
    mkdirSync(claudeHome, { recursive: true });
    appendFileSync(logPath, `${new Date().toISOString().slice(0, 19)}Z ${level}: ${line}\n`, { mode: 0o600 });
    if (statSync(logPath).size <= LIMITS.logBytes) return;
    const newerHalf = readFileSync(logPath).subarray(-LIMITS.logBytes / 2);
    writeFileSync(logPath, newerHalf.subarray(newerHalf.indexOf("\n") + 1));
  } catch {
    // There is nowhere left to report to.
  }
}
