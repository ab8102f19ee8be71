// `pause` and `resume`. Each touches only the pause of exactly its own scope.
import { causeOf } from "#lib/files.ts";
import { activePauses, isPaused, type Pause } from "#lib/pauses.ts";
import { inodeOf, isGone, isSameScope, type Scope } from "#lib/project.ts";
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
import { hooksOn } from "../install/registration.ts";
import { changePauses } from "../queries/pause-list.ts";
import { plain, print, say, shellWord, warn } from "../terminal.ts";

export function runPause({ args: [duration], flags }: Arguments): void {
  const from = Date.now();
  const scope = readScope(flags.project);
  const until = duration === undefined ? null : from + readDuration(duration);
  const pause = { ...scope, from, until };
  // A new folder at an old path must not end the pause of the one that was renamed.
  const isReplaced = (other: Pause): boolean =>
    isSameScope(scope, other) && (other.inode ?? scope.inode) === scope.inode;
  changePauses(isReplaced, pause);
  say(describePause(pause));

  // The pause holds, so whatever goes wrong from here is only a warning.
  try {
    warnOfDoubts(scope);
  } catch (error) {
    warn(causeOf(error));
  }
}

function readScope(typed: string | undefined): Scope {
  const scope = readProject(typed);
  return { ...scope, inode: inodeOf(scope.folder) };
}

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
  if (!unit) {
    throw new UsageError(`a pause lasts minutes (30m), hours (2h) or days (3d), not "${text}"`);
  }
  return Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
}

export function runResume({ flags }: Arguments): void {
  const scope = readScope(flags.project);
  const shouldEnd = (pause: Pause): boolean => isSameScope(scope, pause);
  const wasPaused = activePauses().some(shouldEnd);
  if (wasPaused) changePauses(shouldEnd);

  const left = activePauses();
  say(describeResume(scope, wasPaused, left));
  for (const pause of left) {
    say(describePause(pause));
    // It is not wrapped, so that it can be copied.
    print(`  To end it: ${resumeCommand(pause)}`);
  }
}

function describeResume(scope: Scope, wasPaused: boolean, left: Pause[]): string {
  const isStillPaused = scope.project === null ? left.length > 0 : isPaused(left, [scope]);
  if (!isStillPaused) {
    return `English Notes ${wasPaused ? "are on again" : "were not paused"}${where(scope)}.`;
  }
  const name = scope.project === null ? "all projects" : `exactly ${nameOf(scope)}`;
  return wasPaused ? `The pause of ${name} has ended.` : `There is no pause of ${name}.`;
}

export function resumeCommand(scope: Scope): string {
  const option = scope.project === null ? "" : ` --project ${shellWord(nameOf(scope))}`;
  return `eng-stats resume${option}`;
}

const where = (scope: Scope): string => (scope.project === null ? "" : ` in ${nameOf(scope)}`);

export function describePause(pause: Pause): string {
  const end = pause.until ? localTime(timestamp(pause.until)).slice(0, 16) : "you resume them";
  const sentence = `English Notes are paused${where(pause)} until ${end}.`;
  if (!isGone(pause)) return sentence;
  const newName = pause.inode ? "its new name, and " : "";
  return `${sentence} That folder is gone. The pause covers ${newName}every folder named ${plain(pause.project)}.`;
}
