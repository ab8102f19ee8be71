// Changes the list of pauses, one process at a time.
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { causeOf, pausesPath, replaceFile } from "#lib/files.ts";
import { covers, type Pause, readPauses } from "#lib/pauses.ts";
import { inodeOf } from "#lib/project.ts";
import { connect } from "#lib/store/sql.ts";

/** Ends the active pauses that `shouldEnd` picks, and starts the `next` ones, in one write. */
export function changePauses(shouldEnd: (pause: Pause) => boolean, ...next: Pause[]): void {
  mkdirSync(dirname(pausesPath()), { recursive: true });
  using _lock = holdLock(`${pausesPath()}.lock`);
  const now = Date.now();
  const past = readPauses().map((pause) => {
    if (!covers(pause, now)) return pause;
    // An older release knew the folder only by its path.
    const inode = pause.inode ?? inodeOf(pause.folder);
    return { ...pause, inode, until: shouldEnd(pause) ? now : pause.until };
  });
  replaceFile(pausesPath(), [JSON.stringify([...past, ...next], null, 1), "\n"]);
}

/** An empty database serves as the lock, because SQLite's lock cannot outlive a killed process. */
function holdLock(path: string): Disposable {
  try {
    const lock = connect(path, 60_000);
    lock.run("begin immediate");
    return lock;
  } catch (error) {
    throw new Error(
      `could not lock ${path}: ${causeOf(error)}. Delete it, and check that its folder is writable`,
    );
  }
}
