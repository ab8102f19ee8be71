// The one gate to the store, for the hook and backfill. No paused turn and no secret gets past it.
import { placesOf } from "./claude/folders.ts";
import { readNotes } from "./english/notes.ts";
import { loadRules, type Rules } from "./english/rules.ts";
import { pauseChecker } from "./pauses.ts";
import { toCorrection } from "./store/identity.ts";
import type { SeenTurn, Turn } from "./turn.ts";

/** The gate gives a turn with its notes read, or nothing if the turn must stay out. */
type Gate = (turn: SeenTurn) => Turn | undefined;

/** `start` is the folder where Claude Code was started, if a hook knows it. */
export function openGate(start: string | null = null): Gate {
  // Most turns have no notes, and need no rules.
  let rules: Rules | undefined;
  const wasPaused = pauseChecker();
  return (seen) => {
    const { time, folders, replies, answered, cutOff, planned, scheduled, ...prompt } = seen;
    const places = placesOf(folders, start);
    if (scheduled || wasPaused(seen, places)) return undefined;

    if (replies.length) rules ??= loadRules();
    const { notes, judgements } = readNotes(replies, rules ?? new Map());
    const corrections = notes.map((note) => toCorrection(prompt, note));
    // If Claude never came to its notes, we do not know that the prompt was clean.
    if (cutOff && !planned && !corrections.length && !judgements.length) return undefined;
    return {
      ...prompt,
      ...places[0],
      corrections,
      judgements,
      // Notes prove that the contract was in force.
      coached: corrections.length ? 1 : prompt.coached,
      quiz: judgements.length ? 1 : null,
    };
  };
}
