// --since, --until, --project and --rule.
import { loadRules } from "../../../hooks/lib/english/rules.ts";
import type { Database } from "../../../hooks/lib/store/database.ts";
import { type Filter, inProject } from "../../../hooks/lib/store/filter.ts";
import { localDay, timestamp, UNIT_MS } from "../../../hooks/lib/text/time.ts";
import { storedRuleIds } from "../queries/reports.ts";
import { warn } from "../terminal/output.ts";
import { type Flags, UsageError } from "./parse.ts";
import { readProject, unknownProject } from "./project.ts";
import { readRuleId } from "./rule-id.ts";

export function readFilter(db: Database, flags: Flags): Filter {
  const since = flags.since ? timestamp(parseBound(flags.since, "since")) : null;
  const until = flags.until ? timestamp(parseBound(flags.until, "until")) : null;
  if (since && until && since >= until) {
    throw new UsageError(`--since ${flags.since} is later than --until ${flags.until}`);
  }
  const rule = flags.rule ? readRuleId(flags.rule, loadRules(), storedRuleIds(db)) : null;
  const project = readProject(flags.project);
  const doubt = project && unknownProject(db, project);
  if (doubt) warn(doubt);
  return { since, until, rule, ...inProject(project) };
}

export const isFiltered = (filter: Filter): boolean => Object.values(filter).some(Boolean);

/** The first instant of a date or month for `since`, and the first after it for `until`. */
function parseBound(typed: string, flag: "since" | "until"): number {
  const [, count, unit] = /^(\d{1,5})([dw])$/.exec(typed) ?? [];
  if (unit) return Date.now() - Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS];
  const text = typed === "today" ? localDay(new Date()) : typed;
  const [year = 0, month = 0, day] = /^[1-8]\d{3}-\d\d(-\d\d)?$/.test(text) ? text.split("-").map(Number) : [];
  const start = new Date(year, month - 1, day ?? 1);
  if (!year || !localDay(start).startsWith(text)) {
    const forms = "a date (2026-03-14), a month (2026-03), days ago (30d), weeks ago (2w) or today";
    throw new UsageError(`--${flag} takes ${forms}, not "${text}"`);
  }
  if (flag === "since") return start.getTime();
  return (day ? new Date(year, month - 1, day + 1) : new Date(year, month)).getTime();
}
