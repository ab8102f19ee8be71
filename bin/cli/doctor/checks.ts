// The list of doctor's checks.
import { causeOf } from "../../../hooks/lib/errors.ts";
import { say } from "../terminal/output.ts";
import { paint, plain } from "../terminal/style.ts";
import { checkContract, checkRules, checkTaxonomy } from "./contract.ts";
import {
  checkDatabase,
  checkLast,
  checkLog,
  checkPauses,
  checkPrompts,
  checkSearchIndex,
  checkWaiting,
  withDatabase,
} from "./data.ts";
import { type Finding, failure } from "./finding.ts";
import { checkCapture, checkHooks, checkSettings } from "./hooks.ts";
import { checkBun, checkClient, checkLinks, checkPath } from "./programs.ts";

type Result = Finding & { check: string };

const CHECKS: Record<string, () => Finding> = {
  links: checkLinks,
  bun: checkBun,
  client: checkClient,
  hooks: checkHooks,
  settings: checkSettings,
  contract: checkContract,
  taxonomy: checkTaxonomy,
  rules: checkRules,
  capture: checkCapture,
  database: checkDatabase,
  "search index": checkSearchIndex,
  waiting: checkWaiting,
  pauses: checkPauses,
  prompts: () => withDatabase(checkPrompts),
  log: checkLog,
  "last turn": () => checkLast("turns"),
  "last correction": () => checkLast("notes"),
  path: checkPath,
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
    say(plain(fix ? `${detail}. Fix: ${fix}` : detail), lead);
  }
}
