// Changes the list of pauses.
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { replaceFile } from "../../hooks/lib/files.ts";
import { pausesPath } from "../../hooks/lib/paths.ts";
import { covers, type Pause, readPauses } from "../../hooks/lib/pauses.ts";
import { holdLock } from "./queries/lock.ts";

/** Ends the active pauses that `shouldEnd` picks, and starts the `next` ones, in one write. */
export function changePauses(shouldEnd: (pause: Pause) => boolean, ...next: Pause[]): void {
  mkdirSync(dirname(pausesPath()), { recursive: true });
  using _lock = holdLock(`${pausesPath()}.lock`);
  const now = Date.now();
  const past = readPauses().map((pause) => (covers(pause, now) && shouldEnd(pause) ? { ...pause, until: now } : pause));
  replaceFile(pausesPath(), `${JSON.stringify([...past, ...next], null, 1)}\n`);
}
