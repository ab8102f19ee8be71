// When the notes were off. Past pauses stay, so that backfill skips their turns too.
// They are not in the database, so they hold while it is locked and after it is rebuilt.
import { appendFileSync } from "node:fs";
import { causeOf, log, pausedTurnsPath, pausesPath, readIfPresent } from "./files.ts";
import { isWithin, type Scope } from "./project.ts";
import { isFields, label, parseJson } from "./text.ts";
import type { Place, SeenTurn } from "./turn.ts";

/** With no project, it is for every project. */
export interface Pause extends Scope {
  /** In milliseconds. With no `until`, it lasts until `resume`. */
  from: number;
  until: number | null;
}

function isPause(value: unknown): value is Pause {
  if (!isFields(value)) return false;
  const { project, folder = null, from, until } = value;
  const hasScope = [project, folder].every((name) => name === null || label(name) !== null);
  return hasScope && Number.isFinite(from) && (until === null || Number.isFinite(until));
}

export function readPauses(): Pause[] {
  const pauses = parseJson(readIfPresent(pausesPath()).trim() || "[]");
  if (Array.isArray(pauses) && pauses.every(isPause)) return pauses;
  const form = 'a list of pauses, each with "project", "from" and "until"';
  throw new Error(`${pausesPath()} is not ${form}; repair it or delete it`);
}

export const covers = ({ from, until }: Pause, time: number): boolean =>
  from <= time && time < (until ?? Infinity);

export const activePauses = (): Pause[] =>
  readPauses().filter((pause) => covers(pause, Date.now()));

export function isPaused(pauses: Pause[], places: Place[]): boolean {
  return pauses.some((pause) => places.some((place) => isWithin(place, pause)));
}

export const pausedTurns = (): Set<string> =>
  new Set(readIfPresent(pausedTurnsPath()).match(/\S+/g));

/**
 * Keeps a paused turn's id, because a fork or a backfill may later see it under another project.
 */
export function rememberPaused(id: string): void {
  try {
    appendFileSync(pausedTurnsPath(), `${id}\n`, { mode: 0o600 });
  } catch (error) {
    // A full disk must not cost the other turns, or the notice to Claude.
    log("error", causeOf(error));
  }
}

/** Returns a test: was this turn's prompt sent during a pause of one of these places? */
export function pauseChecker(): (turn: SeenTurn, places: Place[]) => boolean {
  const pauses = readPauses();
  const remembered = pausedTurns();
  return ({ id, alias = id, time, copied }, places) => {
    if (remembered.has(id) || remembered.has(alias)) return true;
    const atThatTime = pauses.filter((pause) => covers(pause, time));
    if (!isPaused(atThatTime, places)) return false;
    // A copy has the fork's project, which says nothing of where the prompt was typed.
    if (copied) return true;
    remembered.add(id);
    rememberPaused(id);
    return true;
  };
}
