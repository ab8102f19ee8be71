// Installs or removes everything around the hook.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { configDir, databasePath } from "../../hooks/lib/home.ts";
import { openDatabase } from "../../hooks/lib/store.ts";
import { type Call, UsageError } from "./call.ts";
import { type Change, tilde } from "./change.ts";
import { doctor } from "./doctor.ts";
import { planImport, planUnimport } from "./instructions.ts";
import { planLinks, planUnlinks } from "./links.ts";
import { plain, print, say } from "./output.ts";
import { HOOKS, planHooks } from "./settings.ts";

export function setup({ flags }: Call): void {
  if (flags.remove && flags["show-payload"]) throw new UsageError("--remove and --show-payload do not go together");
  const events = HOOKS.map(({ event }) => event).filter(
    (event) => event !== "MessageDisplay" || !flags["show-payload"],
  );
  // Hooks come last and go first, so none is ever registered without its script.
  const changes = flags.remove
    ? [...planHooks([]), ...planUnimport(), ...planUnlinks()]
    : [...planLinks(), ...planDatabase(), ...planImport(), ...planHooks(events)];

  for (const { lines, apply } of changes) {
    if (!flags["dry-run"]) apply?.();
    for (const [at, line] of lines.entries()) say(plain(line), at ? "  " : flags["dry-run"] ? "would " : "");
  }
  if (!changes.some(({ apply }) => apply)) say("Nothing to change.");
  if (flags["dry-run"]) return;
  if (flags.remove) say(`Your data stays in ${plain(tilde(databasePath))}.`);
  else checkAndAdvise();
}

function checkAndAdvise(): void {
  print();
  doctor({ args: [], flags: {} });
  print();
  say(process.exitCode ? "Next: fix the failed checks, then run eng-stats doctor." : nextStep());
}

function planDatabase(): Change[] {
  return existsSync(databasePath)
    ? []
    : [{ lines: [`create ${tilde(databasePath)}`], apply: () => openDatabase().close() }];
}

function nextStep(): string {
  const projects = join(configDir(), "projects");
  const hasTranscripts = existsSync(projects) && !new Bun.Glob("**/*.jsonl").scanSync(projects).next().done;
  const talk = "start a new Claude Code session and write in English. eng-stats top shows what it finds.";
  return hasTranscripts
    ? `Next: run eng-stats backfill to read your past conversations. Then ${talk}`
    : `Next: ${talk}`;
}
