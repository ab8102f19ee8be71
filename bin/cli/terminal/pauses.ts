import type { Pause } from "../../../hooks/lib/pauses.ts";
import { localTime, timestamp } from "../../../hooks/lib/text/time.ts";
import { plain } from "./style.ts";

export function describePause({ project, until }: Pause): string {
  const where = project === null ? "" : ` in ${plain(project)}`;
  const end = until ? localTime(timestamp(until)).slice(0, 16) : "you run eng-stats resume";
  return `English Notes are paused${where} until ${end}.`;
}
