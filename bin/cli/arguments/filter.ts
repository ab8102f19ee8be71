// --since, --until and --project.
import type { Filter } from "../../../hooks/lib/store/filter.ts";
import { DAY_MS, localDay, timestamp } from "../../../hooks/lib/text/time.ts";
import { type Flags, UsageError } from "./parse.ts";

export function readFilter({ since, until, project }: Flags): Filter {
  const from = since ? timestamp(parseBound(since, "since")) : null;
  const to = until ? timestamp(parseBound(until, "until")) : null;
  if (from && to && from >= to) throw new UsageError(`--since ${since} is later than --until ${until}`);
  return { since: from, until: to, project: project ?? null };
}

export const isFiltered = (filter: Filter): boolean => Object.values(filter).some(Boolean);

/** The first instant of a date or month for `since`, and the first after it for `until`. */
function parseBound(text: string, flag: "since" | "until"): number {
  if (/^\d{1,5}d$/.test(text)) return Date.now() - Number.parseInt(text, 10) * DAY_MS;
  const [year = 0, month = 0, day] = /^[1-8]\d{3}-\d\d(-\d\d)?$/.test(text) ? text.split("-").map(Number) : [];
  const start = new Date(year, month - 1, day ?? 1);
  if (!year || !localDay(start).startsWith(text)) {
    throw new UsageError(`--${flag} takes a date (2026-03-14), a month (2026-03) or days ago (30d), not "${text}"`);
  }
  if (flag === "since") return start.getTime();
  return (day ? new Date(year, month - 1, day + 1) : new Date(year, month)).getTime();
}
