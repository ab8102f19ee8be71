// Reads past transcripts through the hook's own reader and store.
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { causeOf, codeOf, configDir } from "../../hooks/lib/home.ts";
import { readNotes } from "../../hooks/lib/notes.ts";
import { storeTurns, transact } from "../../hooks/lib/store.ts";
import { newCursor, readTurns } from "../../hooks/lib/transcript.ts";
import type { Turn } from "../../hooks/lib/turn.ts";
import type { Call } from "./call.ts";
import { openHistory } from "./history.ts";
import { onTerminal, plain, plural, say, warn, write } from "./output.ts";

/** Each commit rewrites most index pages, so they should be few; but a live hook must not wait long for the lock. */
const TURNS_PER_TRANSACTION = 2000;

export async function backfill({ args }: Call): Promise<void> {
  const missing = args.find((path) => !existsSync(path));
  if (missing !== undefined) throw new Error(`${missing}: no such file or folder`);
  const roots = args.length ? args : [join(configDir(), "projects")];
  const tally = { files: 0, turns: 0, found: 0, added: 0, badLines: 0, unreadable: 0 };
  const skip = (path: string, error: unknown): void => {
    showProgress("");
    warn(`skipped ${path}: ${causeOf(error)}`);
    tally.unreadable++;
  };
  const files = findTranscripts(
    roots.filter((path) => existsSync(path)),
    skip,
  );
  if (!files.length) return say(`No transcripts in ${plain(roots.join(", "))}.`);

  using db = await openHistory();
  // Each insert fires a trigger, whose undo log would otherwise go through a temporary file.
  db.run("pragma temp_store = memory");
  const batch: Turn[] = [];
  const showTally = (): void => showProgress(`${tally.files}/${files.length} transcripts, ${tally.added} added`);
  const flush = (): void => {
    tally.added += transact(db, () => storeTurns(db, batch.splice(0), "backfill"));
    showTally();
  };
  for (const path of files) {
    const collect = (read: Turn): void => {
      const turn = readNotes({ ...read, session_id: read.session_id ?? basename(path, ".jsonl") });
      tally.turns++;
      tally.found += turn.corrections?.length ?? 0;
      if (batch.push(turn) >= TURNS_PER_TRANSACTION) flush();
    };
    try {
      tally.badLines += await readTurns(path, newCursor(), collect, { bounded: false });
      tally.files++;
    } catch (error) {
      if (codeOf(error).startsWith("SQLITE")) throw error;
      skip(path, error);
    }
    showTally();
  }
  flush();
  showProgress("");
  say(
    `Read ${plural(tally.files, "transcript")} with ${plural(tally.turns, "turn")}. Added ${plural(tally.added, "correction")}.`,
  );
  const skipped = [
    `${tally.found - tally.added} already stored or forgotten`,
    plural(tally.badLines, "bad line"),
    plural(tally.unreadable, "unreadable file"),
  ];
  say(`Skipped ${skipped.join(", ")}.`);
}

function showProgress(text: string): void {
  if (onTerminal) write(`\r${text.padEnd(39)}\r`);
}

/** Oldest first, so that a conversation is read before its forks. */
function findTranscripts(roots: string[], skip: (path: string, error: unknown) => void): string[] {
  const born = new Map<string, number>();
  const folders = new Set<string>();
  const visit = (path: string): void => {
    try {
      const [real, stats] = [realpathSync(path), statSync(path)];
      if (!stats.isDirectory()) born.set(real, Math.min(stats.birthtimeMs || Infinity, stats.mtimeMs));
      else if (!folders.has(real)) {
        folders.add(real);
        for (const entry of readdirSync(real, { withFileTypes: true })) {
          if (!entry.isFile() || entry.name.endsWith(".jsonl")) visit(join(real, entry.name));
        }
      }
    } catch (error) {
      skip(path, error);
    }
  };
  roots.forEach(visit);
  return [...born].sort(([a, aTime], [b, bTime]) => aTime - bTime || (a < b ? -1 : 1)).map(([path]) => path);
}
