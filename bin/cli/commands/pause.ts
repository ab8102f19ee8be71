// `pause` and `resume`.
import { causeOf } from "#lib/files.ts";
import { isPaused, type Pause } from "#lib/pauses.ts";
import { isSameProject, type Scope } from "#lib/project.ts";
import { localTime, timestamp } from "#lib/time.ts";
import {
  type Arguments,
  nameOf,
  readProject,
  UNIT_MS,
  UsageError,
  unknownProject,
} from "../arguments.ts";
import { openHistory } from "../history.ts";
import { hooksOn } from "../install/settings.ts";
import { activePauses, changePauses } from "../queries/pause-list.ts";
import { say, warn } from "../terminal.ts";

export function runPause({ args: [duration], flags }: Arguments): void {
  const from = Date.now();
  const scope = readProject(flags.project);
  const pause = {
    ...scope,
    from,
    until: duration === undefined ? null : from + readDuration(duration),
  };
  // A path must not replace a pause by name, which covers other folders too.
  changePauses(
    (other) => (scope.folder ? other.folder === scope.folder : isNamedBy(scope, other)),
    pause,
  );
  for (const active of activePauses()) if (isNamedBy(scope, active)) say(describePause(active));

  // The pause holds, so whatever goes wrong from here is only a warning.
  try {
    warnOfDoubts(scope);
  } catch (error) {
    warn(causeOf(error));
  }
}

const isNamedBy = (scope: Scope, pause: Pause): boolean =>
  scope.folder && pause.folder
    ? scope.folder === pause.folder
    : isSameProject(scope.project, pause.project);

function warnOfDoubts(scope: Scope): void {
  if (!hooksOn("UserPromptSubmit").length) {
    warn("nothing will be stored, but Claude may still write notes until you run eng-stats setup");
  }
  if (scope.project === null) return;
  // A new project has no history, so this is no error. But a typo would leave the notes on.
  using db = openHistory();
  const doubt = unknownProject(db, scope);
  if (doubt) warn(doubt);
}

function readDuration(text: string): number {
  const [, count, unit] = /^([1-9]\d{0,3})([mhdw])$/.exec(text) ?? [];
  if (!unit)
    throw new UsageError(`a pause lasts minutes (30m), hours (2h) or days (3d), not "${text}"`);
  return Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
}

export function runResume({ flags }: Arguments): void {
  const scope = readProject(flags.project);
  const shouldEnd = (pause: Pause): boolean => scope.project === null || isNamedBy(scope, pause);
  const wasPaused = activePauses().some(shouldEnd);
  if (wasPaused) changePauses(shouldEnd);

  const left = activePauses();
  const news = wasPaused ? "are on again" : "were not paused";
  if (!isPaused(left, scope, Date.now())) say(`English Notes ${news}${where(scope)}.`);
  for (const pause of left) say(describePause(pause));
}

const where = (scope: Scope): string => (scope.project === null ? "" : ` in ${nameOf(scope)}`);

export const describePause = (pause: Pause): string => `English Notes are ${pausedUntil(pause)}.`;

export function pausedUntil(pause: Pause): string {
  const end = pause.until
    ? localTime(timestamp(pause.until)).slice(0, 16)
    : "you run eng-stats resume";
  return `paused${where(pause)} until ${end}`;
}
