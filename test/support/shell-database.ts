// A database as the shell version leaves it.
import { Database } from "bun:sqlite";
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { transact } from "#lib/store/sql.ts";

const SCHEMA = `
pragma journal_mode = wal;
create table notes (
  id integer primary key autoincrement, ts text not null default (datetime('now')), session_id text, project text,
  wrong text, correct text, rule_id text, category text, pt_calque integer default 0, explanation text, raw text,
  source text default 'live', is_correction integer default 1);
create index idx_notes_rule on notes(rule_id);
create index idx_notes_calque on notes(pt_calque);
create index idx_notes_ts on notes(ts);
create virtual table notes_fts using fts5(wrong, correct, explanation, content='notes', content_rowid='id');
create trigger notes_ai after insert on notes begin
  insert into notes_fts(rowid, wrong, correct, explanation) values (new.id, new.wrong, new.correct, new.explanation);
end;
create trigger notes_ad after delete on notes begin
  insert into notes_fts(notes_fts, rowid, wrong, correct, explanation) values ('delete', old.id, old.wrong, old.correct, old.explanation);
end;
create trigger notes_au after update on notes begin
  insert into notes_fts(notes_fts, rowid, wrong, correct, explanation) values ('delete', old.id, old.wrong, old.correct, old.explanation);
  insert into notes_fts(rowid, wrong, correct, explanation) values (new.id, new.wrong, new.correct, new.explanation);
end`;

export function makeShellDatabase(path, rows) {
  mkdirSync(dirname(path), { recursive: true });
  const db = new Database(path);
  db.run(SCHEMA);
  transact(db, () => {
    for (const given of rows) {
      const row = {
        ts: "2026-02-01 01:00:00",
        session_id: "old",
        project: "blog",
        correct: `${given.wrong} fixed`,
        rule_id: "used-to",
        ...given,
      };
      db.query(
        `insert into notes (${Object.keys(row)}) values (${Object.keys(row).map(() => "?")})`,
      ).run(...Object.values(row));
    }
  });
  db.close();
}
