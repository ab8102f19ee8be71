import { isSameProject } from "../../../hooks/lib/claude/project.ts";
import { activePauses, isPaused, type Pause } from "../../../hooks/lib/pauses.ts";
import type { Arguments } from "../arguments/parse.ts";
import { readProject } from "../arguments/project.ts";
import { changePauses } from "../pauses.ts";
import { say } from "../terminal/output.ts";
import { describePause } from "../terminal/pauses.ts";
import { plain } from "../terminal/style.ts";

export function run({ flags }: Arguments): void {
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
