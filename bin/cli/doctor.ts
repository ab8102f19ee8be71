// A hook that never complains can be dead for months. This says whether it is.
import { causeOf } from "../../hooks/lib/home.ts";
import type { Call } from "./call.ts";
import * as data from "./check-data.ts";
import * as install from "./check-install.ts";
import { type Finding, failure } from "./finding.ts";
import { paint, plain, print, say, toJson } from "./output.ts";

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

const COLOR = { ok: "green", warn: "yellow", fail: "red" } as const;

export function doctor({ flags }: Call): void {
  const results = Object.entries(CHECKS).map(([check, run]) => ({ check, ...attempt(run) }));
  if (results.some(({ status }) => status === "fail")) process.exitCode = 1;
  if (flags.json) print(toJson(results));
  else {
    for (const { check, status, detail, fix } of results) {
      say(
        plain(fix ? `${detail}. Fix: ${fix}` : detail),
        `${paint(COLOR[status], status.padEnd(4))}  ${check.padEnd(17)}`,
      );
    }
  }
}

function attempt(check: () => Finding): Finding {
  try {
    return check();
  } catch (error) {
    return failure(causeOf(error), "repair that file");
  }
}
