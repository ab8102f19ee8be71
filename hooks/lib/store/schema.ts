// The formats of the database, and how a file gets the latest.
// Each migration is a list of single statements: some Bun versions swallow errors in a batch.
import { codedError, codeOf } from "../files.ts";
import { maskHistory } from "./old-rows.ts";
import { type Database, REBUILD_INDEX, selectColumn, transact } from "./sql.ts";

const INDEXED = "wrong, correct, explanation";
const index = `insert into notes_fts(rowid, ${INDEXED}) values (new.id, new.wrong, new.correct, new.explanation);`;
const unindex = `insert into notes_fts(notes_fts, rowid, ${INDEXED})
  values ('delete', old.id, old.wrong, old.correct, old.explanation);`;

/** Format 1 starts from the shell version's tables, creating them if this is a new file. */
const FORMAT_1 = [
  `create table if not exists notes (
    id integer primary key autoincrement,
    ts text not null default (datetime('now')),
    session_id text, project text, wrong text, correct text, rule_id text, category text,
    pt_calque integer default 0, explanation text, raw text, source text default 'live')`,
  "alter table notes add column key text",
  "alter table notes add column turn_id text",
  "alter table notes add column retagged_at text",
  "alter table notes add column drilled_at text",
  "alter table notes add column box integer",
  "create unique index notes_by_key on notes(key) where key is not null",
  "create index notes_by_turn on notes(turn_id, session_id)",
  // These cover the counting queries, which then never touch the table.
  "create index notes_by_time on notes(ts, pt_calque)",
  "create index notes_by_rule on notes(rule_id, ts)",
  "create index calques_by_rule on notes(rule_id, ts, pt_calque) where pt_calque = 1",
  "create index notes_by_project on notes(project, ts, pt_calque)",

  `create virtual table if not exists notes_fts using fts5(${INDEXED}, content='notes', content_rowid='id')`,
  `create trigger if not exists notes_ai after insert on notes begin ${index} end`,
  `create trigger if not exists notes_ad after delete on notes begin ${unindex} end`,
  "drop trigger if exists notes_au",
  `create trigger notes_au after update of id, ${INDEXED} on notes begin ${unindex} ${index} end`,
  REBUILD_INDEX,

  `create table turns (
    id text primary key, ts text not null, session_id text, project text, model text, words integer, coached integer
  ) without rowid`,
  "create table forgotten (key text primary key) without rowid",
  "create table cursors (path text primary key, state text not null) without rowid",
];

const FORMAT_2 = [
  "alter table turns add column attended integer",
  `create table answers (card text, ts text, result text not null, accepted text, primary key (card, ts)) without rowid`,
  "create table state (name text primary key, value text not null) without rowid",
  // This format came with a new contract, whose wording finds a different number of mistakes.
  `insert into state select 'counting_changed', datetime('now')
    where exists (select 1 from notes) or exists (select 1 from turns)`,
];

const FORMAT_3 = [
  "alter table notes add column bullet_key text",
  "alter table answers add column kind text",
  "alter table turns add column quiz integer",
  // The streak walks back through these, one day at a time.
  "create index answers_by_time on answers(ts)",
  "create index notes_by_drill on notes(drilled_at) where drilled_at is not null",
  "create index turns_by_time on turns(ts)",
  // This format came with a new contract too, so one date is no longer enough.
  "create table contract_changes (ts text primary key) without rowid",
  `insert into contract_changes select value from state where name = 'counting_changed'
    union select datetime('now') where exists (select 1 from notes) or exists (select 1 from turns)`,
  "delete from state where name = 'counting_changed'",
];

const FORMAT_4 = [
  "alter table turns add column folder text",
  "alter table turns add column main_folder text",
  // Forgetting asks for these once for each correction.
  "create index accepted_answers on answers(card) where accepted is not null",
];

/** This format came with a wider mask for secrets. */
const FORMAT_5 = [
  // Cursors now follow /cd. Without them, the hook only reads each transcript again.
  "delete from cursors",
  "create index practice_turns on turns(ts) where quiz = 1",
];

/** This format came with a new mask for secrets, and a new contract. */
const FORMAT_6 = [
  "delete from cursors",
  "delete from state where name = 'wiped'",
  REBUILD_INDEX,
  `insert or ignore into contract_changes
    select datetime('now') where exists (select 1 from notes) or exists (select 1 from turns)`,
  "create table lines (card text primary key, ts text not null) without rowid",
];

/** `user_version` counts how many of these a file has had. Append only. */
const MIGRATIONS = [FORMAT_1, FORMAT_2, FORMAT_3, FORMAT_4, FORMAT_5, FORMAT_6];

export const NEWER_FORMAT = "NEWER_FORMAT";

/** Returns whether this call changed the format. */
export function migrate(db: Database): boolean {
  const isCurrent = formatOf(db) === MIGRATIONS.length;
  leaveWal(db);
  if (isCurrent) return false;
  return transact(db, () => {
    // Asked again under the lock: another process may have got there first.
    const missing = MIGRATIONS.slice(formatOf(db));
    if (!missing.length) return false;
    for (const statement of missing.flat()) db.run(statement);
    db.run(`pragma user_version = ${MIGRATIONS.length}`);
    maskHistory(db);
    return true;
  });
}

function formatOf(db: Database): number {
  const [format = 0] = selectColumn<number>(db, "pragma user_version");
  if (format <= MIGRATIONS.length) return format;
  const problem = `written by a newer english-notes (format ${format}), so update it`;
  throw codedError(NEWER_FORMAT, problem);
}

function leaveWal(db: Database): void {
  try {
    db.run("pragma journal_mode = delete");
  } catch (error) {
    // An older release has the file open. It works as it is, and the next opening tries again.
    if (!codeOf(error).startsWith("SQLITE_BUSY")) throw error;
  }
}
