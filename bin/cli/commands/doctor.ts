import { allSettingsPaths, settingIn } from "#lib/claude/settings.ts";
import { SENTINEL } from "#lib/english/comment.ts";
import { loadRules, RULE_FORM, rulesPaths } from "#lib/english/rules.ts";
import { normalizeId, parseRules } from "#lib/english/rules-file.ts";
import { causeOf, logPath, messageOf, readIfPresent } from "#lib/files.ts";
import { activePauses } from "#lib/pauses.ts";
import { openIfPresent } from "#lib/store/database.ts";
import type { Database } from "#lib/store/sql.ts";
import { daysAgo, localTime } from "#lib/time.ts";
import type { Arguments } from "../arguments.ts";
import { checkCapture, INSTALL_CHECKS } from "../install/checks.ts";
import { claudeMdPath, IMPORT_LINE, loadInstructions } from "../install/claude-md.ts";
import {
  checkBackup,
  checkDatabase,
  checkSearchIndex,
  checkWaiting,
} from "../install/data-checks.ts";
import { type Finding, failure, ok, RUN_SETUP, warning } from "../install/finding.ts";
import { excludedPatterns } from "../install/registration.ts";
import { checkPrompts, RECENT_DAYS } from "../install/stopped.ts";
import { newestTime } from "../queries/health.ts";
import { paint, plain, plural, print, say, tilde, toJson } from "../terminal.ts";
import { describePause, resumeCommand } from "./pause.ts";

type Result = Finding & { check: string };

const CHECKS: Record<string, () => Finding> = {
  ...INSTALL_CHECKS,
  contract: checkContract,
  taxonomy: checkTaxonomy,
  rules: checkRules,
  capture: checkCapture,
  database: checkDatabase,
  "search index": () => withDatabase(checkSearchIndex),
  backup: () => withDatabase(checkBackup),
  waiting: checkWaiting,
  pauses: checkPauses,
  prompts: () => withDatabase(checkPrompts),
  log: checkLog,
  "last turn": () => withDatabase((db) => checkNewest(newestTime(db, "turns"))),
  "last correction": () => withDatabase((db) => checkNewest(newestTime(db, "notes"))),
};

const COLORS = { ok: "green", warn: "yellow", fail: "red" } as const;

export function runChecks(): Result[] {
  return Object.entries(CHECKS).map(([check, run]) => {
    try {
      return { check, ...run() };
    } catch (error) {
      return { check, ...failure(causeOf(error), "repair that file") };
    }
  });
}

export function printResults(results: Result[]): void {
  for (const { check, status, detail, fix } of results) {
    const lead = `${paint(COLORS[status], status.padEnd(4))}  ${check.padEnd(17)}`;
    const [advice, ...commands] = fix?.split("\n").map(plain) ?? [];
    say(advice ? `${plain(detail)}. Fix: ${advice}` : plain(detail), lead);
    // They are not wrapped, so that they can be copied.
    for (const command of commands) print(`  ${command}`);
  }
}

export function runDoctor({ flags }: Arguments): void {
  const results = runChecks();
  if (flags.json) print(toJson(results));
  else printResults(results);
  if (results.some(({ status }) => status === "fail")) process.exitCode = 1;
}

/**
 * No earlier contract has these words. One of them is enough, since the user may have reworded the
 * others.
 */
const NEW_WORDS = [/slip\s+of\s+the\s+finger/, /only\s+slips/, /no\s+alternatives/];

/** Each copy of a contract shows the sentinel once. */
const hasOldContract = (text: string): boolean =>
  NEW_WORDS.every((words) => text.split(SENTINEL).length > text.split(words).length);

function checkContract(): Finding {
  const { written, visible, imports } = loadInstructions();
  const useImport = `replace it with the line ${IMPORT_LINE}`;
  const loaded = loadInstructions(excludedPatterns(allSettingsPaths())).visible;
  if (hasOldContract(loaded)) {
    const fix = `delete the pasted copy from ${tilde(claudeMdPath())} or a file it imports, then ${RUN_SETUP}`;
    return warning(
      "an old pasted copy reaches the model; the current contract gives better cards",
      fix,
    );
  }
  if (loaded.includes(SENTINEL)) return ok("reaches the model");
  if (visible.includes(SENTINEL)) {
    const files = allSettingsPaths().filter((path) => settingIn(path, "claudeMdExcludes"));
    return failure(
      "claudeMdExcludes drops it here",
      `edit that setting in ${files.map(tilde).join(" or ")}`,
    );
  }
  if (written.includes(SENTINEL)) {
    return failure(
      "its example is an HTML comment outside a code fence, which Claude Code strips",
      useImport,
    );
  }
  if (imports.some((path) => path.endsWith(".snippet"))) {
    return failure("Claude Code silently ignores an import that ends in .snippet", useImport);
  }
  return failure(`${tilde(claudeMdPath())} does not load it`, RUN_SETUP);
}

function checkTaxonomy(): Finding {
  const form = `write each rule as "${RULE_FORM}"`;
  for (const path of rulesPaths()) {
    const { rules, unread } = parseRules(readIfPresent(path));
    const lines = unread.map((number) => `line ${number}`).join(", ");
    if (lines) return warning(`not read as a rule in ${tilde(path)}: ${lines}`, form);
    if (!rules.length) {
      return warning(`no rules in ${tilde(path)}`, `save it as UTF-8, and ${form}`);
    }
  }
  return ok(plural(loadRules().size, "rule"));
}

function checkRules(): Finding {
  const excludes = excludedPatterns(allSettingsPaths());
  const visible = normalizeId(loadInstructions(excludes).visible);
  const unseen = [...loadRules().keys()].filter((id) => !visible.includes(id));
  if (!unseen.length) return ok("reach the model");
  const imports =
    "make sure that the contract has the lines @~/.claude/english-rules.md and @~/.claude/english-rules.local.md";
  const fix = excludes.length ? `${imports}, and that claudeMdExcludes does not drop it` : imports;
  return warning(
    `${plural(unseen.length, "rule")} never shown to the model, such as ${unseen[0]}`,
    fix,
  );
}

const isRecent = (ts: string): boolean => ts >= daysAgo(RECENT_DAYS);

/**
 * The database check reports a file that does not open, so the others only say that they could not
 * look.
 */
function withDatabase(check: (db: Database) => Finding): Finding {
  try {
    using db = openIfPresent();
    return check(db);
  } catch (error) {
    return warning(`not checked: ${messageOf(error)}`, "see the database check");
  }
}

function checkPauses(): Finding {
  const pauses = activePauses();
  if (!pauses.length) return ok("none");
  const detail = pauses.map(describePause).join(" ").replace(/\.$/, "");
  return warning(detail, `when you want them back, run ${pauses.map(resumeCommand).join("; ")}`);
}

function checkLog(): Finding {
  const errors = [...readIfPresent(logPath()).matchAll(/^(\S+) error: (.*)/gm)].filter(
    ([, ts = ""]) => isRecent(ts),
  );
  if (!errors.length) return ok(`no errors in ${RECENT_DAYS} days`);
  const detail = `${plural(errors.length, "error")} in ${RECENT_DAYS} days; the last: ${errors.at(-1)?.[2]}`;
  return warning(detail, `read ${tilde(logPath())}`);
}

function checkNewest(ts: string | null): Finding {
  if (!ts || isRecent(ts)) return ok(ts ? localTime(ts) : "none yet");
  return warning(localTime(ts), "if you have used Claude Code since, run eng-stats backfill");
}
