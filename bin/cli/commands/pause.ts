// `pause` and `resume`.
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { isSameProject } from "../../../hooks/lib/claude/payload.ts";
import { causeOf, pausesPath, replaceFile } from "../../../hooks/lib/files.ts";
import { covers, isPaused, type Pause, readPauses } from "../../../hooks/lib/pauses.ts";
import { localTime, timestamp } from "../../../hooks/lib/time.ts";
import { type Arguments, readProject, UNIT_MS, UsageError, unknownProject } from "../arguments.ts";
import { openHistory } from "../history.ts";
import { registeredHooks } from "../install/settings.ts";
import { holdLock } from "../queries/edits.ts";
import { plain, say, warn } from "../terminal.ts";

function runPause({ args: [duration], flags }: Arguments): void {
  const from = Date.now();
  const project = readProject(flags.project);
  const pause = { project, from, until: duration === undefined ? null : from + readDuration(duration) };
  changePauses((other) => isSameProject(other.project, project), pause);
  say(describePause(pause));

  // The pause holds, so whatever goes wrong from here is only a warning.
  try {
    warnOfDoubts(project);
  } catch (error) {
    warn(causeOf(error));
  }
}

function warnOfDoubts(project: string | null): void {
  if (!registeredHooks().some(({ event }) => event === "UserPromptSubmit")) {
    warn("nothing will be stored, but Claude may still write notes until you run eng-stats setup");
  }
  if (project === null) return;
  // A new project has no history, so this is no error. But a typo would leave the notes on.
  using db = openHistory();
  const doubt = unknownProject(db, project);
  if (doubt) warn(doubt);
}

function readDuration(text: string): number {
  const [, count, unit] = /^([1-9]\d{0,3})([mhdw])$/.exec(text) ?? [];
  if (!unit) throw new UsageError(`a pause lasts minutes (30m), hours (2h) or days (3d), not "${text}"`);
  return Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
}

function runResume({ flags }: Arguments): void {
  const project = readProject(flags.project);
  const shouldEnd = (pause: Pause): boolean => project === null || isSameProject(pause.project, project);
  const wasPaused = activePauses().some(shouldEnd);
  if (wasPaused) changePauses(shouldEnd);

  const where = project === null ? "" : ` in ${plain(project)}`;
  const left = activePauses();
  if (!isPaused(left, project, Date.now()))
    say(`English Notes ${wasPaused ? "are on again" : "were not paused"}${where}.`);
  for (const pause of left) say(describePause(pause));
}

export const activePauses = (): Pause[] => readPauses().filter((pause) => covers(pause, Date.now()));

/** Ends the active pauses that `shouldEnd` picks, and starts the `next` ones, in one write. */
function changePauses(shouldEnd: (pause: Pause) => boolean, ...next: Pause[]): void {
  mkdirSync(dirname(pausesPath()), { recursive: true });
  using _lock = holdLock(`${pausesPath()}.lock`);
  const now = Date.now();
  const past = readPauses().map((pause) => (covers(pause, now) && shouldEnd(pause) ? { ...pause, until: now } : pause));
  replaceFile(pausesPath(), `${JSON.stringify([...past, ...next], null, 1)}\n`);
}

export function describePause({ project, until }: Pause): string {
  const where = project === null ? "" : ` in ${plain(project)}`;
  const end = until ? localTime(timestamp(until)).slice(0, 16) : "you run eng-stats resume";
  return `English Notes are paused${where} until ${end}.`;
}

export default { pause: runPause, resume: runResume };
