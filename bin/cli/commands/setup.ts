// Installs or removes everything around the hook.
import { existsSync } from "node:fs";
import { findTranscripts, transcriptsFolder } from "../../../hooks/lib/claude/transcript-files.ts";
import { databasePath, tilde } from "../../../hooks/lib/paths.ts";
import { openDatabase } from "../../../hooks/lib/store/database.ts";
import { type Arguments, UsageError } from "../arguments/parse.ts";
import { printResults, runChecks } from "../doctor/checks.ts";
import type { Change } from "../install/change.ts";
import { planImport, planUnimport } from "../install/claude-md.ts";
import { planLinks, planUnlinks } from "../install/links.ts";
import { HOOKS, planHooks } from "../install/settings.ts";
import { print, say } from "../terminal/output.ts";
import { plain } from "../terminal/style.ts";

export function run({ flags }: Arguments): void {
  if (flags.remove && flags["show-payload"]) throw new UsageError("--remove and --show-payload do not go together");
  const events = HOOKS.map(({ event }) => event).filter(
    (event) => event !== (flags["show-payload"] && "MessageDisplay"),
  );
  // Register hooks after linking their scripts; unregister them before unlinking.
  const changes = flags.remove
    ? [...planHooks([]), ...planUnimport(), ...planUnlinks()]
    : [...planLinks(), ...planDatabase(), ...planImport(), ...planHooks(events)];

  for (const { lines, apply } of changes) {
    if (!flags["dry-run"]) apply?.();
    for (const [at, line] of lines.entries()) say(plain(line), at ? "  " : flags["dry-run"] ? "would " : "");
  }
  if (!changes.some(({ apply }) => apply)) say("Nothing to change.");
  if (flags["dry-run"]) return;
  if (flags.remove) say(`Your data stays in ${plain(tilde(databasePath()))}.`);
  else checkAndAdvise();
}

function checkAndAdvise(): void {
  const results = runChecks();
  const hasFailed = results.some(({ status }) => status === "fail");
  if (hasFailed) process.exitCode = 1;
  print();
  printResults(results);
  print();
  say(hasFailed ? "Next: fix the failed checks, then run eng-stats doctor." : nextStep());
}

function planDatabase(): Change[] {
  if (existsSync(databasePath())) return [];
  return [{ lines: [`create ${tilde(databasePath())}`], apply: () => openDatabase().close() }];
}

function nextStep(): string {
  const hasTranscripts = findTranscripts([transcriptsFolder()], () => {}).length > 0;
  const backfill = hasTranscripts ? "run eng-stats backfill to read your past conversations. Then " : "";
  return `Next: ${backfill}start a new Claude Code session and write in English. eng-stats top shows what it finds.`;
}
