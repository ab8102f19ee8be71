// What a table needs to know about a column, and the columns that several reports share.
import { markChanges } from "./changes.ts";

export type Row = Record<string, unknown>;

export interface Column {
  name: string;
  /** The cell's text, where that is not simply the row's field. It must be safe to print. */
  text?: (row: Row) => string;
  /** Draw a bar for this number. */
  bar?: boolean;
  /** Wrap this column before the others. */
  prose?: boolean;
  /** On a narrow screen this column gets a line of its own, which starts with the lead. */
  lead?: string;
  /** On a narrow screen the value would mean nothing without the column's name. */
  named?: boolean;
}

export const TIME: Column = { name: "ts" };
export const PROJECT: Column = { name: "project" };
export const RULE: Column = { name: "rule_id" };
export const HITS: Column = { name: "hits", bar: true };
export const ID: Column = { name: "id", named: true };
export const EXPLANATION: Column = { name: "explanation", prose: true, lead: "    " };
export const COUNTS: Column[] = [{ name: "notes", bar: true }, { name: "calques" }];
export const SENTENCES: Column[] = [
  { name: "wrong", prose: true, lead: "  - ", text: (row) => markChanges(row.wrong, row.correct)[0] },
  { name: "correct", prose: true, lead: "  + ", text: (row) => markChanges(row.wrong, row.correct)[1] },
];
