// The database: opens it, and stores each turn and each correction exactly once. Call the writers in a transaction.
import { constants, Database } from "bun:sqlite";
import { causeOf, codeOf, databasePath, fs } from "./home.ts";
import { cleanText, comparable } from "./text.ts";
import type { Correction, Turn, TurnRow } from "./turn.ts";

/** The `user_version` that this release writes: the number of migrations in schema.ts. */
export const FORMAT = 1;

const LOCK_WAIT_MS = 1800;

/** Opens the database, creating or migrating it. The wait for locks is shared with the first write. */
export function openDatabase(waitMs: number = LOCK_WAIT_MS): Database {
  const deadline = Date.now() + waitMs;
  const waitUntilDeadline = (db: Database): unknown =>
    db.run(`pragma busy_timeout = ${Math.max(0, deadline - Date.now())}`);
  for (;;) {
    let db: Database | undefined;
    try {
      if (!Bun.file(databasePath).size) {
        fs().mkdirSync(databasePath.slice(0, databasePath.lastIndexOf("/") + 1), { recursive: true });
        fs().writeFileSync(databasePath, "", { flag: "a", mode: 0o600 });
      }
      db = new Database(databasePath);
      waitUntilDeadline(db);
      if (formatOf(db) < FORMAT) migrate(db);
      db.run("pragma synchronous = normal");
      // Keeping the WAL file spares every run its making. It is left empty, so the database alone is a whole backup.
      db.fileControl(constants.SQLITE_FCNTL_PERSIST_WAL, 1);
      db.run("pragma journal_size_limit = 0");
      waitUntilDeadline(db);
      // On older Buns the built-in one throws if any statement missed the query cache.
      db[Symbol.dispose] = db.close;
      return db;
    } catch (error) {
      db?.close();
      // Switching to WAL ignores busy_timeout, so processes racing on a new file need a jittered retry.
      if (!codeOf(error).startsWith("SQLITE_BUSY") || Date.now() >= deadline)
        throw new Error(`${databasePath}: ${causeOf(error)}`);
      Bun.sleepSync(5 + Math.random() * 20);
    }
  }
}

function formatOf(db: Database): number {
  const format = db.query<{ user_version: number }, []>("pragma user_version").get()?.user_version ?? 0;
  if (format <= FORMAT) return format;
  throw new Error(`written by a newer english-notes (format ${format}; this one reads ${FORMAT}), so update it`);
}

function migrate(db: Database): void {
  const { MIGRATIONS }: typeof import("./schema.ts") = require("./schema.ts");
  db.run("pragma journal_mode = wal");
  transact(db, () => {
    // Asked again under the lock: another process may have got there first.
    for (const statement of MIGRATIONS.slice(formatOf(db)).flat()) db.run(statement);
    db.run(`pragma user_version = ${FORMAT}`);
  });
  for (const file of [databasePath, `${databasePath}-wal`, `${databasePath}-shm`].filter(fs().existsSync))
    fs().chmodSync(file, 0o600);
}

/** One transaction that takes the lock first; a deferred one fails at once when it meets another writer. */
export function transact<T>(db: Database, work: () => T): T {
  db.run("begin immediate");
  try {
    const result = work();
    db.run("commit");
    return result;
  } finally {
    if (db.inTransaction) db.run("rollback");
  }
}

export type Source = "live" | "backfill";

export interface Pair {
  wrong: string | null;
  correct: string | null;
}

/** Keys are hashes of content, so they agree across machines and outlive forgotten text. */
export const digest = (...parts: unknown[]): string =>
  new Bun.CryptoHasher("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);

// The shell version masked nothing, so its text is cleaned here to match ours.
const sentence = (text: string | null): string => comparable(cleanText(text ?? ""));

/** A correction's identity: (turn, wrong, correct). */
export const turnKey = (turnId: string, { wrong, correct }: Pair): string =>
  digest("turn", turnId, sentence(wrong), sentence(correct));

/** The nearest thing for a correction whose turn is unknown. */
export const sessionKey = (session: string | null, { wrong, correct }: Pair): string =>
  digest("session", session, sentence(wrong), sentence(correct));

export const isForgotten = (db: Database, key: string): boolean =>
  db.query("select 1 from forgotten where key = ?").get(key) !== null;

export function markForgotten(db: Database, key: string): void {
  db.query("insert or ignore into forgotten (key) values (?)").run(key);
}

/** Returns how many corrections were new. */
export function storeTurns(db: Database, turns: Turn[], source: Source): number {
  let added = 0;
  for (const turn of turns) {
    if (!turn.guessed) mergeTurn(db, turn);
    // A row that the payload alone made gives way to the transcript's.
    if (turn.alias && turn.alias !== turn.id)
      db.query("delete from turns where id = ? and words is null").run(turn.alias);
    if (turn.corrections?.length) added += storeCorrections(db, turn, turn.corrections, source);
  }
  return added;
}

const pick = (choose: "min" | "max", column: string): string =>
  `${column} = coalesce(${choose}(${column}, excluded.${column}), ${column}, excluded.${column})`;

const MERGE_TURN = `insert into turns (id, ts, session_id, project, model, words, coached) values (?, ?, ?, ?, ?, ?, ?)
  on conflict (id) do update set ${pick("min", "ts")}, ${pick("min", "session_id")}, ${pick("min", "project")},
    ${pick("max", "model")}, ${pick("max", "words")}, ${pick("max", "coached")}`;

/** Sightings of a turn merge to the same row in any order, which import relies on too. */
export function mergeTurn(db: Database, { id, ts, session_id, project, model, words, coached }: TurnRow): void {
  db.query(MERGE_TURN).run(id, ts, session_id, project, model, words, coached);
}

type Match = Pair & { id: number; turn_id: string | null; from_bullet: number };

const MATCHES =
  "select id, turn_id, wrong, correct, raw not like '{%' and retagged_at is null as from_bullet from notes";

/**
 * By key, the turn's own rows and any strays: rows stored before their turn was known, by the shell
 * version or from a payload alone. Strays are in this session, or in any if a fork copied the turn.
 */
function matchesOf(db: Database, { id, alias, session_id, ts, copied, guessed }: Turn): Map<string, Match> {
  const nearby = `${MATCHES} where turn_id in (?, ?) union all ${MATCHES} where turn_id is null and session_id = ?`;
  const rows = db.query<Match, (string | null)[]>(nearby).all(id, alias ?? id, session_id);
  const later = copied ? db.query<Match, [string]>(`${MATCHES} where turn_id is null and ts >= ?`).all(ts) : [];
  const matches = new Map<string, Match>();
  for (const row of rows.concat(later)) {
    const key = turnKey(id, row);
    if (row.turn_id === id || (!guessed && !matches.has(key))) matches.set(key, row);
  }
  return matches;
}

function storeCorrections(db: Database, turn: Turn, corrections: Correction[], source: Source): number {
  const matches = matchesOf(db, turn);
  let added = 0;
  for (const correction of corrections) {
    const key = turnKey(turn.id, correction);
    const match = matches.get(key);
    if (isForgotten(db, key)) continue;
    if (match && match.turn_id !== turn.id)
      db.query("update notes set turn_id = ? where id = ?").run(turn.id, match.id);
    else if (match) completeBullet(db, match, key, correction);
    else if (isForgotten(db, sessionKey(turn.session_id, correction))) markForgotten(db, key);
    else if (insert(db, turn, turn.guessed ? digest("guess", key) : key, correction, source)) added++;
  }
  return added;
}

/** A correction first read from a bullet gets its rule when the JSON turns up in a later block. */
function completeBullet(
  db: Database,
  match: Match,
  key: string,
  { rule_id, category, pt_calque, raw }: Correction,
): void {
  if (!match.from_bullet || !raw.startsWith("{")) return;
  const update = "update notes set rule_id = ?, category = ?, pt_calque = ?, raw = ? where key = ?";
  db.query(update).run(rule_id, category, pt_calque, raw, key);
}

const INSERT = `insert or ignore into notes (key, turn_id, ts, session_id, project, source,
  wrong, correct, rule_id, category, pt_calque, explanation, raw) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;

function insert(db: Database, turn: Turn, key: string, correction: Correction, source: Source): boolean {
  const { wrong, correct, rule_id, category, pt_calque, explanation, raw } = correction;
  const origin = [key, turn.guessed ? null : turn.id, turn.ts, turn.session_id, turn.project, source];
  return db.query(INSERT).run(...origin, wrong, correct, rule_id, category, pt_calque, explanation, raw).changes > 0;
}
