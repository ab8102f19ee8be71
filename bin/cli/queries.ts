// The read-only reports.
import type { Database } from "bun:sqlite";
import { timestamp } from "../../hooks/lib/text.ts";
import { type Call, type Flags, positiveInteger, UsageError } from "./call.ts";
import { type Filter, filterOf, hasHits, NEWEST_FIRST, NO_DATA_YET, openHistoryIfAny, select } from "./history.ts";
import { onTerminal, paint, plain, print, say, toJson } from "./output.ts";
import { printTable, type Row } from "./table.ts";
import { localTime, monthStart, parseStored } from "./time.ts";

type Query = (db: Database, where: Filter) => Row[];
type RankedRule = { rule_id: string | null; hits: number; last_seen: string; id: number };

const CALQUES = "sum(pt_calque is 1) as calques";

async function openForReport(): Promise<Database | undefined> {
  const db = await openHistoryIfAny();
  // A report reads each page once, so a large cache only costs the time to allocate it.
  db?.run("pragma cache_size = 64");
  return db;
}

/** Runs a query under the filters and prints its rows. */
async function report(flags: Flags, columns: string, query: Query, bar?: string): Promise<void> {
  const where = filterOf(flags);
  using db = await openForReport();
  show(db, flags, columns, db ? query(db, where) : [], bar);
}

function show(db: Database | undefined, flags: Flags, columns: string, rows: Row[], bar?: string): void {
  for (const row of rows) {
    if (typeof row.ts === "string") row.ts = localTime(row.ts);
    if (typeof row.last_seen === "string") row.last_seen = localTime(row.last_seen);
  }
  if (flags.json) print(toJson(rows));
  else if (!db || !select(db, "select 1 from notes limit 1").length) say(NO_DATA_YET);
  else if (!rows.length && onTerminal) say("No corrections match.");
  else printTable(columns.split(", "), rows, bar);
}

/** Rules by hits, then by their latest hit. Counting alone and then seeking the rest keeps the scan light. */
function rankRules(db: Database, from: string, values: string[]): RankedRule[] {
  const counts = select<RankedRule>(db, `select rule_id, count(*) as hits ${from} group by rule_id`, ...values);
  const latest = `select ts as last_seen, id ${from} and rule_id is ? ${NEWEST_FIRST} limit 1`;
  const ranked = counts.map((rule) => ({ ...rule, ...select<RankedRule>(db, latest, ...values, rule.rule_id)[0] }));
  return ranked.sort(
    (a, b) => b.hits - a.hits || (a.last_seen === b.last_seen ? b.id - a.id : a.last_seen < b.last_seen ? 1 : -1),
  );
}

/** Left to itself, SQLite picks the shell version's pt_calque index, which is far slower here. */
const calquesIn = ({ sql }: Filter): string => `from notes indexed by calques_by_rule where pt_calque = 1 and ${sql}`;

export async function top({ args: [n = "15"], flags }: Call): Promise<void> {
  const limit = positiveInteger(n, "N");
  const query: Query = (db, where) => {
    const ranked = rankRules(db, `from notes where ${where.sql}`, where.values);
    const calques = `select count(*) as calques ${calquesIn(where)} and rule_id = ?`;
    return ranked
      .filter(({ rule_id }) => rule_id?.trim() && rule_id !== "spelling")
      .slice(0, limit)
      .map(({ rule_id, hits, last_seen }) => ({
        rule_id,
        hits,
        ...select<Row>(db, calques, ...where.values, rule_id)[0],
        last_seen,
      }));
  };
  await report(flags, "rule_id, hits", query, "hits");
}

export async function calques({ args: [n = "30"], flags }: Call): Promise<void> {
  const limit = positiveInteger(n, "N");
  const query: Query = (db, where) => {
    const newest = `select distinct wrong from (select wrong ${calquesIn(where)} and rule_id is ? ${NEWEST_FIRST} limit 200) limit 3`;
    const examples = (id: string | null): unknown[] =>
      select<Row>(db, newest, ...where.values, id).map(({ wrong }) => wrong);
    const ranked = rankRules(db, calquesIn(where), where.values).slice(0, limit);
    return ranked.map(({ rule_id, hits }) => ({ rule_id, hits, examples: examples(rule_id) }));
  };
  await report(flags, "rule_id, hits, examples", query, "hits");
}

export async function search({ args, flags }: Call): Promise<void> {
  const limit = positiveInteger(flags.limit ?? "50", "--limit");
  const typed = args.join(" ").trim();
  if (!typed) throw new UsageError("search needs a word to look for");
  const plainWords = typed.replace(/\S+/g, (word) => `"${word.replaceAll('"', '""')}"`);
  const columns = "ts, project, rule_id, wrong, correct, id";
  await report(flags, columns, (db, { sql, values }) => {
    const find = (match: string): Row[] =>
      select(
        db,
        `select ${columns} from notes where id in (select rowid from notes_fts where notes_fts match ?)
        and ${sql} ${NEWEST_FIRST} limit ?`,
        match,
        ...values,
        limit,
      );
    try {
      // A leading * asks FTS5 for its internals.
      return find(typed.startsWith("*") ? plainWords : typed);
    } catch {
      return find(plainWords);
    }
  });
}

export async function byProject({ flags }: Call): Promise<void> {
  const query: Query = (db, { sql, values }) =>
    select(
      db,
      `select project, count(*) as notes, ${CALQUES} from notes where ${sql} group by project order by notes desc, project`,
      ...values,
    );
  await report(flags, "project, notes, calques", query, "notes");
}

export async function byMonth({ flags }: Call): Promise<void> {
  await report(flags, "month, notes, calques", countByMonth, "notes");
}

/** One index range per local month, which is many times faster than converting every row's time. */
function countByMonth(db: Database, { sql, values }: Filter): Row[] {
  const months = new Map<string, { month: string; notes: number; calques: number }>();
  for (let end = "\uffff"; ; ) {
    const [newest] = select<{ ts: string }>(
      db,
      `select ts from notes where ts < ? and ${sql} order by ts desc limit 1`,
      end,
      ...values,
    );
    if (!newest) return [...months.values()];
    const monthBegan = monthStart(parseStored(newest.ts)).getTime();
    const month = monthBegan ? localTime(newest.ts).slice(0, 7) : "unknown";
    const start = monthBegan && timestamp(monthBegan) < newest.ts ? timestamp(monthBegan) : newest.ts;
    const range = `select count(*) as notes, ${CALQUES} from notes where ts >= ? and ts < ? and ${sql}`;
    const sum = months.get(month) ?? { month, notes: 0, calques: 0 };
    for (const { notes, calques } of select<typeof sum>(db, range, start, end, ...values)) {
      months.set(month, { month, notes: sum.notes + notes, calques: sum.calques + calques });
    }
    end = start;
  }
}

export async function recent({ args: [n = "20"], flags }: Call): Promise<void> {
  const limit = positiveInteger(n, "N");
  const columns = "ts, rule_id, wrong, correct, id";
  await report(flags, columns, (db, { sql, values }) =>
    select(db, `select ${columns} from notes where ${sql} ${NEWEST_FIRST} limit ?`, ...values, limit),
  );
}

/** A piped report on a stored id needs no taxonomy, which is slow to load. */
const ruleIds = (): Promise<typeof import("./rule-ids.ts")> => import("./rule-ids.ts");

export async function rule({ args: [typed = ""], flags }: Call): Promise<void> {
  const { sql, values } = filterOf(flags);
  using db = await openForReport();
  const id = hasHits(db, typed) ? typed : (await ruleIds()).knownRuleId(typed, db);
  const text = onTerminal && !flags.json && (await ruleIds()).ruleText(id);
  if (text) {
    say(`${paint("bold", plain(id))}: ${plain(text)}`);
    print();
  }
  const columns = "ts, project, wrong, correct, explanation, id";
  const query = `select ${columns}${id === "novel" ? ", raw as proposed" : ""} from notes where rule_id = ? and ${sql}`;
  const rows = db ? select<Row & { proposed?: string | null }>(db, `${query} ${NEWEST_FIRST}`, id, ...values) : [];
  const proposals = new Map<string, number>();
  if (id === "novel") {
    const { proposalIn } = await ruleIds();
    for (const row of rows) {
      row.proposed = proposalIn(row.proposed ?? null);
      if (row.proposed) proposals.set(row.proposed, (proposals.get(row.proposed) ?? 0) + 1);
    }
  }
  show(db, flags, columns, rows);
  if (flags.json || !proposals.size) return;
  const counts = [...proposals].map(([proposed, hits]) => ({ proposed, hits })).sort((a, b) => b.hits - a.hits);
  print();
  printTable(["proposed", "hits"], counts.slice(0, 10), "hits");
}

export async function count({ flags }: Call): Promise<void> {
  const query: Query = (db, { sql, values }) =>
    select(
      db,
      `select source, count(*) as "rows" from notes where ${sql} group by source order by 2 desc, 1`,
      ...values,
    );
  await report(flags, "source, rows", query, "rows");
}
