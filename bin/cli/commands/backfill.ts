// Reads past transcripts through the hook's own reader and store.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { newCursor } from "#lib/claude/cursor.ts";
import { logGaps, readTurns } from "#lib/claude/transcript.ts";
import { causeOf, codeOf, transcriptsFolder } from "#lib/files.ts";
import { openGate } from "#lib/gate.ts";
import { transact } from "#lib/store/sql.ts";
import { storeTurns } from "#lib/store/turns.ts";
import type { SeenTurn, Turn } from "#lib/turn.ts";
import type { Arguments } from "../arguments.ts";
import { openHistory } from "../history.ts";
import { countTurns } from "../queries/reports.ts";
import { onTerminal, plain, plural, say, warn, write } from "../terminal.ts";

/**
 * Each commit rewrites most index pages, so they should be few; but a live hook must not wait long
 * for the lock.
 */
const TURNS_PER_TRANSACTION = 2000;

export function runBackfill({ args }: Arguments): void {
  const missing = args.find((path) => !existsSync(path));
  if (missing !== undefined) throw new Error(`${missing}: no such file or folder`);
  const roots = args.length ? args : [transcriptsFolder()];
  const tally = { files: 0, found: 0, added: 0, badLines: 0, unreadable: 0 };
  const skip = (path: string, error: unknown): void => {
    showProgress("");
    warn(`skipped ${path}: ${causeOf(error)}`);
    tally.unreadable++;
  };
  const files = findTranscripts(roots.filter(existsSync), skip);
  using db = openHistory({ create: files.length > 0 });
  if (!files.length) {
    say(`No transcripts in ${plain(roots.join(", "))}.`);
    return;
  }

  const admit = openGate();
  const batch: Turn[] = [];
  // A turn is read again after each report of a subagent, and in each fork.
  const turnIds = new Set<string>();
  const showTally = (): void =>
    showProgress(`${tally.files}/${files.length} transcripts, ${tally.added} added`);
  const flush = (): void => {
    tally.added += transact(db, () => storeTurns(db, batch.splice(0), "backfill"));
    showTally();
  };
  for (const path of files) {
    const collect = (read: SeenTurn): void => {
      const turn = admit({ ...read, session_id: read.session_id ?? basename(path, ".jsonl") });
      if (!turn) return;
      turnIds.add(turn.id);
      tally.found += turn.corrections.length;
      batch.push(turn);
      if (batch.length >= TURNS_PER_TRANSACTION) flush();
    };
    try {
      const gaps = readTurns(path, newCursor(), collect, "all");
      logGaps(path, gaps);
      tally.badLines += gaps.skippedLines;
      tally.files++;
    } catch (error) {
      if (codeOf(error).startsWith("SQLITE")) throw error;
      skip(path, error);
    }
    showTally();
  }
  flush();
  showProgress("");
  const read = `${plural(tally.files, "transcript")} with ${plural(countTurns(db, [...turnIds]), "turn")}`;
  const unread = `${plural(tally.badLines, "bad line")}, ${plural(tally.unreadable, "unreadable file")}`;
  say(`Read ${read}. Added ${plural(tally.added, "mistake")}.`);
  say(`Skipped ${tally.found - tally.added} already stored or forgotten, ${unread}.`);
}

function showProgress(text: string): void {
  if (onTerminal()) write(`\r${text.padEnd(39)}\r`);
}

/**
 * Oldest first, so a conversation comes before its forks. Bun.Glob would stop at an unreadable
 * folder.
 */
function findTranscripts(roots: string[], skip: (path: string, error: unknown) => void): string[] {
  const files: { path: string; born: number }[] = [];
  const seen = new Set<string>();
  const visit = (given: string): void => {
    try {
      const path = realpathSync(given);
      if (seen.has(path)) return;
      seen.add(path);
      const stats = statSync(path);
      if (!stats.isDirectory()) {
        files.push({ path, born: Math.min(stats.birthtimeMs || Infinity, stats.mtimeMs) });
      } else {
        for (const entry of readdirSync(path, { withFileTypes: true })) {
          if (!entry.isFile() || entry.name.endsWith(".jsonl")) visit(join(path, entry.name));
        }
      }
    } catch (error) {
      skip(given, error);
    }
  };
  roots.forEach(visit);
  return files
    .sort((a, b) => a.born - b.born || (a.path < b.path ? -1 : 1))
    .map(({ path }) => path);
}
