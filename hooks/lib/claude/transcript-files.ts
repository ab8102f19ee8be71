// Finds the transcripts on disk.
import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { configDir } from "../paths.ts";

export const transcriptsFolder = (): string => join(configDir(), "projects");

/** Oldest first, so that a conversation is read before its forks. Bun.Glob would stop at the first unreadable folder. */
export function findTranscripts(roots: string[], skip: (path: string, error: unknown) => void): string[] {
  const files: { path: string; born: number }[] = [];
  const seen = new Set<string>();
  const visit = (given: string): void => {
    try {
      const path = realpathSync(given);
      if (seen.has(path)) return;
      seen.add(path);
      const stats = statSync(path);
      if (!stats.isDirectory()) files.push({ path, born: Math.min(stats.birthtimeMs || Infinity, stats.mtimeMs) });
      else {
        for (const entry of readdirSync(path, { withFileTypes: true })) {
          if (!entry.isFile() || entry.name.endsWith(".jsonl")) visit(join(path, entry.name));
        }
      }
    } catch (error) {
      skip(given, error);
    }
  };
  roots.forEach(visit);
  return files.sort((a, b) => a.born - b.born || (a.path < b.path ? -1 : 1)).map(({ path }) => path);
}
