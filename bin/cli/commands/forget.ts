import { isatty } from "node:tty";
import { type Arguments, readIds, UsageError } from "../arguments/parse.ts";
import { readProject, unknownProject } from "../arguments/project.ts";
import { openHistory } from "../history.ts";
import { correctionsWithIds, forget, hasTraces, idsInProject, repeatsOf, wipeTraces } from "../queries/forget.ts";
import { assertStored } from "../queries/retag.ts";
import { showFix } from "../terminal/changes.ts";
import { say } from "../terminal/output.ts";
import { isYes, openPrompt } from "../terminal/prompt.ts";
import { plain, plural } from "../terminal/style.ts";

export async function run({ args, flags }: Arguments): Promise<void> {
  const project = readProject(flags.project);
  const hasProject = project !== null;
  const hasIds = args.length > 0;
  if (hasProject === hasIds) throw new UsageError("forget needs either ids or --project, as in: forget 12 15");
  const given = readIds(args);
  using db = openHistory({ wipe: false });
  if (hasTraces(db)) {
    wipeTraces(db);
    say("Finished erasing what you forgot before.");
    // This is the same command again, after it was interrupted.
    if (hasProject ? unknownProject(db, project) : !correctionsWithIds(db, given).length) return;
  }

  const unknown = hasProject && unknownProject(db, project);
  if (unknown) throw new Error(unknown);
  const ids = hasProject ? idsInProject(db, project) : given;
  assertStored(db, ids);
  const count = plural(ids.length, "mistake");
  if (hasProject && !(await confirmed(`Erase ${plain(project)} and its ${count} for good?`)))
    return say("Nothing was erased.");

  const [erased, repeats] = [correctionsWithIds(db, ids), repeatsOf(db, ids)];
  forget(db, ids, project);
  say(`Forgot ${count}.`);
  for (const { id, wrong, correct } of erased) say(showFix(wrong, correct), `  ${id}: `);
  if (repeats.length) say(`The same text is still stored under id ${repeats.join(" ")}.`);
  wipeTraces(db);
}

/** A script cannot answer, so only a person at a terminal is asked. */
async function confirmed(question: string): Promise<boolean> {
  if (!isatty(0)) return true;
  using input = openPrompt();
  return isYes(await input.ask(`${question} [y/N] `));
}
