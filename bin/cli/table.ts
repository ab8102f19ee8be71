// Rows as a table: plain and uncut, unless a terminal is showing it.
import { isAscii, onTerminal, plain, print, widthOf } from "./output.ts";

export type Row = Record<string, unknown>;

export interface Column {
  name: string;
  texts: string[];
  width: number;
  numeric: boolean;
  ascii: boolean;
}

export const GAP = "  ";

/** `bar` names the column to draw bars for. */
export function printTable(names: string[], rows: Row[], bar?: string): void {
  const columns = names.map((name) => columnOf(name, rows));
  if (onTerminal) {
    const { printOnScreen }: typeof import("./screen-table.ts") = require("./screen-table.ts");
    printOnScreen(columns, rows, bar);
    return;
  }
  const lines: string[] = [];
  for (const column of columns) {
    const cells = [column.name, "-".repeat(column.width)].concat(column.texts);
    for (let n = 0; n < cells.length; n++) lines[n] = (lines[n] ?? "") + pad(cells[n] ?? "", column) + GAP;
  }
  print(lines.map((line) => line.trimEnd()).join("\n"));
}

function textOf(name: string, value: unknown): string {
  if (typeof value === "string") return value;
  if (name === "per_100_words") return Number(value).toFixed(2);
  return Array.isArray(value) ? value.join("; ") : `${value ?? ""}`;
}

/** Testing a whole column for ASCII at once spares a long report much of its time. */
function columnOf(name: string, rows: Row[]): Column {
  const stored = rows.map((row) => textOf(name, row[name]));
  const ascii = isAscii(stored.join(""));
  const texts = ascii ? stored : stored.map(plain);
  let width = name.length;
  for (const text of texts) width = Math.max(width, ascii ? text.length : widthOf(text));
  return { name, texts, width, ascii, numeric: typeof rows[0]?.[name] === "number" };
}

export function pad(text: string, { width, numeric, ascii }: Column): string {
  const length = ascii ? width : width + text.length - widthOf(text);
  return numeric ? text.padStart(length) : text.padEnd(length);
}
