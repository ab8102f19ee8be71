// The turns that wait on disk while the database cannot take them, one file each.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { absolutePath, causeOf, codeOf, databasePath, log, replaceFile } from "../files.ts";
import { parseStored } from "../time.ts";
import type { Turn } from "../turn.ts";
import { toCorrection } from "./identity.ts";
import { type Database, transact } from "./sql.ts";
import { storeTurns } from "./turns.ts";

/**
 * Each database has its own folder, so doctor's sample one takes no turn. /tmp is for a full or
 * read-only home.
 */
function pendingFolders(): string[] {
  const name = `english-notes.pending-${Bun.hash.crc32(databasePath())}`;
  return [absolutePath(`~/.claude/${name}`), `/tmp/${name}`];
}

/** Another user could have made the folder in /tmp, to read or plant turns. */
function isOurs(folder: string): boolean {
  const stats = lstatSync(folder);
  return stats.isDirectory() && stats.uid === process.getuid?.();
}

/** Named by content, so a turn that is read again at every Stop waits only once. */
const fileName = (turn: Turn): string =>
  `${parseStored(turn.ts).getTime()}-${Bun.hash(JSON.stringify(turn))}.json`;

export function setAside(turns: Turn[]): void {
  const causes: string[] = [];
  for (const folder of pendingFolders()) {
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      if (!isOurs(folder)) throw new Error(`${folder} is not a folder of this user`);
      for (const turn of turns) replaceFile(join(folder, fileName(turn)), [JSON.stringify(turn)]);
      return;
    } catch (error) {
      causes.push(causeOf(error));
    }
  }
  throw new Error(`could not set the turn aside: ${causes.join("; ")}`);
}

export const pendingFiles = (): string[] => filesEndingIn(/\.json$/);

/**
 * What a killed hook left half-written, or what could not be read, may hold text that the user
 * forgot.
 */
export function eraseLeftovers(): void {
  for (const file of filesEndingIn(/\.(?:draft|bad)$/)) rmSync(file, { force: true });
}

function filesEndingIn(ending: RegExp): string[] {
  return pendingFolders().flatMap((folder) => {
    try {
      const names = existsSync(folder) && isOurs(folder) ? readdirSync(folder).sort() : [];
      return names.filter((name) => ending.test(name)).map((name) => join(folder, name));
    } catch (error) {
      log("error", causeOf(error));
      return [];
    }
  });
}

export function readPending(file: string): Turn[] {
  try {
    const turn: Turn = JSON.parse(readFileSync(file, "utf8"));
    if (turn.id && turn.ts) return [upToDate(turn)];
  } catch (error) {
    // Another process has just stored it.
    if (codeOf(error) === "ENOENT") return [];
  }
  log("error", `${file} is unreadable; kept with the ending .bad`);
  renameSync(file, `${file}.bad`);
  return [];
}

/** An older release left its corrections without keys, and its judgements out. */
function upToDate(turn: Turn): Turn {
  const { corrections = [], judgements = [] } = turn;
  const keyed = corrections.map((one) => (one.key ? one : toCorrection(turn, one)));
  return { ...turn, corrections: keyed, judgements };
}

/** The files go only after the commit. */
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
