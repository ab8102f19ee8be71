// Merges imported records. Every choice depends on the two values alone, never on which is local.
// So machines agree, whatever the order of their imports.
import { NOVEL } from "#lib/english/rules.ts";
import { maskCorrection, maskSecrets } from "#lib/secrets.ts";
import {
  hasOwnKey,
  markForgotten,
  mayBeFromHook,
  textKey,
  wasForgotten,
} from "#lib/store/forgotten.ts";
import type { KeyedRow } from "#lib/store/identity.ts";
import { adoptShellRows, moveAnswers } from "#lib/store/old-rows.ts";
import { count, type Database, execute, select, transact } from "#lib/store/sql.ts";
import { mergeAnswer, mergeTurn } from "#lib/store/turns.ts";
import { inOrder } from "#lib/text.ts";
import type { Answer, TurnRow } from "#lib/turn.ts";
import { deleteForGood, eraseForgotten } from "./erase.ts";
import { type ExportRecord, RECORDS, type RecordType } from "./records.ts";

type Column = keyof typeof RECORDS.correction.fields;
type Stored = Record<Column, string | number | null> &
  KeyedRow &
  Record<"explanation" | "raw", string | null>;

/** How many corrections and turns were new, and how many corrections were erased. */
type Merged = Record<"corrections" | "turns" | "erased", number>;

const COLUMNS = Object.keys(RECORDS.correction.fields);
const INSERT = `insert into notes (${COLUMNS}) values (${COLUMNS.map((column) => `:${column}`)})`;

/** Columns that move together. The greater side wins, so with a time first, the later edit does. */
const EDITS: Column[][] = [
  ["retagged_at", "rule_id", "category"],
  ["drilled_at", "box"],
];
const CAPTURED: Column[][] = [
  ["turn_id"],
  ["source", "ts", "session_id", "project", "wrong", "correct", "pt_calque", "explanation", "raw"],
];

export function mergeRecords(db: Database, records: ExportRecord[]): Merged {
  const all = <Row>(type: RecordType): Row[] =>
    records.filter((record) => record.type === type) as Row[];
  return transact(db, () => {
    const correctionsBefore = count(db, "notes");
    const turnsBefore = count(db, "turns");
    adoptShellRows(db);
    for (const { key } of all<{ key: string }>("forgotten")) markForgotten(db, key);
    for (const change of all<object>("counting_changed")) {
      execute(db, "replace into contract_changes values (:ts)", change);
    }
    // Answers come before corrections, since forgetting a correction erases its answers' text.
    for (const answer of all<Answer>("answer")) {
      mergeAnswer(db, { ...answer, accepted: answer.accepted && maskSecrets(answer.accepted) });
    }
    for (const turn of all<TurnRow>("turn")) {
      mergeTurn(db, { ...turn, folder: null, main_folder: null });
    }
    mergeCorrections(db, all<Stored>("correction"));
    const erased = eraseForgotten(db);
    joinDoubles(db);
    return {
      corrections: Math.max(0, count(db, "notes") - correctionsBefore + erased),
      turns: Math.max(0, count(db, "turns") - turnsBefore),
      erased,
    };
  });
}

function mergeCorrections(db: Database, corrections: Stored[]): void {
  const forgotten: Stored[] = [];
  for (const incoming of corrections) {
    const masked = maskCorrection(incoming);
    const hadSecret = !Bun.deepEquals(masked, incoming);
    if (hadSecret) moveAnswers(db, incoming, masked);
    const forms = hadSecret ? [incoming, masked] : [incoming];
    const local = withKey(db, incoming.key);
    if (local) takeGreater(db, local, masked, [...EDITS, ...CAPTURED]);
    else if (forms.some((form) => wasForgotten(db, form))) forgotten.push(masked);
    else execute(db, INSERT, masked);
  }
  // These come last, because their words may be in the answers to another correction of their turn.
  deleteForGood(db, forgotten);
}

/**
 * Anything beats null, and any rule beats `novel`. A turn that the row was moved to beats its
 * first.
 */
function strength(row: Stored, column: Column): number {
  if (row[column] === null) return 0;
  const isWeak = column === "turn_id" ? hasOwnKey(row) : row[column] === NOVEL;
  return isWeak ? 1 : 2;
}

function takeGreater(db: Database, local: Stored, other: Stored, groups: Column[][]): void {
  for (const group of groups) {
    const rank = (row: Stored): string =>
      JSON.stringify(group.map((column) => [strength(row, column), row[column]]));
    if (rank(other) <= rank(local)) continue;
    const assignments = group.map((column) => `${column} = :${column}`);
    execute(db, `update notes set ${assignments} where id = :id`, { ...other, id: local.id });
  }
}

const withKey = (db: Database, key: string): Stored | undefined =>
  select<Stored>(db, "select * from notes where key = :key", { key })[0];

/** One correction can have two keys, as when another release or the shell version stored it too. */
function joinDoubles(db: Database): void {
  const sql = `select * from notes
    where turn_id in (select turn_id from notes group by 1 having count(*) > 1)`;
  for (const same of Map.groupBy(select<Stored>(db, sql), textKey).values()) {
    if (same.length > 1) keepOne(db, same);
  }
}

/** The row with the older kind of key stays. The shell version's identical rows all do. */
function keepOne(db: Database, same: Stored[]): void {
  same.sort((a, b) => inOrder(a.key, b.key));
  const kept = same.find((row) => !mayBeFromHook(row)) ?? same.find((row) => !hasOwnKey(row));
  if (!kept) return;
  for (const double of same.filter((row) => row !== kept && mayBeFromHook(row))) {
    takeGreater(db, withKey(db, kept.key) ?? kept, double, EDITS);
    execute(db, "delete from notes where id = :id", double);
  }
}
