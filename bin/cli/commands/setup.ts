// Installs or removes everything around the hooks.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { configDir, databasePath, pausesPath, transcriptsFolder } from "#lib/files.ts";
import { activePauses } from "#lib/pauses.ts";
import { inodeOf } from "#lib/project.ts";
import { openDatabase } from "#lib/store/database.ts";
import { type Arguments, type Flags, UsageError } from "../arguments.ts";
import { applyAll, type Change, makeFolder, rewrite } from "../install/change.ts";
import { checkBun, checkClient } from "../install/checks.ts";
import { planImport, planUnimport } from "../install/claude-md.ts";
import { planIgnore } from "../install/git.ts";
import { HOOKS } from "../install/hooks.ts";
import { planLinks, planUnlinks } from "../install/links.ts";
import { planHooks } from "../install/registration.ts";
import { changePauses } from "../queries/pause-list.ts";
import { plain, print, say, tilde } from "../terminal.ts";
import { printResults, runChecks } from "./doctor.ts";

export function runSetup({ flags }: Arguments): void {
  if (flags.remove && flags["show-payload"]) {
    throw new UsageError("--remove and --show-payload do not go together");
  }
  assertSupported(flags);
  const changes = flags.remove ? planRemoval() : planInstall(flags);
  if (flags["dry-run"]) {
    printChanges(changes, "would ");
    return;
  }
  applyOrExplain(changes);
  printChanges(changes, "");
  if (flags.remove) say(`Your data stays in ${plain(tilde(databasePath()))}.`);
  else checkAndAdvise();
}

/** A Claude Code that is too old can still be left without our hooks. */
function assertSupported(flags: Flags): void {
  for (const check of flags.remove ? [checkBun] : [checkBun, checkClient]) {
    const { status, detail, fix } = check();
    if (status === "fail") throw new Error(`${detail}. Fix: ${fix}. Nothing was changed`);
  }
}

/** Ignore private files before making them. Register hooks after linking their scripts. */
function planInstall(flags: Flags): Change[] {
  return [
    ...planIgnore(),
    ...planLinks(),
    ...planDatabase(),
    ...planImport(),
    ...planEvents(flags),
    ...planPauses(),
  ];
}

/** Unregister hooks before unlinking their scripts. */
function planRemoval(): Change[] {
  return [...planHooks([]), ...planShowPayload(false), ...planUnimport(), ...planUnlinks()];
}

function printChanges(changes: Change[], lead: string): void {
  for (const { lines } of changes) {
    const [title = "", ...details] = lines.map(plain);
    say(title, lead);
    for (const detail of details) say(detail, "  ");
  }
  if (!changes.some(({ apply }) => apply)) say("Nothing to change.");
}

function applyOrExplain(changes: Change[]): void {
  try {
    applyAll(changes);
  } catch (error) {
    const steps = changes.flatMap(({ byHand }) => byHand ?? []);
    if (steps.length) {
      print(
        `Setup could not finish. You can edit by hand, and then run it again.\n\n${steps.join("\n\n")}\n`,
      );
    }
    throw error;
  }
}

/** This file remembers --show-payload for the next setup. */
const showPayloadPath = (): string => join(configDir(), "english-notes.show-payload");

function planShowPayload(isWanted: boolean): Change[] {
  if (existsSync(showPayloadPath()) === isWanted) return [];
  const content = isWanted
    ? "To hide the comment again, delete this file and run eng-stats setup.\n"
    : "";
  return [rewrite(showPayloadPath(), Buffer.from(content), [])];
}

function planEvents(flags: Flags): Change[] {
  const showsPayload = flags["show-payload"] ?? existsSync(showPayloadPath());
  const all = HOOKS.map(({ event }) => event);
  const events = showsPayload ? all.filter((event) => event !== "MessageDisplay") : all;
  return [...planShowPayload(showsPayload), ...planHooks(events)];
}

function planDatabase(): Change[] {
  const path = databasePath();
  const apply = (undo: DisposableStack): void => {
    makeFolder(dirname(path), undo);
    undo.defer(() => rmSync(path, { force: true }));
    openDatabase().close();
  };
  return existsSync(path) ? [] : [{ lines: [`create ${tilde(path)}`], apply }];
}

/** An older release knew a paused folder only by its path. */
function planPauses(): Change[] {
  try {
    if (!activePauses().some(({ folder, inode }) => !inode && inodeOf(folder))) return [];
  } catch {
    // The checks after setup report a damaged list.
    return [];
  }
  const lines = [`edit ${tilde(pausesPath())}`, "A pause will follow its folder if you rename it."];
  return [{ lines, apply: () => changePauses(() => false) }];
}

function checkAndAdvise(): void {
  const problems = runChecks().filter(({ status }) => status !== "ok");
  const hasFailed = problems.some(({ status }) => status === "fail");
  if (hasFailed) process.exitCode = 1;
  print();
  printResults(problems);
  if (problems.length) print();
  say(hasFailed ? "Next: fix the failed checks, then run eng-stats doctor." : nextStep());
}

function nextStep(): string {
  const hasTranscripts =
    existsSync(transcriptsFolder()) && readdirSync(transcriptsFolder()).length > 0;
  const backfill = hasTranscripts
    ? "run eng-stats backfill to read your past conversations. Then "
    : "";
  return `Next: ${backfill}start a new Claude Code session and write in English. eng-stats shows what to study.`;
}
