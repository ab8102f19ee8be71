// Rows as a table. In a pipe it is plain and uncut. On a terminal it fits the width and has bars.
import type { Column, Row } from "./columns.ts";
import { print, say } from "./output.ts";
import { onTerminal, paint, plain, terminalWidth } from "./style.ts";
import { wrap } from "./wrap.ts";

const GAP = "  ";
const NARROWEST_SENTENCE = 22;
/** In a pipe, a wider cell sticks out instead of padding every other row. */
const WIDEST_PADDED = 100;
const LONGEST_BAR = 40;

interface Filled extends Column {
  cells: string[];
  isNumeric: boolean;
  /** The width of the widest cell, and the width that the column gets. */
  fullWidth: number;
  width: number;
}

export function printTable(columns: Column[], rows: Row[]): void {
  const filled = columns.map((column) => fill(column, rows));
  if (onTerminal()) shrinkToFit(filled);
  const isCramped = filled.some(
    ({ lead, width, fullWidth }) => lead && width < Math.min(fullWidth, NARROWEST_SENTENCE),
  );
  if (isCramped) printStacked(filled, rows.length);
  else printAligned(filled, rows);
}

function fill(column: Column, rows: Row[]): Filled {
  const { name, text = (row: Row): string => plain(row[name]) } = column;
  const cells = rows.map(text);
  const widths = cells.map((cell) => Bun.stringWidth(cell)).filter((width) => onTerminal() || width <= WIDEST_PADDED);
  const width = widths.reduce((a, b) => Math.max(a, b), name.length);
  return { ...column, cells, isNumeric: typeof rows[0]?.[name] === "number", fullWidth: width, width };
}

const totalWidth = (columns: Filled[]): number =>
  columns.reduce((sum, { width }) => sum + width, GAP.length * (columns.length - 1));

/** Narrows the widest column until all fit: prose first, and then names and times. Numbers stay whole. */
function shrinkToFit(columns: Filled[]): void {
  for (const column of columns) column.width = Math.min(column.width, terminalWidth());
  while (totalWidth(columns) > terminalWidth()) {
    const shrinkable = columns
      .filter(({ isNumeric, width }) => !isNumeric && width > 4)
      .sort((a, b) => b.width - a.width);
    const widest = shrinkable.find(({ prose, width }) => prose && width > 12) ?? shrinkable[0];
    if (!widest) break;
    widest.width--;
  }
}

function printAligned(columns: Filled[], rows: Row[]): void {
  const bars = onTerminal() ? drawBars(columns, rows) : [];
  const render = (textOf: (column: Filled) => string, bar = ""): string[] => {
    const cells = columns.map((column) => (onTerminal() ? wrap(textOf(column), column.width) : [textOf(column)]));
    return Array.from({ length: Math.max(...cells.map((lines) => lines.length)) }, (_, line) => {
      const padded = columns.map((column, at) => pad(cells[at]?.[line] ?? "", column));
      return [...padded, line === 0 ? bar : ""].join(GAP).trimEnd();
    });
  };
  const names = render(({ name }) => paint("bold", name));
  const dashes = render(({ width }) => paint("dim", "-".repeat(width)));
  const body = rows.flatMap((_, at) => render(({ cells }) => cells[at] ?? "", bars[at]));
  print([...names, ...dashes, ...body].join("\n"));
}

function pad(text: string, { width, isNumeric }: Filled): string {
  const spaces = " ".repeat(Math.max(0, width - Bun.stringWidth(text)));
  return isNumeric ? spaces + text : text + spaces;
}

function drawBars(columns: Filled[], rows: Row[]): string[] {
  const room = Math.min(LONGEST_BAR, terminalWidth() - totalWidth(columns) - GAP.length);
  const name = columns.find(({ bar }) => bar)?.name;
  if (!name || room <= 0) return [];
  const values = rows.map((row) => Number(row[name]));
  const most = values.reduce((a, b) => Math.max(a, b), 0);
  return values.map((value) => {
    const eighths = value && Math.ceil((value / most) * room * 8);
    return paint("cyan", "█".repeat(Math.floor(eighths / 8)) + " ▏▎▍▌▋▊▉".charAt(eighths % 8));
  });
}

/** Sentences in narrow columns are hard to read, so each gets a line of its own. */
function printStacked(columns: Filled[], rowCount: number): void {
  for (let at = 0; at < rowCount; at++) {
    const cells = columns.map((column) => ({ ...column, cell: column.cells[at] ?? "" })).filter(({ cell }) => cell);
    const facts = cells.filter(({ lead }) => !lead).map(({ name, named, cell }) => (named ? `${name} ${cell}` : cell));
    if (at) print();
    say(paint("dim", facts.join(" · ")));
    for (const { lead, cell } of cells) if (lead) say(cell, lead);
  }
}
