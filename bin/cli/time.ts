// Stored times are UTC. Everything the user sees or types is in their own time zone.
import { timestamp } from "../../hooks/lib/text.ts";
import { UsageError } from "./call.ts";

export const DAY_MS = 86_400_000;

export const parseStored = (ts: string): Date => new Date(/\d:\d\d:[\d.]+$/.test(ts) ? `${ts}Z` : ts);

const onLocalClock = (date: Date): string => timestamp(date.getTime() - date.getTimezoneOffset() * 60_000);

export const localDay = (date: Date): string => onLocalClock(date).slice(0, 10);

/** A time that someone else's script stored in another form is shown as it is. */
export function localTime(ts: string): string {
  const date = parseStored(ts);
  return Number.isNaN(date.getTime()) ? ts : onLocalClock(date);
}

export const monthStart = (date: Date): Date => new Date(date.getFullYear(), date.getMonth());

/** Weeks start on Monday. */
export const weekStart = (date: Date): Date =>
  new Date(date.getFullYear(), date.getMonth(), date.getDate() - ((date.getDay() + 6) % 7));

/** The first instant of a date or month for `since`, and the first after it for `until`. */
export function parseBound(text: string, flag: "since" | "until"): number {
  if (/^\d{1,5}d$/.test(text)) return Date.now() - Number.parseInt(text, 10) * DAY_MS;
  const [year = 0, month = 0, day] = /^[1-8]\d{3}-\d\d(-\d\d)?$/.test(text) ? text.split("-").map(Number) : [];
  const start = new Date(year, month - 1, day ?? 1);
  if (!year || !localDay(start).startsWith(text)) {
    throw new UsageError(`--${flag} takes a date (2026-03-14), a month (2026-03) or days ago (30d), not "${text}"`);
  }
  if (flag === "since") return start.getTime();
  return (day ? new Date(year, month - 1, day + 1) : new Date(year, month)).getTime();
}

/** With milliseconds, so that the later of two edits wins a merge. */
export const preciseNow = (): string => new Date().toISOString().slice(0, 23).replace("T", " ");
