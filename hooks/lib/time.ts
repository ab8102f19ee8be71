// Stored times are UTC. Everything the user sees or types is in their own time zone.

export const DAY_MS = 86_400_000;

/** The stored form of a time, as SQLite's datetime() writes it. */
export const timestamp = (ms: number): string =>
  new Date(ms).toISOString().slice(0, 19).replace("T", " ");

/** With milliseconds, so that the later of two edits wins a merge. */
export const preciseNow = (): string => new Date().toISOString().slice(0, 23).replace("T", " ");

export const parseStored = (ts: string): Date =>
  new Date(/\d:\d\d:[\d.]+$/.test(ts) ? `${ts}Z` : ts);

const onLocalClock = (date: Date): string =>
  timestamp(date.getTime() - date.getTimezoneOffset() * 60_000);

export const localDay = (date: Date): string => onLocalClock(date).slice(0, 10);

/** A time that someone else's script stored in another form is shown as it is. */
export function localTime(ts: string): string {
  const date = parseStored(ts);
  return Number.isNaN(date.getTime()) ? ts : onLocalClock(date);
}

export function localMonth(date: Date): string {
  if (Number.isNaN(date.getTime())) return "unknown";
  return `${date.getFullYear()}-${String(date.getMonth() + 1).padStart(2, "0")}`;
}

/**
 * The stored time at which a day starts. Days go by the calendar, since one is not always 24 hours.
 */
export const midnight = (date: Date, daysLater = 0): string =>
  timestamp(new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater).getTime());

/** The stored time of some days before now, or before another stored time. */
export const daysAgo = (days: number, from: string = preciseNow()): string =>
  timestamp(parseStored(from).getTime() - days * DAY_MS);

export const minutesAgo = (minutes: number): string => timestamp(Date.now() - minutes * 60_000);

/** A week is named by its Monday. */
export function localWeek(date: Date): string {
  const daysSinceMonday = (date.getDay() + 6) % 7;
  return localDay(parseStored(midnight(date, -daysSinceMonday)));
}
