// Turns set aside on disk while the database cannot take them, one file each.
import type { Database } from "bun:sqlite";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { causeOf, codeOf, log, pendingFolders } from "./home.ts";
import { digest, storeTurns, transact } from "./store.ts";
import type { Turn } from "./turn.ts";

/** Anyone can make a folder of that name in /tmp. */
function isOurs(folder: string): boolean {
  const stats = lstatSync(folder);
  return stats.isDirectory() && stats.uid === process.getuid?.();
}

export function setAside(turns: Turn[]): void {
  const causes: string[] = [];
  for (const folder of pendingFolders) {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      if (!isOurs(folder)) throw new Error(`${folder} is not a folder of this user`);
      for (const turn of turns) writeTurn(folder, turn);
      return;
    } catch (error) {
      causes.push(causeOf(error));
    }
  }
  throw new Error(`could not set the turn aside: ${causes.join("; ")}`);
}

/** Named by content, so a turn that is read again at every Stop waits only once. */
function writeTurn(folder: string, turn: Turn): void {
  const draft = join(folder, `${process.pid}.draft`);
  try {
    writeFileSync(draft, JSON.stringify(turn), { mode: 0o600 });
    renameSync(draft, join(folder, `${Date.parse(`${turn.ts}Z`)}-${digest(turn)}.json`));
  } finally {
    rmSync(draft, { force: true });
  }
}

export function pendingFiles(): string[] {
  const files: string[] = [];
  for (const folder of pendingFolders) {
    try {
      if (!existsSync(folder) || !isOurs(folder)) continue;
      for (const name of readdirSync(folder).sort()) if (name.endsWith(".json")) files.push(join(folder, name));
    } catch (error) {
      log("error", causeOf(error));
    }
  }
  return files;
}

export function readPending(file: string): Turn[] {
  try {
    const turn: Turn = JSON.parse(readFileSync(file, "utf8"));
    if (turn.id && turn.ts) return [turn];
  } catch (error) {
    // Another process has just stored it.
    if (codeOf(error) === "ENOENT") return [];
  }
  log("error", `${file} is unreadable; kept with the ending .bad`);
  renameSync(file, `${file}.bad`);
  return [];
}

/** Files go only after the commit. */
export function storePending(db: Database): void {
  const files = pendingFiles();
  if (!files.length) return;
  transact(db, () => storeTurns(db, files.flatMap(readPending), "live"));
  try {
    for (const file of files) rmSync(file, { force: true });
    for (const folder of new Set(files.map(dirname))) rmdirSync(folder);
  } catch {
    // More has just arrived, or the folder is read-only. Storing a file twice is harmless.
  }
}
