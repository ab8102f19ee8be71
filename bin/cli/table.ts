// Rows as a table. In a pipe it is plain and uncut. On a terminal it has bars, and sentences are
// stacked.
import { markChanges } from "./diff.ts";
import { inColor, onTerminal, paint, plain, print, say, terminalWidth } from "./terminal.ts";

export type Row = Record<string, unknown>;

export interface Column {
  name: string;
  /** The cell's text, where that is not simply the row's field. It must be safe to print. */
  text?: (row: Row) => string;
  /** Draw a bar for this number. */
  bar?: boolean;
  /** On a terminal this column gets a line of its own, which starts with the lead. */
  lead?: string;
}

export const TIME: Column = { name: "ts" };
export const PROJECT: Column = { name: "project" };
export const RULE: Column = { name: "rule_id" };
export const HITS: Column = { name: "hits", bar: true };
export const ID: Column = { name: "id" };
export const EXPLANATION: Column = { name: "explanation", lead: "    " };
export const COUNTS: Column[] = [{ name: "notes", bar: true }, { name: "calques" }];
export const SENTENCES: Column[] = [
  { name: "wrong", lead: "  - ", text: (row) => sidesOf(row)[0] },
  { name: "correct", lead: "  + ", text: (row) => sidesOf(row)[1] },
];

/** Only colour can show the changed words. */
function sidesOf({ wrong, correct }: Row): [string, string] {
  return inColor() ? markChanges(wrong, correct) : [plain(wrong), plain(correct)];
}

const GAP = "  ";
/** In a pipe, a wider cell sticks out instead of padding every other row. */
const WIDEST_PADDED = 100;
const LONGEST_BAR = 40;

interface Filled extends Column {
  cells: string[];
  isNumeric: boolean;
  width: number;
}

export function printTable(columns: Column[], rows: Row[]): void {
  const filled = columns.map((column) => fill(column, rows));
  const room = terminalWidth() - filled.reduce((sum, { width }) => sum + width + GAP.length, 0);
  if (!onTerminal()) printAligned(filled, drawBars(columns, rows, 0));
  else if (room < -GAP.length || columns.some(({ lead }) => lead)) {
    printStacked(filled, rows.length);
  } else printAligned(filled, drawBars(columns, rows, Math.min(LONGEST_BAR, room)));
}

function fill(column: Column, rows: Row[]): Filled {
  const { name, text = (row: Row): string => plain(row[name]) } = column;
  const cells = rows.map(text);
  const widest = onTerminal() ? Infinity : WIDEST_PADDED;
  const widths = cells.map((cell) => Bun.stringWidth(cell)).filter((width) => width <= widest);
  const width = widths.reduce((a, b) => Math.max(a, b), name.length);
  return { ...column, cells, isNumeric: typeof rows[0]?.[name] === "number", width };
}

/** `bars` has a bar, or an empty text, for each row. */
function printAligned(columns: Filled[], bars: string[]): void {
  const render = (textOf: (column: Filled) => string, bar = ""): string =>
    [...columns.map((column) => pad(textOf(column), column)), bar].join(GAP).trimEnd();
  const names = render(({ name }) => paint("bold", name));
  const dashes = render(({ width }) => paint("dim", "-".repeat(width)));
  print(
    [names, dashes, ...bars.map((bar, at) => render(({ cells }) => cells[at] ?? "", bar))].join(
      "\n",
    ),
  );
}

function pad(text: string, { width, isNumeric }: Filled): string {
  const spaces = " ".repeat(Math.max(0, width - Bun.stringWidth(text)));
  return isNumeric ? spaces + text : text + spaces;
}

function drawBars(columns: Column[], rows: Row[], room: number): string[] {
  const name = columns.find(({ bar }) => bar)?.name;
  if (!name || room <= 0) return rows.map(() => "");
  const values = rows.map((row) => Number(row[name]));
  const most = values.reduce((a, b) => Math.max(a, b), 0);
  return values.map((value) => {
    const eighths = value && Math.ceil((value / most) * room * 8);
    return paint("cyan", "█".repeat(Math.floor(eighths / 8)) + " ▏▎▍▌▋▊▉".charAt(eighths % 8));
  });
}

/** Sentences in columns are hard to read, so each gets a line of its own. */
function printStacked(columns: Filled[], rowCount: number): void {
  for (let at = 0; at < rowCount; at++) {
    const cells = columns
      .map((column) => ({ ...column, cell: column.cells[at] ?? "" }))
      .filter(({ cell }) => cell);
    const facts = cells
      .filter(({ lead }) => !lead)
      .map(({ name, isNumeric, cell }) => (isNumeric ? `${name} ${cell}` : cell));
    if (at) print();
    say(paint("dim", facts.join(" · ")));
    for (const { lead, cell } of cells) if (lead) say(cell, lead);
  }
}
