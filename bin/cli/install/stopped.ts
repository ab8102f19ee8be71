// The ways in which the notes can stop with no word from the hooks. This is quick enough for
// `status`. It judges by the user's own files and by the latest turns, never by one project's
// settings.

import { statSync } from "node:fs";
import { settingsPath, userSettingsPaths } from "#lib/claude/settings.ts";
import { SENTINEL } from "#lib/english/comment.ts";
import { causeOf } from "#lib/files.ts";
import type { Database } from "#lib/store/sql.ts";
import { daysAgo, timestamp } from "#lib/time.ts";
import { latestTurns, onlyScriptPrompts } from "../queries/health.ts";
import { tilde } from "../terminal.ts";
import { claudeMdPath, loadInstructions } from "./claude-md.ts";
import { type Finding, ok, warning } from "./finding.ts";
import { filesRunBy, isOnlyOurs } from "./hooks.ts";
import { pathOf, SKILL_LINK, STOP_LINK, works } from "./links.ts";
import { excludedPatterns, hooksOn, whyBlocked } from "./registration.ts";

export const RECENT_DAYS = 7;
/** So many prompts in a row are a pattern. */
const FEWEST_PROMPTS = 5;

/** Nothing if all is well, or if it was never set up. */
export function whyCaptureStopped(db: Database): string | undefined {
  try {
    const commands = hooksOn("Stop").map(({ command }) => command);
    if (!commands.length) return works(pathOf(STOP_LINK)) ? whatIsMissing(db, false) : undefined;
    const files = commands.filter(isOnlyOurs).flatMap(filesRunBy);
    const lost = files.find((path) => !works(path));
    if (lost) return `${tilde(lost)} is missing or broken`;
    return whyBlocked(userSettingsPaths())?.detail ?? whatIsMissing(db, true);
  } catch (error) {
    return causeOf(error);
  }
}

function whatIsMissing(db: Database, hasHook: boolean): string | undefined {
  const noHook = hasHook ? undefined : "no Stop hook is registered";
  if (loadInstructions(excludedPatterns(userSettingsPaths())).visible.includes(SENTINEL)) {
    return noHook;
  }

  // The contract may come from another profile, or from a project. The turns since the last edit
  // tell.
  const latest = latestTurns(db, FEWEST_PROMPTS);
  const edits = [claudeMdPath(), settingsPath()].map(
    (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0,
  );
  if (latest.some(({ ts, coached }) => coached && ts >= timestamp(Math.max(...edits)))) {
    return undefined;
  }
  if (hasHook || works(pathOf(SKILL_LINK))) {
    return noHook ?? `${tilde(claudeMdPath())} does not load the contract`;
  }
  const uncoached = latest.filter(({ coached }) => coached === 0);
  return uncoached.length === FEWEST_PROMPTS
    ? `your last ${FEWEST_PROMPTS} prompts had no contract`
    : undefined;
}

/** An editor that is built on the Agent SDK looks just like a script. */
export function checkPrompts(db: Database): Finding {
  const count = onlyScriptPrompts(db, daysAgo(RECENT_DAYS));
  if (count < FEWEST_PROMPTS) return ok("your prompts can get notes");
  const detail = `all ${count} prompts of the last ${RECENT_DAYS} days looked like a script's, and scripts get no notes`;
  return warning(
    detail,
    "if you typed them in an editor, set ENGLISH_NOTES=on there; see docs/capture.md",
  );
}
