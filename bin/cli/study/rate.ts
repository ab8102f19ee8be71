// Which turns count in the rate of mistakes.
import type { Database } from "../../../hooks/lib/store/database.ts";
import { localMonth, parseStored } from "../../../hooks/lib/text/time.ts";
import { type CountedTurn, countedTurns } from "../queries/rates.ts";
import { totalOf } from "./verdict.ts";

/** With this many mistakes to expect, finding none is not luck. */
const TOO_MANY_TO_MISS = 10;

export interface Rated {
  /** Oldest first. */
  turns: CountedTurn[];
  /** The turns that were left out, because the notes seem to be turned off there. */
  silent: CountedTurn[];
}

export function ratedTurns(db: Database): Rated {
  const all = countedTurns(db);
  const silent = silentTurns(all);
  return { turns: all.filter((turn) => !silent.has(turn)), silent: [...silent] };
}

/** The turns of a project, or of one month in it, that got no correction where the usual rate predicts many. */
function silentTurns(turns: CountedTurn[]): Set<CountedTurn> {
  const hasCorrection = (group: CountedTurn[]): boolean => group.some(({ rules }) => rules.length);
  const projects = [...Map.groupBy(turns, ({ project }) => project).values()];
  const months = projects.flatMap((group) => [...Map.groupBy(group, ({ ts }) => localMonth(parseStored(ts))).values()]);
  const usual = totalOf(projects.filter(hasCorrection).flat());
  const predicted = (group: CountedTurn[]): number => (totalOf(group).words * usual.errors) / Math.max(1, usual.words);
  return new Set(
    [...projects, ...months].filter((group) => !hasCorrection(group) && predicted(group) >= TOO_MANY_TO_MISS).flat(),
  );
}
