// `forget` erases only what is surely meant, and names what may be left.
import { isatty } from "node:tty";
import { isUnderName, type Scope } from "#lib/project.ts";
import { type Filter, inProject } from "#lib/store/filter.ts";
import { hasTraces } from "#lib/store/forgotten.ts";
import type { Database } from "#lib/store/sql.ts";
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
import {
  assertStored,
  correctionsWithIds,
  idsMatching,
  placedIds,
  repeatsOf,
} from "../queries/edits.ts";
import { forget } from "../queries/erase.ts";
import { hasProject } from "../queries/reports.ts";
import { wipeTraces } from "../queries/traces.ts";
import { plain, plural, print, say } from "../terminal.ts";

export async function runForget({ args, flags }: Arguments): Promise<void> {
  const hasScope = flags.project !== undefined;
  const hasIds = args.length > 0;
  if (hasScope === hasIds) {
    throw new UsageError("forget needs either ids or --project, as in: forget 12 15");
  }
  const ids = readIds(args);
  using db = openHistory({ wipe: false });
  // The user may be repeating an interrupted forget, whose rows are already gone.
  const mayBeRepeat = hasTraces(db);
  if (mayBeRepeat) {
    wipeTraces(db);
    say("Finished erasing what you forgot before.");
  }
  if (hasIds) forgetIds(db, ids, mayBeRepeat);
  else await forgetProject(db, readProject(flags.project), mayBeRepeat);
}

function forgetIds(db: Database, ids: number[], mayBeRepeat: boolean): void {
  if (mayBeRepeat && !correctionsWithIds(db, ids).length) return;
  assertStored(db, ids);
  erase(db, ids);
  wipeTraces(db);
}

async function forgetProject(db: Database, scope: Scope, mayBeRepeat: boolean): Promise<void> {
  // A path never erases a row by its last name alone.
  const sure = inProject(scope.folder ? { project: null, folder: scope.folder } : scope);
  if (!hasProject(db, sure)) {
    showDoubtful(db, scope);
    if (mayBeRepeat) return;
    throw new Error(unknownProject(db, scope) ?? `nothing is surely from ${nameOf(scope)}`);
  }
  const ids = idsMatching(db, sure);
  const question = `Erase ${nameOf(scope)} and its ${plural(ids.length, "mistake")} for good?`;
  if (!(await isConfirmed(question))) return say("Nothing was erased.");
  erase(db, ids, sure);
  showDoubtful(db, scope);
  wipeTraces(db);
}

/** A script cannot answer, so only a person at a terminal is asked. */
async function isConfirmed(question: string): Promise<boolean> {
  if (!isatty(0)) return true;
  using prompt = openPrompt();
  return await confirm(prompt, question);
}

function erase(db: Database, ids: number[], project?: Filter): void {
  const erased = correctionsWithIds(db, ids);
  const repeats = repeatsOf(db, ids);
  forget(db, ids, project);
  say(`Forgot ${plural(ids.length, "mistake")}.`);
  for (const { id, wrong, correct } of erased) say(showFix(wrong, correct), `  ${id}: `);
  if (repeats.length) say(`The same text is still stored under id ${repeats.join(" ")}.`);
}

/** Names the stored mistakes that the user may have meant too. */
function showDoubtful(db: Database, scope: Scope): void {
  const name = plain(scope.project);
  if (scope.folder) {
    const namesakes = idsMatching(db, inProject(scope));
    showLeft(namesakes, `from a project named ${name}, but with no known folder`);
  } else {
    const inside = placedIds(db).filter((place) => isUnderName(place, scope.project));
    const ids = inside.flatMap(({ ids }) => ids).sort((a, b) => a - b);
    showLeft(ids, `from subfolders or worktrees of ${name}`);
  }
}

function showLeft(ids: number[], origin: string): void {
  if (!ids.length) return;
  say(`Still stored: ${plural(ids.length, "mistake")} ${origin}. To erase that too, run:`);
  // It is not wrapped, so that it can be copied.
  print(`  eng-stats forget ${ids.join(" ")}`);
}
