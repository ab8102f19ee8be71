// Merges imported records. Every choice depends on the two values alone, never on which is local.
// So machines agree, whatever the order of their imports.
import { NOVEL } from "#lib/english/rules.ts";
import { MASK } from "#lib/frozen-mask.ts";
import { maskCorrection, maskSecrets } from "#lib/secrets.ts";
import {
  hasOwnKey,
  markForgotten,
  mayBeFromHook,
  textKey,
  wasForgotten,
} from "#lib/store/forgotten.ts";
import { cardKey, type KeyedRow } from "#lib/store/identity.ts";
import { adoptShellRows, moveAnswers } from "#lib/store/old-rows.ts";
import { count, type Database, execute, select, transact } from "#lib/store/sql.ts";
import { mergeAnswer, mergeTurn } from "#lib/store/turns.ts";
import type { Answer, Pair, TurnRow } from "#lib/turn.ts";
import { deleteForGood, eraseForgotten } from "./erase.ts";
import { withoutQuestion } from "./practice.ts";
import { RECORDS, type RecordType, readInbox } from "./records.ts";

type Column = keyof typeof RECORDS.correction.fields;
type Stored = Record<Column, string | number | null> &
  KeyedRow &
  Record<"explanation" | "raw", string | null>;

/** How many corrections and turns were new, and how many corrections were erased. */
type Merged = Record<"corrections" | "turns" | "erased", number> & { ruleIds: Set<unknown> };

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

export function mergeRecords(db: Database, inbox: Database): Merged {
  const all = <Row>(type: RecordType): Iterable<Row> => readInbox(inbox, type);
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
    const ruleIds = mergeCorrections(db, all<Stored>("correction"));
    const erased = eraseForgotten(db);
    joinDoubles(db);
    deleteAnswerCopies(db);
    return {
      corrections: Math.max(0, count(db, "notes") - correctionsBefore + erased),
      turns: Math.max(0, count(db, "turns") - turnsBefore),
      erased,
      ruleIds,
    };
  });
}

/** Returns their rule ids. */
function mergeCorrections(db: Database, corrections: Iterable<Stored>): Set<unknown> {
  const ruleIds = new Set();
  const forgotten: Stored[] = [];
  for (const incoming of corrections) {
    ruleIds.add(incoming.rule_id);
    const masked = maskCorrection(incoming);
    moveAnswers(db, incoming, masked);
    const local = withKey(db, incoming.key);
    if (local) mergeInto(db, local, masked, [...EDITS, ...CAPTURED]);
    else if (wasForgotten(db, incoming) || wasForgotten(db, masked)) forgotten.push(masked);
    else execute(db, INSERT, masked);
  }
  deleteForGood(db, forgotten);
  return ruleIds;
}

const withKey = (db: Database, key: string): Stored | undefined =>
  select<Stored>(db, "select * from notes where key = :key", { key })[0];

/** Whether a row has this value only until a better one is known. */
function isProvisional(row: Stored, column: Column): boolean {
  // While its key fits its turn, no transcript has moved the row to another.
  if (column === "turn_id") return hasOwnKey(row);
  return row[column] === NOVEL;
}

/** The greater text wins. Null loses to a provisional value, and that loses to any other. */
function rankOf(row: Stored, group: Column[]): string {
  const ranks = group.map((column) => {
    if (row[column] === null) return [0, null];
    return [isProvisional(row, column) ? 1 : 2, row[column]];
  });
  return JSON.stringify(ranks);
}

function mergeInto(db: Database, local: Stored, other: Stored, groups: Column[][]): void {
  const won = groups.filter((group) => rankOf(other, group) > rankOf(local, group)).flat();
  const assignments = won.map((column) => `${column} = :${column}`);
  if (won.length) {
    execute(db, `update notes set ${assignments} where id = :id`, { ...other, id: local.id });
  }
  // Two releases may have masked its text in different ways.
  if (won.includes("wrong")) moveAnswers(db, local, other);
  else moveAnswers(db, other, local);
}

/** One correction can have two keys, as when another release or the shell version stored it too. */
function joinDoubles(db: Database): void {
  const sql = `select key, turn_id, wrong, correct from notes
    where turn_id in (select turn_id from notes group by 1 having count(*) > 1) order by key`;
  for (const same of Map.groupBy(select<KeyedRow>(db, sql), textKey).values()) {
    if (same.length > 1) joinSame(db, same);
  }
}

/** The shell version's rows all stay, since it stored repeats. The hooks' rows join the oldest. */
function joinSame(db: Database, same: KeyedRow[]): void {
  const fromHooks = same.filter(mayBeFromHook);
  const fromShell = same.find((row) => !mayBeFromHook(row));
  const withOlderKey = fromHooks.find((row) => !hasOwnKey(row));
  const oldest = fromShell ?? withOlderKey;
  if (!oldest) return;
  for (const { key } of fromHooks.filter((row) => row !== oldest)) {
    const kept = withKey(db, oldest.key);
    const double = withKey(db, key);
    if (!kept || !double) continue;
    mergeInto(db, kept, double, EDITS);
    execute(db, "delete from notes where id = :id", double);
  }
}

/**
 * An older release keeps an answer under the key of the unmasked text too, also after it has lost
 * that text. Such a copy belongs to no question, and has the time of the real one.
 */
function deleteAnswerCopies(db: Database): void {
  const masked = select<Pair>(
    db,
    `select wrong, correct from notes where instr(wrong || correct, '${MASK}')`,
  );
  const sql = `select other.* from answers as real join answers as other using (ts, result)
    where real.card = :card and other.card <> :card`;
  const suspects = masked.flatMap((row) => select<Answer>(db, sql, { card: cardKey(row) }));
  for (const copy of withoutQuestion(db, suspects)) {
    execute(db, "delete from answers where card = :card and ts = :ts and kind is not 'quiz'", copy);
  }
}
