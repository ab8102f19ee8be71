// `forget` erases only what is surely meant, and names what may be left.
import { isatty } from "node:tty";
import { foldersNamed, isGone, isUnderName, type Scope } from "#lib/project.ts";
import { type Filter, inProject } from "#lib/store/filter.ts";
import type { Database } from "#lib/store/sql.ts";
import type { Place } from "#lib/turn.ts";
import {
  type Arguments,
  nameOf,
  readIds,
  readProject,
  UsageError,
  unknownProject,
} from "../arguments.ts";
import { showFix } from "../diff.ts";
import { openHistory } from "../history.ts";
import { confirm, openPrompt } from "../prompt.ts";
import { assertStored, idsMatching, placedIds, repeatsOf } from "../queries/edits.ts";
import { forget, wipeTraces } from "../queries/erase.ts";
import { hasProject } from "../queries/reports.ts";
import { plain, plural, print, say } from "../terminal.ts";

export async function runForget({ args, flags }: Arguments): Promise<void> {
  const hasScope = flags.project !== undefined;
  const hasIds = args.length > 0;
  if (hasScope === hasIds) {
    throw new UsageError("forget needs either ids or --project, as in: forget 12 15");
  }
  const ids = readIds(args);
  using db = openHistory();
  try {
    if (hasIds) forgetIds(db, ids);
    else await forgetProject(db, readProject(flags.project));
  } finally {
    // Also when nothing was found: the user may be repeating a forget that was killed.
    wipeTraces(db);
  }
}

function forgetIds(db: Database, ids: number[]): void {
  assertStored(db, ids);
  erase(db, ids);
}

async function forgetProject(db: Database, scope: Scope): Promise<void> {
  // A path never erases a row by its last name alone.
  const sure = inProject(scope.folder ? { project: null, folder: scope.folder } : scope);
  if (!hasProject(db, sure)) {
    showDoubtful(db, scope);
    throw new Error(unknownProject(db, scope) ?? `nothing is surely from ${nameOf(scope)}`);
  }
  const ids = idsMatching(db, sure);
  const question = `Erase ${nameOf(scope)} and its ${plural(ids.length, "mistake")} for good?`;
  if (!(await isConfirmed(question))) return say("Nothing was erased.");
  erase(db, ids, sure);
  showDoubtful(db, scope);
}

/** A script cannot answer, so only a person at a terminal is asked. */
async function isConfirmed(question: string): Promise<boolean> {
  if (!isatty(0)) return true;
  using prompt = openPrompt();
  return await confirm(prompt, question);
}

function erase(db: Database, ids: number[], project?: Filter): void {
  const repeats = repeatsOf(db, ids);
  const erased = forget(db, ids, project);
  say(`Forgot ${plural(ids.length, "mistake")}.`);
  for (const { id, wrong, correct } of erased) say(showFix(wrong, correct), `  ${id}: `);
  if (repeats.length) say(`The same text is still stored under id ${repeats.join(" ")}.`);
}

/** Names the stored mistakes that the user may have meant too. */
function showDoubtful(db: Database, scope: Scope): void {
  const name = plain(scope.project);
  const idsWhere = (isWanted: (place: Place) => boolean): number[] => {
    const places = placedIds(db).filter(isWanted);
    return places.flatMap(({ ids }) => ids).sort((a, b) => a - b);
  };
  if (!scope.folder) {
    const inside = idsWhere((place) => isUnderName(place, scope.project));
    showLeft(inside, `from subfolders or worktrees of ${name}`);
    return;
  }
  const namesakes = idsMatching(db, inProject(scope));
  showLeft(namesakes, `from a project named ${name}, but with no known folder`);
  const mayHaveMoved = (place: Place): boolean =>
    foldersNamed(place, scope.project).some((folder) => isGone({ ...place, folder }));
  showLeft(idsWhere(mayHaveMoved), `from a folder named ${name} that no longer exists`);
}

function showLeft(ids: number[], origin: string): void {
  if (!ids.length) return;
  say(`Still stored: ${plural(ids.length, "mistake")} ${origin}. To erase that too, run:`);
  // It is not wrapped, so that it can be copied.
  print(`  eng-stats forget ${ids.join(" ")}`);
}
