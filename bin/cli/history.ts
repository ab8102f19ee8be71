// The user's stored history, and the filters that select from it.
import type { Database } from "bun:sqlite";
import { existsSync } from "node:fs";
import { causeOf, databasePath, mayHavePending } from "../../hooks/lib/home.ts";
import { openDatabase } from "../../hooks/lib/store.ts";
import { timestamp } from "../../hooks/lib/text.ts";
import { type Flags, UsageError } from "./call.ts";
import { warn } from "./output.ts";
import { parseBound } from "./time.ts";

export const NO_DATA_YET =
  "No corrections yet. Write to Claude Code in English, or run eng-stats backfill. eng-stats doctor checks the setup.";

/** Opens or creates the database, and stores whatever the hook had to set aside. */
export async function openHistory(): Promise<Database> {
  const db = openDatabase();
  try {
    if (mayHavePending()) (await import("../../hooks/lib/pending.ts")).storePending(db);
  } catch (error) {
    warn(`some corrections are still waiting to be stored: ${causeOf(error)}`);
  }
  return db;
}

/** For commands that only read, which should not leave a file behind. */
export async function openHistoryIfAny(): Promise<Database | undefined> {
  return existsSync(databasePath) || mayHavePending() ? openHistory() : undefined;
}

/** An SQL condition on `ts` and `project`, with the values for its placeholders. */
export interface Filter {
  sql: string;
  values: string[];
}

export function filterOf({ since, until, project }: Flags): Filter {
  const from = since && timestamp(parseBound(since, "since"));
  const to = until && timestamp(parseBound(until, "until"));
  if (from && to && from >= to) throw new UsageError(`--since ${since} is later than --until ${until}`);
  const given = Object.entries({ "ts >= ?": from, "ts < ?": to, "project = ?": project }).filter(([, value]) => value);
  return { sql: given.map(([sql]) => sql).join(" and ") || "1", values: given.map(([, value]) => value ?? "") };
}

export const NEWEST_FIRST = "order by ts desc, id desc";

/** Takes the ids as one JSON array. */
export const IN_IDS = "id in (select value from json_each(?))";

export const select = <Row>(db: Database, sql: string, ...values: (string | number | null)[]): Row[] =>
  db.query<Row, (string | number | null)[]>(sql).all(...values);

export const hasHits = (db: Database | undefined, ruleId: string): boolean =>
  db !== undefined && select(db, "select 1 from notes where rule_id = ? limit 1", ruleId).length > 0;
