import { chmodSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";

export const readIfPresent = (path: string, encoding: BufferEncoding = "utf8"): string =>
  existsSync(path) ? readFileSync(path, encoding) : "";

/** Writes a file in one step, so that nobody ever sees half of it. */
export function replaceFile(path: string, content: string | Buffer, mode = 0o600): void {
  const draft = `${path}.${process.pid}.draft`;
  try {
    writeFileSync(draft, content, { mode: 0o600, flush: true });
    chmodSync(draft, mode);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
