// Stores each turn and each answer exactly once, with the hook's place in each transcript.
// Call these in a transaction.
import type { Cursor } from "../claude/cursor.ts";
import { isInside } from "../project.ts";
import type { Answer, Turn, TurnRow } from "../turn.ts";
import { loadStrays, type Source, storeCorrections } from "./corrections.ts";
import { isForgotten } from "./forgotten.ts";
import { quizKey, wholeTurnKey } from "./identity.ts";
import { type Database, execute, select, selectColumn } from "./sql.ts";

export function loadCursor(db: Database, path: string | null): Cursor | undefined {
  const [state] = selectColumn<string>(db, "select state from cursors where path = :path", {
    path,
  });
  return state ? JSON.parse(state) : undefined;
}

export function saveCursor(db: Database, path: string | null, cursor: Cursor): void {
  const sql = "replace into cursors (path, state) values (:path, :state)";
  execute(db, sql, { path, state: JSON.stringify(cursor) });
}

/** Returns how many corrections were new. */
export function storeTurns(db: Database, turns: Turn[], source: Source): number {
  const strays = loadStrays(db, turns);
  let added = 0;
  for (const seen of turns) {
    if (isForgotten(db, wholeTurnKey(seen.id))) continue;
    const turn = settlePlace(db, seen);
    mergeTurn(db, turn);
    storeJudgements(db, turn);
    // The payload stored this turn under another id. Delete that row.
    if (turn.alias) {
      execute(db, "delete from turns where id = :alias and id <> :id and words is null", turn);
    }
    added += storeCorrections(db, turn, strays, source);
  }
  return added;
}

/** A turn stays where it was first seen, unless its own transcript shows that place to be wrong. */
function settlePlace(db: Database, turn: Turn): Turn {
  const [stored] = select<TurnRow>(
    db,
    "select project, folder, session_id from turns where id = :id",
    turn,
  );
  const project = stored?.project ?? turn.project;
  const leftWhereItIs = { ...turn, project, folder: null, main_folder: null };
  // A fork's copy does not know where its prompt was typed.
  if (turn.copied) return leftWhereItIs;
  if (!stored) return turn;
  if (wasStoredByFork(stored, turn) || wasStoredBeforeMove(stored, turn)) {
    const sql =
      "update turns set project = :project, folder = null, main_folder = null where id = :id";
    execute(db, sql, turn);
    execute(db, "update notes set project = :project where turn_id = :id", turn);
    return turn;
  }
  const lacksOnlyFolder = !stored.folder && project === turn.project;
  return lacksOnlyFolder ? turn : leftWhereItIs;
}

/** A fork in another project stored its copy first. */
function wasStoredByFork(stored: TurnRow, turn: Turn): boolean {
  if (stored.folder || !stored.project || !turn.folder) return false;
  return stored.session_id !== turn.session_id && stored.project !== turn.project;
}

/** It went under the project that the user had left with /cd. Only the prompt's line can tell. */
function wasStoredBeforeMove(stored: TurnRow, turn: Turn): boolean {
  if (!stored.folder || !turn.folder || turn.words === null) return false;
  const areApart = !isInside(stored.folder, turn.folder) && !isInside(turn.folder, stored.folder);
  return areApart && stored.session_id === turn.session_id;
}

const keep = (choose: "min" | "max", columns: string[]): string[] =>
  columns.map(
    (name) => `${name} = coalesce(${choose}(${name}, excluded.${name}), ${name}, excluded.${name})`,
  );

const MERGE_TURN = `insert into turns
  (id, ts, session_id, project, folder, main_folder, model, words, coached, attended, quiz) values
  (:id, :ts, :session_id, :project, :folder, :main_folder, :model, :words, :coached, :attended, :quiz)
  on conflict (id) do update set ${keep("min", ["ts", "session_id", "project", "folder", "main_folder"])},
    ${keep("max", ["model", "words", "coached", "attended", "quiz"])}`;

/** A turn is seen many times. In any order, the merged row is the same. */
export function mergeTurn(db: Database, turn: TurnRow): void {
  // Exports and waiting turns of earlier formats lack the newer fields.
  const { attended = null, quiz = null, folder = null, main_folder = null } = turn;
  execute(db, MERGE_TURN, { ...turn, attended, quiz, folder, main_folder });
}

function storeJudgements(db: Database, { id, alias = id, ts, judgements }: Turn): void {
  for (const { rule, result } of judgements) {
    if (!result) continue;
    // The payload stored this answer under the turn's other id. Delete that row.
    if (alias !== id) {
      execute(db, "delete from answers where card = :card", { card: quizKey(alias, rule) });
    }
    mergeAnswer(db, { card: quizKey(id, rule), ts, result, accepted: null, kind: "quiz" });
  }
}

/** In the drill, a miss is stored at once, and a better result may follow. */
const MERGE_ANSWER = `insert into answers (card, ts, result, accepted, kind)
  values (:card, :ts, :result, :accepted, :kind)
  on conflict (card, ts) do update set result = :result, accepted = :accepted
    where result = 'missed' and :result in ('right', 'hinted') and kind is not 'quiz'`;

export function mergeAnswer(db: Database, answer: Answer): void {
  execute(db, MERGE_ANSWER, { ...answer, kind: answer.kind ?? null });
  // A quiz answer can be seen twice, with different times. Only the earliest is kept.
  const laterOnes =
    "answers where card = :card and ts > (select min(ts) from answers where card = :card)";
  if (answer.kind === "quiz") execute(db, `delete from ${laterOnes}`, answer);
}
