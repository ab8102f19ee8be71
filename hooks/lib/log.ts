import { appendFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { logPath } from "./paths.ts";
import { maskSecrets } from "./text/secrets.ts";

export const MAX_LOG_BYTES: number = 256 * 1024;

/** A "note" is a small problem of normal use, so doctor does not report it. Never log the user's sentences. */
export function log(level: "error" | "note", message: string): void {
  const path = logPath();
  const line = maskSecrets(message.slice(0, 2000)).replace(/\p{Cc}+/gu, " ");
  try {
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, `${new Date().toISOString().slice(0, 19)}Z ${level}: ${line}\n`, { mode: 0o600 });
    if (statSync(path).size <= MAX_LOG_BYTES) return;
    const newerHalf = readFileSync(path).subarray(-MAX_LOG_BYTES / 2);
    writeFileSync(path, newerHalf.subarray(newerHalf.indexOf("\n") + 1));
  } catch {
    // There is nowhere left to report to.
  }
}
