import { isSameProject } from "../../../hooks/lib/claude/project.ts";
import { causeOf } from "../../../hooks/lib/errors.ts";
import { UNIT_MS } from "../../../hooks/lib/text/time.ts";
import { type Arguments, UsageError } from "../arguments/parse.ts";
import { readProject, unknownProject } from "../arguments/project.ts";
import { openHistory } from "../history.ts";
import { registeredHooks } from "../install/settings.ts";
import { changePauses } from "../pauses.ts";
import { say, warn } from "../terminal/output.ts";
import { describePause } from "../terminal/pauses.ts";

export function run({ args: [duration], flags }: Arguments): void {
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
