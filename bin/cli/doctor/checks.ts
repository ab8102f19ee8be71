// The list of doctor's checks.
import { causeOf } from "../../../hooks/lib/errors.ts";
import { say } from "../terminal/output.ts";
import { paint, plain } from "../terminal/style.ts";
import * as data from "./data.ts";
import { type Finding, failure } from "./finding.ts";
import * as install from "./install.ts";

type Result = Finding & { check: string };

const CHECKS: Record<string, () => Finding> = {
  links: install.checkLinks,
  bun: install.checkBun,
  hooks: install.checkHooks,
  settings: install.checkSettings,
  contract: install.checkContract,
  taxonomy: install.checkTaxonomy,
  rules: install.checkRules,
  capture: install.checkCapture,
  database: data.checkDatabase,
  "search index": data.checkSearchIndex,
  waiting: data.checkWaiting,
  log: data.checkLog,
  "last turn": () => data.checkLast("turns"),
  "last correction": () => data.checkLast("notes"),
  path: install.checkPath,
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
