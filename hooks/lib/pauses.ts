// When the notes were off. Past pauses stay, so that backfill skips their turns too.
// They are not in the database, so they hold while it is locked and after it is rebuilt.
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { readIfPresent, replaceFile } from "./files.ts";
import { pausesPath } from "./paths.ts";
import { parseJson } from "./text/fields.ts";
import { parseStored } from "./text/time.ts";
import type { Turn } from "./turn.ts";

export interface Pause {
  /** Null for every project. */
  project: string | null;
  /** In milliseconds. With no `until`, it lasts until `resume`. */
  from: number;
  until: number | null;
}

export function readPauses(): Pause[] {
  const pauses = parseJson(readIfPresent(pausesPath()).trim() || "[]");
  if (Array.isArray(pauses) && pauses.every((pause) => typeof pause?.from === "number")) return pauses;
  throw new Error(`${pausesPath()} is not a list of pauses; repair it or delete it`);
}

const covers = ({ from, until }: Pause, time: number): boolean => from <= time && time < (until ?? Infinity);

export const activePauses = (): Pause[] => readPauses().filter((pause) => covers(pause, Date.now()));

export const isPaused = (pauses: Pause[], project: string | null, time: number): boolean =>
  pauses.some((pause) => covers(pause, time) && (pause.project === null || pause.project === project));

/** A turn is paused if its prompt was. */
export const isPausedTurn = (pauses: Pause[], { project, time, ts }: Turn): boolean =>
  isPaused(pauses, project, time ?? parseStored(ts).getTime());

/** Ends the active pauses that `shouldEnd` picks, and starts the `next` ones, in one write. */
export function changePauses(shouldEnd: (pause: Pause) => boolean, ...next: Pause[]): void {
  const now = Date.now();
  const past = readPauses().map((pause) => (covers(pause, now) && shouldEnd(pause) ? { ...pause, until: now } : pause));
  mkdirSync(dirname(pausesPath()), { recursive: true });
  replaceFile(pausesPath(), `${JSON.stringify([...past, ...next], null, 1)}\n`);
}
