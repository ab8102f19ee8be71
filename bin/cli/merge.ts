// Merging corrections from another machine. Every choice depends on the two values alone, never on
// which is local, so machines agree whatever the order of their imports.
import type { Database } from "bun:sqlite";
import { NOVEL } from "../../hooks/lib/rules.ts";
import { isForgotten, sessionKey, turnKey } from "../../hooks/lib/store.ts";
import { bury } from "./erase.ts";
import { select } from "./history.ts";
import { forEachNote, type KeyedNote } from "./keys.ts";
import { RECORDS } from "./records.ts";

type Column = keyof typeof RECORDS.correction.fields;
type Note = Record<Column, string | number | null> & KeyedNote;

const COLUMNS = Object.keys(RECORDS.correction.fields) as Column[];

/** Columns that move together; the greater side wins. Those that lead with a time let the later edit win. */
const EDITS: Column[][] = [
  ["retagged_at", "rule_id", "category"],
  ["drilled_at", "box"],
];
const CAPTURED: Column[][] = [
  ["turn_id"],
  ["source", "ts", "session_id", "project", "wrong", "correct", "pt_calque", "explanation", "raw"],
];

/** Anything beats null, and any rule beats `novel`. */
const rank = (note: Note, group: Column[]): string =>
  JSON.stringify(group.map((column) => [note[column] === null ? 0 : note[column] === NOVEL ? 1 : 2, note[column]]));

function takeGreater(db: Database, local: Note, other: Note, groups: Column[][]): void {
  for (const group of groups.filter((group) => rank(other, group) > rank(local, group))) {
    const update = `update notes set ${group.map((column) => `${column} = ?`)} where id = ?`;
    db.query(update).run(...group.map((column) => other[column]), local.id);
  }
}

const noteWith = (db: Database, key: string): Note | undefined =>
  select<Note>(db, "select * from notes where key = ?", key)[0];

/** The key that the hook would give it. A row from the shell version keeps another, even once its turn is known. */
const hookKey = (note: Note): string | undefined => (note.turn_id === null ? undefined : turnKey(note.turn_id, note));

function isDoomed(db: Database, note: Note): boolean {
  const key = hookKey(note);
  const alias = key === note.key ? sessionKey(note.session_id, note) : key;
  return isForgotten(db, note.key) || (alias !== undefined && isForgotten(db, alias));
}

export function mergeNote(db: Database, incoming: Note): void {
  const local = noteWith(db, incoming.key);
  if (local) takeGreater(db, local, incoming, [...EDITS, ...CAPTURED]);
  else if (isDoomed(db, incoming)) bury(db, incoming);
  else
    db.query(`insert into notes (${COLUMNS}) values (${COLUMNS.map(() => "?")})`).run(
      ...COLUMNS.map((column) => incoming[column]),
    );
}

/** Erases what either side forgot, and folds together one correction held under two keys. Returns how many it erased. */
export function settle(db: Database): number {
  let erased = 0;
  forEachNote<Note>(db, "1", (note) => {
    if (!isDoomed(db, note)) return;
    bury(db, note);
    erased++;
  });
  // Burying one row can doom another that was already passed.
  if (erased) return erased + settle(db);

  forEachNote<Note>(db, "turn_id is not null", (note) => {
    const key = hookKey(note);
    const double = key && key !== note.key && noteWith(db, key);
    if (!double) return;
    takeGreater(db, note, double, EDITS);
    db.query("delete from notes where id = ?").run(double.id);
  });
  return 0;
}
