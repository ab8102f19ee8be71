// `forget` and `retag`, which change what is stored.
import { isatty } from "node:tty";
import { loadRules, localRulesPath, RULE_FORM } from "#lib/english/rules.ts";
import { inProject } from "#lib/store/filter.ts";
import {
  type Arguments,
  nameOf,
  readIds,
  readProject,
  readRuleId,
  UsageError,
  unknownProject,
} from "../arguments.ts";
import { showFix } from "../diff.ts";
import { openHistory } from "../history.ts";
import { isYes, openPrompt } from "../prompt.ts";
import {
  assertStored,
  correctionsWithIds,
  forget,
  idsMatching,
  idsUnder,
  repeatsOf,
  retag,
} from "../queries/edits.ts";
import { hasTraces, wipeTraces } from "../queries/traces.ts";
import { plain, plural, say, tilde } from "../terminal.ts";

export async function runForget({ args, flags }: Arguments): Promise<void> {
  const scope = readProject(flags.project);
  const hasProject = scope.project !== null;
  const hasIds = args.length > 0;
  if (hasProject === hasIds)
    throw new UsageError("forget needs either ids or --project, as in: forget 12 15");
  const given = readIds(args);
  using db = openHistory({ wipe: false });
  if (hasTraces(db)) {
    wipeTraces(db);
    say("Finished erasing what you forgot before.");
    // The user repeated an interrupted forget, so its rows are already gone.
    if (hasProject ? unknownProject(db, scope) : !correctionsWithIds(db, given).length) return;
  }

  const unknown = hasProject && unknownProject(db, scope);
  if (unknown) throw new Error(unknown);
  const ids = hasProject ? idsMatching(db, inProject(scope)) : given;
  assertStored(db, ids);
  const count = plural(ids.length, "mistake");
  if (hasProject && !(await confirmed(`Erase ${nameOf(scope)} and its ${count} for good?`)))
    return say("Nothing was erased.");

  const [erased, repeats] = [correctionsWithIds(db, ids), repeatsOf(db, ids)];
  forget(db, ids, hasProject ? inProject(scope) : undefined);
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

export function runRetag({ args: [typed = "", ...args], flags: { from } }: Arguments): void {
  const hasFrom = from !== undefined;
  const hasIds = args.length > 0;
  if (hasFrom === hasIds)
    throw new UsageError("retag needs either ids or --from, as in: retag make-vs-do 12 15");
  const rules = loadRules();
  const rule = readRuleId(
    typed,
    rules,
    [],
    ` (to add a rule, write "${RULE_FORM}" in ${tilde(localRulesPath())})`,
  );
  using db = openHistory();
  const ids = hasFrom ? idsUnder(db, from) : readIds(args);
  if (!ids.length)
    throw new Error(`no mistake is stored or proposed under "${from}"; nothing was changed`);
  assertStored(db, ids);
  retag(db, ids, rule, rules.get(rule)?.category ?? null);
  say(`Moved ${plural(ids.length, "mistake")} to ${plain(rule)}.`);
}
